"""What released versions have stored. These samples never change: add one for each new format."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bengali_kg import UserError
from bengali_kg.settings.layers import load_settings
from bengali_kg.warehouse.records import SNAPSHOTS
from bengali_kg.warehouse.settled import read_decisions
from bengali_kg.warehouse.snapshots import read_snapshots
from bengali_kg.warehouse.store import Store
from tests.helpers import query, run_steps

SETTINGS_1 = 'format = 1\nsource = "pyiwn"\nlanguage = "hindi"\nepochs = 3\n[recipes.wide.hole]\ndim = 256\n'
DECISION_2 = (
    '{"format": 2, "id": 1, "time": "2027-01-02T10:00:00+00:00", "reviewer": "a", "language": "bengali", '
    '"head_id": 900000, "relation": "hypernymy", "tail_id": 900002, "verdict": "reject", "head_words": ["সত্তা"], '
    '"tail_words": ["জীব"], "better_id": 900199, "better_words": ["চা"], "note": "n", "symmetric": false, '
    '"head_pos": "noun", "tail_pos": "noun", "better_pos": "noun"}\n'
)
DECISION_3 = (
    '{"format": 3, "key": "k", "batch": "b", "time": "2027-01-02T10:00:00.000001Z", "reviewer": "a", "sheet": "s.csv", '
    '"language": "bengali", "stated": [true, false], "said": {"verdict": "accept", "note": "n", "edit": {"kind": '
    '"respell_word", "synset_id": 900000, "word": "সত্তা", "new_word": "সত্ত্বা"}, "seen": [{"synset_id": 900000, '
    '"pos": "noun", "words": ["সত্তা"]}]}}\n'
)
WITHDRAWAL_3 = '{"format": 3, "key": "w", "time": "2027-01-02T11:00:00Z", "withdraws": "b"}\n'
TRAINING_2 = (
    '{"format": 2, "id": "x", "time": "2027-01-02T10:00:00+00:00", "release": 1, "data": "sample", "seed": 0, '
    '"split_seed": 0, "held_out": 9, "train_seconds": 1.5, "losses": [2.0], "settings": {"dim": 96}, "device": "cpu", '
    '"protocol": "paper", "model": "hole", "recipe": "tuned", "engine": "torch", "fold": 1}\n'
)
RELEASE_2 = (
    '{"format": 2, "id": 1, "release": 1, "time": "2027-01-02T10:00:00+00:00", "origin": "pyiwn", "data": "bengali", '
    '"language": "bengali", "checksum": "c", "synsets": 9, "words": 9, "edges": 9, "accepted_despite": null}\n'
)
_EDGE = {"head_id": 1, "relation": "hypernymy", "tail_id": 2}
SNAPSHOTS_1 = {
    "change_history": {"kind": "edge", "change": "added", "synset_id": 1, "word": "a", **_EDGE, "detail": "d"},
    "suggestion_history": {**_EDGE, "rank": 1, "confidence": 0.5, "evidence": "e"},
    "metric_history": {
        **dict.fromkeys(["protocol", "model", "recipe", "engine", "device", "data"], "a"),
        **{name + end: 0.5 for name in ("mrr", "hits_at_1", "hits_at_3", "hits_at_10") for end in ("", "_std")},
        **{"train_seconds": 1.0, "rank_seconds": 1.0, "published_mrr": 0.5, "split_seed": 0, "held_out": 9},
    },
}
ARTIFACT_1 = {"name": "source", "labels": {}, "key": "k", "digest": "d", "sizes": {}, "inputs": {}, "facts": {}}


def test_settings_of_format_1(tmp_path):
    (tmp_path / "settings.toml").write_text(SETTINGS_1)
    settings = load_settings(tmp_path, {"recipe": "wide"})
    name, _, recipe = settings.recipe_for("hole")
    assert (settings.source, settings.language, name, recipe.dim) == ("pyiwn", "hindi", "wide+epochs=3", 256)


def test_history_of_format_2(built):
    (built / "history/decisions.jsonl").write_bytes(DECISION_2.encode())
    (built / "history/trainings.jsonl").write_bytes(TRAINING_2.encode())
    assert query(built, "SELECT head_id, tail_id, note FROM accepted_links") == [(900000, 900199, "n")]
    assert query(built, "SELECT model, settings.dim::INT, losses, hour(time) FROM runs") == [("hole", 96, [2.0], 10)]


def test_decisions_of_format_3(built):
    for lines, words in [(DECISION_3, ["সত্ত্বা"]), (DECISION_3 + WITHDRAWAL_3, ["সত্তা"])]:
        (built / "history/decisions.jsonl").write_bytes(lines.encode())
        assert query(built, "SELECT words FROM senses_of(900000)") == [(words,)]


def test_releases_of_format_2_and_snapshots_of_format_1(tmp_path):
    for name, row in SNAPSHOTS_1.items():
        (tmp_path / "history" / name).mkdir(parents=True)
        pq.write_table(pa.Table.from_pylist([{"release": 1, **row}]), tmp_path / f"history/{name}/1.parquet")
    (tmp_path / "history/releases.jsonl").write_text(RELEASE_2)
    run_steps(tmp_path, "source")
    assert query(tmp_path, "SELECT release, origin, synsets FROM releases") == [(1, "pyiwn", 9), (2, "sample", 566)]
    for table in SNAPSHOTS:
        row = SNAPSHOTS_1[table.name]
        assert query(tmp_path, f"SELECT {', '.join(row)} FROM {table.name}") == [tuple(row.values())]
        assert read_snapshots(Store(tmp_path), table).select(list(row)).to_pylist() == [row]


def test_a_manifest_of_format_1(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 1, "artifacts": [ARTIFACT_1]}))
    assert Store(tmp_path).current().one("source").digest == "d"


def test_a_later_format_is_refused(built):
    (built / "history/decisions.jsonl").write_text('{"format": 4}')
    (built / "manifest.json").write_text('{"format": 3}')
    for read in (Store(built).current, lambda: read_decisions(Store(built))):
        with pytest.raises(UserError, match="newer bengali-kg"):
            read()

import csv
import json

import pandas as pd
import pytest

from bengali_kg import Warehouse
from tests.helpers import query, run_steps

WOMAN, BEE = 900062, 900601


def test_accepted_words_reach_sql_and_both_exports(complete, command, sheet, submit, tmp_path):
    rows = {(row["word"], int(row["synset_id"])): row for row in sheet("--kind", "words", "--limit", 5000)}
    assert float(next(iter(rows.values()))["confidence"]) > 0.9
    assert "भ्रमर" in rows["ভ্রমর", BEE]["parallel_words"]
    submit(
        "a",
        rows["ললনা", WOMAN] | {"verdict": "yes"},
        rows["ভ্রমর", BEE] | {"verdict": "yes"},
        rows["সরোজ", 900147] | {"verdict": "no"},
        rows["ভবন", 900210] | {"better_target": "ইমারত"},
    )
    submit("b", {"word": "অলি", "synset_id": BEE}, {"word": "হীরক", "synset_id": 900602})

    added = query(complete, "FROM edited_senses EXCEPT FROM senses")
    assert set(added) == {("ললনা", WOMAN), ("ভ্রমর", BEE), ("অলি", BEE), ("হীরক", 900602), ("ভবন", 900209)}
    left = set(query(complete, "SELECT word, synset_id FROM word_suggestions"))
    assert left.isdisjoint([*added, ("সরোজ", 900147), ("ভবন", 900210)])
    assert ("উৎপল", 900147) in left
    for layout in ("iwn", "lmf"):
        command("export", layout, tmp_path / layout)
    for file in (tmp_path / "iwn/synsets/all.bengali", tmp_path / "lmf/sample-bn-edited.xml"):
        assert all(word in file.read_text("utf-8") for word, _ in added)


def test_rejections_lower_the_confidence_of_the_rest(complete, sheet, submit):
    sql = "SELECT word, synset_id, confidence FROM word_suggestions WHERE confidence > 0.8"
    submit("a", *(row | {"verdict": "no"} for row in sheet("--kind", "words", "--limit", 40)))
    before = query(complete, sql)
    run_steps(complete, "word_suggestions")
    assert len(query(complete, sql)) < len(before) / 2


def test_a_list_is_placed(complete, command, tmp_path):
    (file := tmp_path / "words.csv").write_text("word,gloss\nললনা,\nপাবদা মাছ,এক রকম মাছ\n=SUM(A1),\n", "utf-8")
    found = json.loads(command("suggest", "--file", file, "--format", "json"))
    assert list(found[0]) == ["word", "action", "relation", "synset_id", "rank", "confidence", "evidence"]
    best = {row["word"]: (row["action"], row["relation"], row["synset_id"]) for row in found if row["rank"] == 1}
    assert best["ললনা"] == ("join", None, WOMAN)
    attached = [row["synset_id"] for row in found if (row["word"], row["action"]) == ("পাবদা মাছ", "attach")]
    assert (attached[0], len(attached)) == (900040, 10)

    assert "'=SUM(A1)" in {
        row[0] for row in csv.reader(command("suggest", "--file", file, "--format", "csv").splitlines())
    }
    frame = Warehouse(complete).suggest(pd.read_csv(file))
    assert frame[["word", "synset_id", "rank"]].to_dict("records") == [
        {name: row[name] for name in ("word", "synset_id", "rank")} for row in found
    ]


@pytest.mark.parametrize("reviewers", ["a", "aa", "ab"], ids=["one sheet", "two sheets", "two reviewers"])
def test_two_words_for_one_untranslated_synset_are_both_kept(complete, sheet, submit, reviewers):
    def words():
        return {word for (word,) in query(complete, "SELECT word FROM edited_senses WHERE synset_id = ?", BEE)}

    proposed = [row for row in sheet("--kind", "words", "--limit", 5000) if int(row["synset_id"]) == BEE]
    first, second = rows = [row | {"verdict": "yes"} for row in proposed[:2]]
    sheets = [rows] if len(reviewers) == 1 else [[first], [second]]
    for _ in range(2):
        for reviewer, own in zip(reviewers, sheets, strict=True):
            submit(reviewer, *own)
        assert words() == {first["word"], second["word"]}
        assert query(complete, "SELECT count(*) FROM decision_log") == [(2,)]
    submit(reviewers[-1], second | {"verdict": "no"})
    assert words() == {first["word"]}

import json
import shutil

import pytest

from bengali_kg import UserError
from tests.helpers import bengali_kg, link, query
from tests.warehouse.test_formats import DECISION_2

CATFISH, FISH, BIRD, SPARROW = 900044, 900040, 900025, 900030
DECISIONS = "SELECT head_id, verdict FROM decisions ORDER BY ALL"


@pytest.fixture
def log(complete):
    return complete / "history/decisions.jsonl"


@pytest.mark.parametrize("order", ["01", "10", "0110"])
def test_logs_of_format_2_put_end_to_end_go_by_time_and_not_by_number(complete, log, order):
    first = json.loads(DECISION_2) | {"id": 7, "better_id": None, "verdict": "unsure"}
    later = first | {"id": 1, "time": "2027-01-03T10:00:00+00:00", "verdict": "reject"}
    same_number = later | {"head_id": 900001, "head_words": ["ভৌত_সত্তা", "মূর্ত_সত্তা"]}
    logs = [json.dumps(first) + "\r\n", f"\ufeff{json.dumps(later)}\n\n{json.dumps(same_number)}\n"]
    log.write_bytes("".join(logs[int(part)] for part in order).encode())
    assert query(complete, DECISIONS) == [(900000, "reject"), (900001, "reject")]
    assert len(query(complete, "FROM decision_log")) == 3


def test_a_merge_adds_what_is_new_once(submit, command, complete, log, tmp_path):
    submit("a", link(CATFISH, FISH), link(SPARROW, BIRD))
    other = shutil.move(log, tmp_path / "other.jsonl")
    submit("A", link(CATFISH, FISH, verdict="no"))
    assert "Merged 2 new" in command("review", "merge", other, other)
    assert "Merged 0 new" in command("review", "merge", other, complete)
    assert query(complete, DECISIONS) == [(SPARROW, "accept"), (CATFISH, "reject")]
    other.write_text(other.read_text("utf-8").replace("bengali", "hindi"), "utf-8")
    with pytest.raises(UserError, match="verdicts on hindi"):
        command("review", "merge", other)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda line: line[:-40], "cut short"),
        (lambda line: line.replace(b'"accept"', b'"acept"'), "'acept'"),
        (lambda line: line.replace(b'"reviewer"', b'"reviwer"'), "reviewer"),
        (lambda line: b"[]", "not a verdict"),
    ],
)
def test_a_bad_line_is_named_and_can_be_set_aside_and_brought_back(submit, command, complete, log, spoil, cause):
    submit("a", link(CATFISH, FISH), link(SPARROW, BIRD))
    first, second = log.read_bytes().splitlines()
    log.write_bytes(first + b"\n" + spoil(second))
    for arguments in (["suggest", "গরু"], ["review", "status"], ["export", "lmf", complete.with_name("out")]):
        with pytest.raises(UserError, match=f"(?s)Line 2: .*{cause}.*review set-aside"):
            command(*arguments)
    assert "Moved 1 lines" in command("review", "set-aside")
    assert query(complete, DECISIONS) == [(CATFISH, "accept")]
    aside = log.with_suffix(".damaged")
    assert aside.read_bytes() == spoil(second) + b"\n"
    aside.write_bytes(second)
    command("review", "merge", aside)
    assert query(complete, DECISIONS) == [(SPARROW, "accept"), (CATFISH, "accept")]


def test_a_run_names_a_bad_line_without_a_traceback(complete, log):
    log.write_text(DECISION_2 + DECISION_2[:50], "utf-8")
    result = bengali_kg("run", "--select", "decisions", "--warehouse", complete)
    assert (result.returncode, "Line 2: it is cut short" in result.stderr, "Traceback" in result.stderr) == (
        1,
        True,
        False,
    )


def test_a_full_disk_leaves_the_log_as_it_was(submit, log, monkeypatch):
    submit("a", link(CATFISH, FISH))
    before = log.read_bytes()

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("bengali_kg.editing.log.os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        submit("a", link(SPARROW, BIRD))
    assert log.read_bytes() == before

import re

import pytest

from bengali_kg import UserError
from tests.helpers import change, link, query

CATFISH, FISH, BIRD, SPARROW, COW = 900044, 900040, 900025, 900030, 900005
ACCEPTED = "SELECT head_id, tail_id FROM accepted_links"
GLOSS = f"SELECT gloss FROM senses_of({COW})"


def test_an_adjudicator_settles_disputes_for_good(submit, sheet, complete):
    original = query(complete, GLOSS)
    submit("a", link(CATFISH, FISH), change("change gloss", COW, gloss="এক"))
    submit("b", link(CATFISH, FISH, verdict="no", note="কেন?"), change("change gloss", COW, gloss="দুই"))
    assert (query(complete, ACCEPTED), query(complete, GLOSS)) == ([], original)

    _, second, of_link = sheet("--kind=disputed")
    assert of_link["evidence"] == "a said accept. b said reject (“কেন?”)."
    submit("chief", second | {"verdict": "y"}, of_link | {"verdict": "y"}, options=["--adjudicator"])
    submit("c", link(CATFISH, FISH, verdict="no"))
    assert (query(complete, ACCEPTED), query(complete, GLOSS)) == ([(CATFISH, FISH)], [("দুই",)])
    assert query(complete, "SELECT reviewer FROM decisions WHERE overruled ORDER BY 1") == [("a",), ("b",), ("c",)]
    with pytest.raises(UserError, match="Nothing in this batch"):
        sheet("--kind=disputed")


def test_an_import_under_the_wrong_name_is_withdrawn_whole(submit, command, complete):
    submit("a", link(CATFISH, FISH))
    said = submit("a", link(CATFISH, FISH, verdict="no"), link(SPARROW, BIRD))
    assert "Withdrew 2 verdicts" in command(*re.search(r"review withdraw \w+", said)[0].split())
    assert query(complete, ACCEPTED) == [(CATFISH, FISH)]
    assert query(complete, "SELECT count(*), count_if(withdrawn) FROM decision_log") == [(3, 2)]
    with pytest.raises(UserError, match="no import or verdict"):
        command("review", "withdraw", "abc")


def test_a_withdrawn_rejection_is_proposed_again(submit, complete):
    proposed = "SELECT count(*) FROM suggestions WHERE (head_id, relation, tail_id) = (?, 'hypernymy', ?)"
    for verdict, count in [("no", 0), ("withdraw", 1)]:
        submit("a", link(CATFISH, FISH, verdict=verdict))
        assert query(complete, proposed, CATFISH, FISH) == [(count,)]


def test_an_old_sheet_with_more_rows_does_not_undo_a_later_verdict(submit, complete):
    first = link(CATFISH, FISH)
    submit("a", first, name="first.csv")
    submit("a", link(CATFISH, FISH, verdict="reject"))
    assert "Row 2. --revise" in submit("a", first, name="first.csv")
    assert "Row 2. --revise" in submit("a", first, link(SPARROW, BIRD), name="first (1).csv")
    assert query(complete, ACCEPTED) == [(SPARROW, BIRD)]
    submit("a", first, link(SPARROW, BIRD), options=["--revise"])
    assert query(complete, ACCEPTED) == [(SPARROW, BIRD), (CATFISH, FISH)]


def test_the_status_counts_work_agreement_and_confidence(submit, sheet, command, complete):
    rows = sheet("--relation=attributes", "--limit=4")
    for reviewer, verdicts in {"a": "yynn", "b": "ynnn"}.items():
        submit(reviewer, *(row | {"verdict": verdict} for row, verdict in zip(rows, verdicts, strict=True)))
    lines = [" ".join(line.split()) for line in command("review", "status").splitlines()]
    [(left,)] = query(complete, "SELECT count(*) FROM suggestions")
    assert {f"links {left}", "disputed 1", "add link a 4 2 2 0", "add link b 4 1 3 0", "a and b 4 75% 0.50"} <= set(
        lines
    )
    bands = [re.fullmatch(r"0\.\d to [\d.]+ (\d+) (\d+)%", line) for line in lines]
    assert sum(int(band[1]) for band in bands if band) == 8
    assert sum(round(int(band[1]) * int(band[2]) / 100) for band in bands if band) == 3


def test_a_note_alone_changes_no_verdict(submit, complete):
    submit("a", link(CATFISH, BIRD, verdict="", better_target=FISH, note="এক"), link(SPARROW, FISH))
    submit("a", link(SPARROW, FISH, "move link", better_target=BIRD))
    for _ in range(2):
        submit("a", link(CATFISH, FISH, verdict="", note="দুই"), link(SPARROW, FISH, verdict="", note="তিন"))
    assert query(complete, "SELECT head_id, tail_id, note FROM accepted_links") == [
        (SPARROW, BIRD, None),
        (CATFISH, FISH, "এক দুই"),
    ]


def test_the_latest_adjudication_counts(submit, complete):
    for name, verdict, accepted in [("x", "y", [(CATFISH, FISH)]), ("y", "n", []), ("x", "y", [(CATFISH, FISH)])]:
        submit(name, link(CATFISH, FISH, verdict=verdict), options=["--adjudicator"])
        assert query(complete, ACCEPTED) == accepted


def test_a_withdrawal_in_a_sheet_is_neither_repeated_nor_kept_without_its_import(submit, command, complete):
    submit("a", link(CATFISH, FISH))
    said = submit("a", link(CATFISH, FISH, verdict="withdraw"))
    command(*re.search(r"review withdraw \w+", said)[0].split())
    assert query(complete, ACCEPTED) == [(CATFISH, FISH)]
    submit("a", link(CATFISH, FISH, verdict="withdraw"))
    submit("a", link(CATFISH, FISH, note="again"))
    assert "--revise" in submit("a", link(CATFISH, FISH, verdict="withdraw"), link(SPARROW, BIRD))
    assert query(complete, ACCEPTED) == [(SPARROW, BIRD), (CATFISH, FISH)]


def test_an_old_file_is_known_under_another_name(submit, command, complete, tmp_path):
    submit("a", link(CATFISH, FISH), name="one.csv")
    submit("a", link(CATFISH, FISH, verdict="no"))
    command("review", "import", (tmp_path / "one.csv").rename(tmp_path / "one (1).csv"), "--reviewer=a")
    assert query(complete, ACCEPTED) == []

import shutil
from functools import partial

import duckdb
import pytest

from bengali_kg import UserError
from tests.helpers import computed, edit, query, run_steps

CATFISH, FISH, BIRD, SPARROW, ROOT, DO = 900044, 900040, 900025, 900030, 900000, 900386
GOURD, VEGETABLE = 900196, 900193
ACCEPTED = "SELECT head_id, tail_id FROM accepted_links"
PROPOSED = "SELECT tail_id FROM suggestions WHERE head_id = ? AND relation = 'hypernymy' ORDER BY rank"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ((SPARROW, BIRD, "perhaps"), "'perhaps' is not one of"),
        ((SPARROW, "9.5", "y"), "not a synset id"),
        ((SPARROW, 5, "y"), "no such synset"),
        ((SPARROW, SPARROW, "y"), "itself"),
        ((SPARROW, DO, "y"), "can't link the noun"),
        ((SPARROW, FISH, "n", "ফল"), "senses. Write the id"),
        ((SPARROW, FISH, "n", "xyz"), "no synset 'xyz'"),
        ((CATFISH, FISH, "n"), "contradicts row 2"),
        ((CATFISH, BIRD, "is a root"), "contradicts row 2"),
        ((ROOT, CATFISH, "y"), "close a cycle"),
    ],
)
def test_one_bad_row_refuses_the_whole_sheet(decide, complete, row, cause):
    with pytest.raises(UserError, match=f"Row 3: .*{cause}"):
        decide("a", (CATFISH, FISH, "accept"), row)
    assert not query(complete, "FROM decision_log")


def test_links_of_two_reviewers_that_together_close_a_cycle_are_refused(decide, complete):
    decide("a", (CATFISH, SPARROW, "y"))
    with pytest.raises(UserError, match="cycle"):
        decide("b", (SPARROW, FISH, "n", CATFISH))
    assert query(complete, ACCEPTED) == [(CATFISH, SPARROW)]


def test_a_dispute_keeps_a_link_out_until_a_reviewer_revises(decide, complete):
    decide("a", (CATFISH, FISH, "y"))
    for objection in [(CATFISH, FISH, "n"), (CATFISH, BIRD, "root")]:
        assert "1 disputed" in decide("b", objection)
        assert not query(complete, ACCEPTED)
        decide("b", (*objection[:2], "unsure"))
        assert query(complete, ACCEPTED) == [(CATFISH, FISH)]
    assert len(query(complete, "FROM decision_log")) == 5


def test_a_better_target_is_accepted_until_it_is_revised(decide, complete):
    decide("a", (SPARROW, FISH, "", "পাখি"))
    assert query(complete, "SELECT tail_id, verdict FROM decisions") == [(FISH, "reject"), (BIRD, "accept")]
    assert (BIRD,) not in query(complete, PROPOSED, SPARROW)
    decide("a", (SPARROW, FISH, "reject"))
    assert not query(complete, ACCEPTED)


@pytest.mark.parametrize(
    ("first", "then"),
    [((SPARROW, BIRD, "y"), (SPARROW, FISH, "root")), ((SPARROW, FISH, "n", BIRD), (SPARROW, BIRD, "n"))],
)
def test_a_reviewer_can_return_to_an_earlier_verdict(decide, complete, first, then):
    for row, accepted in [(first, [(SPARROW, BIRD)]), (then, []), (first, [(SPARROW, BIRD)])]:
        assert "1 are new" in decide("a", row)
        assert "0 are new" in decide("a", row)
        assert query(complete, ACCEPTED) == accepted


def test_a_note_alone_keeps_the_earlier_verdict(decide, complete):
    decide("a", (SPARROW, BIRD, "y"))
    decide("a", (SPARROW, BIRD, "", "", "spelling?"), (CATFISH, FISH, "", "", "ask"))
    assert query(complete, "SELECT verdict, note FROM decisions ORDER BY 1") == [
        ("accept", "spelling?"),
        ("unsure", "ask"),
    ]


def test_a_decided_link_leaves_the_suggestions_at_once_and_for_good(decide, complete):
    def proposed(ask):
        return [[tail for (tail,) in ask(PROPOSED, head)] for head in (CATFISH, SPARROW, GOURD)]

    assert all(proposed(partial(query, complete)))
    decide("a", (CATFISH, FISH, "n"), (SPARROW, BIRD, "unsure"), (GOURD, VEGETABLE, "is a root"))
    with duckdb.connect(complete / "warehouse.duckdb", read_only=True) as client:
        assert proposed(lambda sql, head: client.execute(sql, [head]).fetchall()) == [[], [BIRD], []]
    run_steps(complete, "suggestions")
    of_catfish, of_sparrow, of_gourd = proposed(partial(query, complete))
    assert (FISH in of_catfish, BIRD in of_sparrow, of_gourd) == (False, True, [])


def test_an_accepted_link_informs_the_next_suggestions_and_nothing_else(decide, complete):
    assert query(complete, PROPOSED, CATFISH) == [(FISH,)]
    decide("a", (CATFISH, 900045, "y"))
    run = run_steps(complete, "source", "triples", "edge_folds", "profiles", "link_scorer", "ranker", "suggestions")
    assert computed(run) == {"suggestions": 1, "runners_up": 1}
    assert (FISH,) not in query(complete, PROPOSED, CATFISH)  # its new parent is a fish


def test_decisions_outlive_the_cache_and_are_flagged_when_their_synsets_change(
    decide, command, complete, sample_copy, tmp_path
):
    decide("a", (CATFISH, FISH, "y"), (SPARROW, BIRD, "y"), (900010, 900009, "y"))
    shutil.rmtree(complete / "artifacts")
    edit(sample_copy / "synsets/all.bengali", "মাগুর_মাছ", "মাগুর_মাছ,মদ্গুর")
    edit(sample_copy / "synsets/all.bengali", f"{SPARROW}\t", "999999\t")
    run_steps(complete, "source", source=str(sample_copy))
    assert query(complete, "SELECT flag FROM decisions") == [("changed",), ("gone",), (None,)]
    assert query(complete, ACCEPTED) == [(900010, 900009)]

    command("review", "export", path := tmp_path / "again.csv", "--flagged")
    edit(path, ",,,,", ",accept,,,")
    command("review", "import", path, "--reviewer=a")
    assert query(complete, ACCEPTED) == [(900010, 900009), (CATFISH, FISH)]
    assert query(complete, "SELECT flag FROM edits WHERE status = 'flagged'") == [("gone",)]


def test_missing_inverses_are_accepted_in_bulk(command, complete, sample_copy, tmp_path):
    edit(sample_copy / "synset_relations/hyponymy.noun", "900000\t900001,", "900000\t")
    run_steps(complete, "source", "findings", source=str(sample_copy))
    missing = "SELECT head_id, relation, tail_id FROM findings WHERE kind = 'missing_inverse'"
    assert (ROOT, "hyponymy", 900001) in query(complete, missing)
    command("review", "accept-repairs", "--reviewer=a")
    command("export", "iwn", tmp_path / "repaired")
    run_steps(complete, "source", "findings", source=str(tmp_path / "repaired"))
    assert not query(complete, missing)

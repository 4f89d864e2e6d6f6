import re

import pytest

from bengali_kg import UserError, Warehouse
from bengali_kg.enrichment.links.evidence import Names
from bengali_kg.enrichment.links.moves import suggest_moves
from bengali_kg.pipeline.computing import read_value
from bengali_kg.wordnet.links import edge_table, links
from bengali_kg.wordnet.relations import may_link
from bengali_kg.wordnet.sample import SAMPLE
from tests.helpers import bengali_kg, parse, query, rows

TABLES = parse(SAMPLE)
KNOWN = set(rows(links(TABLES["edges"])))
POS = {synset["synset_id"]: synset["pos"] for synset in TABLES["synsets"].to_pylist()}


def ancestors(synset):
    parents = {tail for head, relation, tail in KNOWN if (head, relation) == (synset, "hypernymy")}
    return parents.union(*map(ancestors, parents))


def test_no_suggestion_breaks_a_rule(default_run):
    found = query(default_run[0], "FROM suggestions")
    assert len({row[1] for row in found}) > 1
    for head, relation, tail, _, confidence, evidence in found:
        assert head != tail
        assert (head, relation, tail) not in KNOWN
        assert may_link(relation, POS[head], POS[tail])
        assert relation != "hypernymy" or (tail not in ancestors(head) and head not in ancestors(tail))
        assert 0 <= confidence <= 1
        assert evidence


def test_roots_are_left_alone_and_no_proposal_is_below_its_base_rate(default_run):
    store = Warehouse(default_run[0]).store()
    ranker = read_value(store, store.current().one("ranker", fold=0))
    assert not query(default_run[0], "FROM suggestions WHERE relation = 'hypernymy' AND head_id IN (900000, 900386)")
    least = dict(query(default_run[0], "SELECT relation, min(confidence) FROM suggestions GROUP BY 1"))
    assert all(
        least[name] > rate for name, rate in zip(ranker.relations, ranker.base_rates, strict=True) if name in least
    )
    assert ranker.base_rates.max() > 0.01


def test_a_synset_that_hangs_too_high_or_in_the_wrong_place_is_moved(default_run, monkeypatch):
    monkeypatch.setattr("bengali_kg.enrichment.links.moves.NEARER", 0.3)  # so small a wordnet gives weak beliefs
    store = Warehouse(default_run[0]).store()
    ranker, profiles = (read_value(store, store.current().all(name)[0]) for name in ("ranker", "profiles"))
    wrong = {900041: 900003, 900099: 900254}  # রুই মাছ under প্রাণী, and আমগাছ under হাঁড়ি
    edges = [(head, name, wrong.get(head, tail)) for head, name, tail in KNOWN if name == "hypernymy"]
    names = Names(profiles, TABLES["synsets"], read_value(store, store.current().one("parallel_synsets")))
    found = {row[0]: row[2:5] for row in rows(suggest_moves(ranker, profiles, names, edge_table(edges)))}
    assert (found[900041], found[900099]) == ((900003, 900040, "nearer"), (900254, 900098, "doubtful"))
    assert len(found) < 10


@pytest.mark.usefixtures("with_moves")
def test_a_move_goes_through_review(complete, sheet, submit):
    (head, old, new), *others = query(complete, sql := "SELECT head_id, tail_id, new_tail_id FROM moves ORDER BY 1")
    submit("a", *(row | {"verdict": "yes"} for row in sheet("--kind", "moves") if row["head_id"] == str(head)))
    parents = query(complete, "SELECT tail_id FROM links WHERE head_id = ? AND relation = 'hypernymy'", head)
    assert parents == [(new,)] != [(old,)]
    assert query(complete, sql) == others


def test_the_hypernyms_that_the_sample_leaves_out_are_found(default_run):
    left_out = re.findall(r"\| (9\d+) \|.*\| (9\d+) \|", (SAMPLE / "README.md").read_text("utf-8"))
    first = query(
        default_run[0], "SELECT head_id::TEXT, tail_id::TEXT FROM suggestions WHERE rank = 1 AND relation = 'hypernymy'"
    )
    assert len(set(left_out) & set(first)) >= len(left_out) - 1 == 7


@pytest.mark.parametrize("typed", ["মাগুর_মাছ", "মাগুর মাছ", "মাগুর-\u200cমাছ"])
def test_a_known_word_shows_its_proposals_with_evidence(command, typed):
    shown = command("suggest", typed)
    assert "(900044, noun)" in shown
    assert re.search(r"Proposed:\s+0\.\d\d  is a kind of মাছ.*\n.*gloss mentions মাছ", shown)


def test_every_sense_shows_its_links(command):
    shown = command("suggest", "ফল")
    assert shown.count("hypernymy: ") == shown.count(", noun)") > 1


def test_a_new_word_is_placed_without_torch(default_run):
    result = bengali_kg("suggest", "পাবদা মাছ", "--warehouse", default_run[0], PYTHONPROFILEIMPORTTIME="1")
    assert re.search(r"as a new noun.*\s+Proposed:\s+0\.\d\d  is a kind of মাছ", result.stdout)
    assert not re.search(r"\| +(torch|dagster)\n", result.stderr)


def test_near_matches_come_before_a_word_is_called_new(command):
    assert re.search(r"Near matches.*বাদ্যযন্ত্র(?s:.*)as a new", command("suggest", "বাদ্যয়ন্ত্র"))


def test_a_gloss_places_a_word_that_its_spelling_would_not(command):
    assert re.search(
        r"Proposed:\s+\S+  is a kind of পাখি", command("suggest", "ফিঙে", "--pos=noun", "--gloss=কালো রঙের লম্বা লেজের পাখি")
    )


@pytest.mark.parametrize("word", ["xyz", "'; DROP TABLE x", "[bold]"])
def test_any_text_gets_an_answer(command, word):
    assert f"{word}, as a new" in command("suggest", word)


def test_a_word_needs_a_letter(command):
    with pytest.raises(UserError, match="letter"):
        command("suggest", " _ ")

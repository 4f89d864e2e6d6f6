import re

import pytest

from bengali_kg import UserError
from bengali_kg.wordnet.links import links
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


def test_every_orphan_gets_ten_hypernyms_if_ten_are_possible(default_run):
    orphans = [synset for synset, pos in POS.items() if pos in ("noun", "verb") and not ancestors(synset)]
    assert len(orphans) == 13
    for orphan in orphans:
        possible = sum(POS[other] == POS[orphan] and orphan not in {other, *ancestors(other)} for other in POS)
        ranks = query(
            default_run[0],
            "SELECT rank FROM suggestions WHERE head_id = ? AND relation = 'hypernymy' ORDER BY 1",
            orphan,
        )
        assert [rank for (rank,) in ranks] == list(range(1, min(10, possible) + 1))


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
    assert re.search(r"Proposed:\s+0\.\d\d  is a kind of মাছ.*\n.*last part", shown)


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

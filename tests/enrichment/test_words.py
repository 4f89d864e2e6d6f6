import numpy as np
import pyarrow as pa
import pytest

from bengali_kg.enrichment.logistic import confidence
from bengali_kg.enrichment.words.candidates import candidates
from bengali_kg.enrichment.words.clues import Clues
from bengali_kg.enrichment.words.confidence import PRIOR
from bengali_kg.enrichment.words.features import Features
from bengali_kg.enrichment.words.index import Index
from bengali_kg.enrichment.words.keys import with_keys
from bengali_kg.enrichment.words.leads import Leads
from bengali_kg.enrichment.words.measuring import hidden_word_ranks
from bengali_kg.enrichment.words.suggestions import learned_coefficients
from bengali_kg.evaluation.new_words import hold_out_words, without_words
from bengali_kg.warehouse.tables import TABLES
from bengali_kg.wordnet.parse import parse_source
from bengali_kg.wordnet.release import read_release
from bengali_kg.wordnet.sample import SAMPLE
from bengali_kg.wordnet.spelling import lookup_key
from tests.helpers import query, rows


@pytest.fixture(scope="module")
def sample():
    return parse_source(read_release(SAMPLE, "bengali", ["hindi"]).lines())


def clues_of(sample, **frequencies):
    empty = {name: TABLES[name].schema.empty_table() for name in ("dictionary", "thesaurus", "word_list")}
    corpus = pa.table([list(frequencies), list(frequencies.values())], TABLES["frequencies"].schema)
    return Clues.of(**empty, frequencies=corpus, parallel_synsets=sample["parallel_synsets"])


def test_cognates_meet_across_scripts():
    loose = with_keys(pa.table({"key": ["समय", "সময়", "ସମୟ", "चंद्र", "চন্দ্র", "चक्र"]}))["loose"].to_pylist()
    assert [loose.index(key) for key in loose] == [0, 0, 0, 3, 3, 5]


def test_a_word_is_hidden_in_every_spelling_and_from_every_synset():
    words = [(f"w{n}{end}", n + shift) for n in range(200) for end, shift in [("a_b", 0), ("a-b", 1), ("c", 0)]]
    senses = pa.table(list(zip(*words, strict=True)), ["word", "synset_id"])
    sets = hold_out_words(senses, seed=0)
    parts = [*(sets["word_folds"].filter(pa.compute.field("fold") == n) for n in (1, 2, 3)), sets["word_validation"]]
    keys = [{lookup_key(word) for word in part["word"].to_pylist()} for part in parts]
    assert [len(own) for own in keys] == [12] * 4
    assert len(set.union(*keys)) == 48
    for part, own in zip(parts, keys, strict=True):
        assert own.isdisjoint(map(lookup_key, without_words(senses, part)["word"].to_pylist()))


def test_the_ranks_of_hidden_words_are_those_of_a_sort(sample):
    clues, hidden = clues_of(sample), hold_out_words(sample["senses"], seed=0)["word_validation"]
    wordnet = sample["synsets"], sample["senses"], sample["edges"]
    found = hidden_word_ranks(lambda lists: lists.features["promise"], clues, *wordnet, hidden)

    clues, ids = clues.knowing(found["word"])
    index = Index(clues, sample["synsets"], without_words(sample["senses"], hidden), sample["edges"])
    [lists] = Features(index).shortlists(ids)
    assert not lists.is_member.any()
    for word_id, (word, _, rank) in zip(ids, rows(found), strict=True):
        own = lists.take(lists.words == word_id)
        is_right = np.isin(
            index.ids[own.synsets], [row[2] for row in rows(hidden) if lookup_key(row[1]) == lookup_key(word)]
        )
        best, others = own.features["promise"][is_right].max(initial=-1), own.features["promise"][~is_right]
        expected = 1 + (others > best).sum() + (others == best).sum() / 2
        assert rank == (expected if is_right.any() else np.count_nonzero(index.sizes))
    assert 0.2 < np.mean(found["rank"].to_numpy() == 1) < 0.9


def test_forms_misspellings_and_foreign_words_are_no_candidates(sample):
    corpus = {"ললনা": 9.0, "ললণা": 1.0, "গরুর": 9.0, "গুরুর": 9.0, "ललना": 9.0, "hello": 9.0, "ঝিঁঝিঁ": 9.0}
    index = Index(clues_of(sample, **corpus), sample["synsets"], sample["senses"], sample["edges"])
    assert corpus.keys() & index.written(candidates(index)) == {"ললনা"}


def test_verdicts_move_the_confidence_once_there_are_enough():
    inputs = np.zeros((200, len(PRIOR)))
    inputs[:, 0], inputs[:100, 1] = 1, 4
    leads = Leads(pa.table({"word": ["w"] * 200, "synset_id": range(200)}), inputs)
    is_accepted = np.arange(200) >= 100  # against the ranker's odds
    verdicts = leads.rows.append_column("accepted", [is_accepted]).append_column("adopted", [np.zeros(200, bool)])
    assert np.array_equal(learned_coefficients(leads, verdicts[:29]), PRIOR)
    after = confidence(learned_coefficients(leads, verdicts), inputs)
    assert after[0] < 0.2 < 0.7 < after[-1]


def test_the_sample_gets_right_words_with_evidence(default_run):
    found = {
        row[:2]: row[2:]
        for row in query(default_run[0], "SELECT word, synset_id, kind, evidence FROM word_suggestions WHERE rank = 1")
    }
    assert found["ললনা", 900062][0] == "new_word"
    assert found["ললনা", 900062][1].startswith("Hindi ललना is in this synset; the dictionary gives")
    assert found["ভ্রমর", 900601][0] == "translation"
    assert not query(default_run[0], "FROM word_suggestions JOIN senses USING (word, synset_id)")
    mrr = dict(query(default_run[0], "SELECT model, mrr FROM evaluation_summary WHERE protocol = 'new_words'"))
    assert mrr["word_ranker"] > mrr["cognate"] > mrr["spelling"]

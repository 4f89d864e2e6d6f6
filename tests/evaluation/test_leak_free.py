from collections import Counter
from functools import cache

import numpy as np
import pytest

from bengali_kg import Warehouse
from bengali_kg.evaluation.calibration import calibration_figures
from bengali_kg.evaluation.leak_free import hold_out_pairs
from bengali_kg.pipeline.assets.models import link_scorer
from bengali_kg.wordnet.links import links
from bengali_kg.wordnet.sample import SAMPLE
from tests.helpers import parse, query, rows

TABLES = parse(SAMPLE)
EDGES = {edge[:3] for edge in rows(TABLES["edges"])}
KNOWN = set(rows(links(TABLES["edges"])))
WORDS = {synset["synset_id"]: synset["words"] for synset in TABLES["synsets"].to_pylist()}
POS = {synset["synset_id"]: synset["pos"] for synset in TABLES["synsets"].to_pylist()}


def pairs(edges):
    return {frozenset([head, tail]) for head, _, tail in edges}


def word_pairs(edges):
    return {frozenset([a, b]) for head, _, tail in edges for a in WORDS[head] for b in WORDS[tail]}


@pytest.mark.parametrize("seed", [0, 1])
def test_a_fold_holds_out_a_twentieth_of_the_pairs_whole(seed):
    tables = hold_out_pairs(TABLES["base_edges"], TABLES["base_senses"], seed)
    for fold in (1, 2, 3):
        test = {row[2:5]: row[5] for row in rows(tables["edge_folds"]) if row[1] == fold}
        training = {row[2:] for row in rows(tables["training_edges"]) if row[1] == fold}
        assert len(pairs(test)) == round(len(pairs(EDGES)) / 20)
        assert training | test.keys() == EDGES
        assert not pairs(training) & pairs(test)
        assert test == {edge: bool(word_pairs([edge]) & word_pairs(training)) for edge in test}


def test_the_link_scorer_learns_from_no_pair_that_any_set_holds_out(monkeypatch):
    monkeypatch.setattr("bengali_kg.enrichment.links.fitting.fit_scorer", lambda profiles, edges, progress: edges)
    sets = hold_out_pairs(TABLES["base_edges"], TABLES["base_senses"], 0)
    learned = link_scorer(None, sets["training_edges"], sets["edge_folds"], sets["edge_validation"], progress=None)
    held_out = pairs(row[2:5] for row in rows(sets["edge_folds"])) | pairs(r[1:] for r in rows(sets["edge_validation"]))
    assert pairs(rows(learned)) == pairs(EDGES) - held_out


@cache
def training_links(warehouse):
    held_out = pairs(query(warehouse, "SELECT head_id, relation, tail_id FROM edge_folds WHERE fold = 1"))
    return [link for link in KNOWN if frozenset(link[::2]) not in held_out]


def brute_force(warehouse, model, score):
    ranked = "SELECT head_id, relation, tail_id, rank FROM ranks WHERE (protocol, model, fold) = ('leak_free', ?, 1)"
    found = query(warehouse, ranked, model)
    assert len(found) == query(warehouse, "SELECT count(*) FROM edge_folds WHERE fold = 1")[0][0]
    for head, relation, tail, rank in found:
        if relation != "troponymy":
            usual = Counter(POS[t] for h, r, t in training_links(warehouse) if (r, POS[h]) == (relation, POS[head]))
            scores = score(head, relation)
            scores = {other: scores[other] if usual[POS[other]] >= usual.total() / 50 else -np.inf for other in WORDS}
            rivals = np.array([scores[other] for other in WORDS if (head, relation, other) not in KNOWN])
            assert rank == 1 + (rivals > scores[tail]).sum() + (rivals == scores[tail]).sum() / 2


def test_popularity_goes_by_relation_and_part_of_speech(default_run):
    training = training_links(default_run[0])
    brute_force(
        default_run[0],
        "popularity",
        lambda head, relation: Counter(t for h, r, t in training if (r, POS[h]) == (relation, POS[head])),
    )


def test_an_embedding_scores_synsets_of_a_fitting_part_of_speech_by_the_mean_over_their_words(default_run):
    model = Warehouse(default_run[0]).model("hole", protocol="leak_free")
    seen = {word for word, met in zip(model.vocabulary.words, model.seen, strict=True) if met}

    def score(head, relation):
        answers = [dict(model.tails(word, relation, k=len(seen))) for word in WORDS[head] if word in seen]
        return {
            tail: np.mean([found[word] for found in answers for word in words if word in seen] or [0])
            if seen & set(words)
            else -np.inf
            for tail, words in WORDS.items()
        }

    brute_force(default_run[0], "hole", score)


def test_leakage_is_what_a_count_by_hand_gives(default_run):
    test = set(query(default_run[0], "SELECT head, relation, tail FROM folds WHERE fold = 1"))
    linked = pairs(set(query(default_run[0], "FROM triples")) - test)
    found = query(default_run[0], "SELECT words_linked, synsets_linked FROM leakage WHERE fold = 1 ORDER BY protocol")
    assert found[0][1] == 0
    assert found[1][0] == pytest.approx(np.mean([frozenset(triple[::2]) in linked for triple in test]))
    assert found[1][1] > 0.9


def test_calibration_figures_of_a_hand_worked_case():
    figures = calibration_figures(np.array([0.9, 0.2, 0.6]), np.array([1.0, 0, 0]), np.array([100.0, 700, 200]))
    assert figures.pop("bin_confidence") == pytest.approx([0.9, 0.6, 0.2])
    assert figures.pop("bin_share") == pytest.approx([1, 0, 0])
    assert figures == pytest.approx(
        {
            "queries": 1000,
            "base_rate": 0.1,
            "error": (10 + 120 + 140) / 1000,
            "brier": (1 + 72 + 28) / 1000,
            "base_brier": 0.09,
            "precision_at_200": 0.5,
        }
    )

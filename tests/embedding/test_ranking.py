from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from bengali_kg.embedding import blocks, prediction, ranking, sieve
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.prediction import best_new_triples
from bengali_kg.embedding.ranking import filtered_ranks
from tests.graphs import brute_force_ranks, random_split

SMALL_SIZES = [
    (blocks, "QUERIES", {"cpu": 7}),
    (blocks, "RUN", {"cpu": 4}),
    (ranking, "COMPARED", {"cpu": 10}),
    (sieve, "RUNS_AT_ONCE", 3),
    (sieve, "QUERIES_AT_ONCE", 2),
    (prediction, "FIRST_FEW", 2),
]
REAL_SIZES = [(module, name, getattr(module, name)) for module, name, _ in SMALL_SIZES]


@pytest.fixture(autouse=True, scope="module")
def _many_small_blocks():
    with pytest.MonkeyPatch.context() as patch:
        for size in SMALL_SIZES:
            patch.setattr(*size)
        yield


def whole_number_model(split, seed=0, spread=2):
    """A DistMult whose scores are exact, and often tied."""
    random, words = np.random.default_rng(seed), len(split.vocabulary.words)
    vectors = random.integers(-spread, spread + 1, (words + 6, 4)).astype(np.float32)
    return Model("distmult", {}, split.vocabulary, vectors[:words], vectors[words:], np.arange(words) < words - 1)


def scorer(model):
    def score(side, h, r, t):
        slot = r if side == "tail" or model.vocabulary.relations[r] in model.vocabulary.symmetric else r + 3
        value = (model.word_vectors[h] * model.relation_vectors[slot] * model.word_vectors[t]).sum()
        return value if model.seen[t if side == "tail" else h] else -np.inf

    return score


@given(st.integers(0, 10_000), st.booleans())
def test_ranks_are_those_of_a_brute_force_sort(seed, directed):
    split = random_split(seed)
    model = whole_number_model(split, seed)
    if directed:  # such a model asks for heads in its own way, but is filtered like any other
        model = replace(model, vocabulary=replace(split.vocabulary, symmetric=[]))
    assert filtered_ranks(model, split).tolist() == brute_force_ranks(split, scorer(model))


@pytest.mark.parametrize(("words", "dim"), [(1000, 4), (3001, 128), (1237, 202)])
def test_a_constant_model_scores_at_chance(words, dim, monkeypatch):
    for module, name, value in REAL_SIZES:
        monkeypatch.setattr(module, name, value)
    split, vector = random_split(words=words), np.random.default_rng(0).normal(size=dim).astype(np.float32)
    model = replace(
        whole_number_model(split), word_vectors=np.tile(vector, (words, 1)), relation_vectors=np.tile(vector, (6, 1))
    )
    assert filtered_ranks(model, split) == pytest.approx(words / 2, abs=3)


def test_ranks_are_the_same_however_the_product_rounds(monkeypatch):
    noise = torch.Generator().manual_seed(0)

    def sloppy(asked, vectors):
        sizes = asked.abs() @ vectors.abs().T
        return asked @ vectors.T + sizes * 2**-22 * torch.randint(-1, 2, sizes.shape, generator=noise)

    monkeypatch.setattr(blocks, "product", sloppy)
    monkeypatch.setattr(sieve, "product", sloppy)
    model = whole_number_model(split := random_split())
    assert filtered_ranks(model, split).tolist() == brute_force_ranks(split, scorer(model))


@pytest.mark.parametrize("flat", [0, 0.3], ids=["ceilings that are exact", "loose ones"])
def test_the_sieve_rules_out_most_runs_and_none_that_reaches_the_floor(flat):
    random = torch.Generator().manual_seed(0)
    spread = torch.tensor([1.0] * 8 + [flat] * 24)[:, None] * torch.linalg.qr(torch.randn(32, 32, generator=random)).Q
    words, queries = (torch.randn(rows, 32, generator=random) @ spread for rows in (400, 60))
    bests = (words.double() @ queries.double().T).unflatten(0, (-1, 4)).amax(1)
    floors = bests.topk(3, dim=0).values[-1]
    kept = sieve.Sieve(words, queries, run=4).may_reach(queries, floors.float())
    assert kept[bests >= floors].all()
    assert kept.float().mean() < 0.4


def test_a_model_whose_vectors_have_all_but_vanished_keeps_its_ranks():
    split, random = random_split(words=200), np.random.default_rng(0)
    vectors = {
        name: random.normal(size=(rows, 16)).astype(np.float32)
        for name, rows in [("word_vectors", 200), ("relation_vectors", 6)]
    }
    model = replace(whole_number_model(split), **vectors)
    vanished = replace(model, **{name: rows * np.float32(2**-38) for name, rows in vectors.items()})
    assert filtered_ranks(vanished, split).tolist() == filtered_ranks(model, split).tolist()


def test_ranks_are_the_same_without_the_sieve_as_on_a_card(monkeypatch):
    monkeypatch.setattr(blocks, "Sieve", lambda *arguments: None)
    model = whole_number_model(split := random_split())
    assert filtered_ranks(model, split).tolist() == brute_force_ranks(split, scorer(model))


def test_only_the_tails_that_are_asked_for_are_ranked():
    model = whole_number_model(split := random_split())
    assert filtered_ranks(model, split._replace(asked=3)).tolist() == brute_force_ranks(split, scorer(model))[:3]


def test_words_that_are_not_eligible_tie_for_last():
    model = whole_number_model(split := random_split())
    eligible = np.random.default_rng(0).random((6, 30)) < 0.5

    def score(side, h, r, t):
        slot, word = (r, t) if side == "tail" else (split.vocabulary.head_slots[r], h)
        return scorer(model)(side, h, r, t) if eligible[slot, word] else -np.inf

    assert filtered_ranks(model, split, eligible=eligible).tolist() == brute_force_ranks(split, score)


@pytest.mark.parametrize("poison", [np.nan, np.inf, 1e30])
@pytest.mark.parametrize("table", ["word_vectors", "relation_vectors"])
def test_a_score_that_is_not_finite_is_an_error(poison, table):
    split = random_split()
    model = whole_number_model(split)
    getattr(model, table)[1] = poison
    with pytest.raises(FloatingPointError):
        filtered_ranks(model, split)


@pytest.mark.parametrize("count", [1, 7, 5000])
def test_predictions_are_the_best_unlinked_pairs(count):
    split = random_split()
    model = whole_number_model(split, spread=100)
    score, known = scorer(model), [*split.train.tolist(), *split.test.tolist()]
    linked = {frozenset([h, t]) for h, _, t in known}
    triples, scores = best_new_triples(model, split, count)
    for relation in range(3):
        heads = set(split.train[split.train[:, 1] == relation][:, [0, 2] if relation == 2 else [0]].ravel().tolist())
        new = {
            (*(sorted([h, t]) if relation == 2 else [h, t]),): score("tail", h, relation, t)
            for h, t in product(heads, range(29))
            if h != t and frozenset([h, t]) not in linked
        }
        own = triples[:, 1] == relation
        assert scores[own].tolist() == sorted(new.values(), reverse=True)[:count]
        assert [new[h, t] for h, _, t in triples[own].tolist()] == scores[own].tolist()


def test_a_graph_that_is_too_large_has_only_its_longest_queries_asked(monkeypatch):
    monkeypatch.setattr(prediction, "MOST_SCORES", 3 * 30)
    model = whole_number_model(split := random_split(), spread=100)
    triples, _ = best_new_triples(model, split, 5000)
    heads = np.unique(split.train[split.train[:, 1] == 0, 0])
    lengths = np.linalg.norm(model.word_vectors[heads] * model.relation_vectors[0], axis=1)
    assert set(triples[triples[:, 1] == 0, 0].tolist()) == set(heads[np.argsort(-lengths)[:3]].tolist())

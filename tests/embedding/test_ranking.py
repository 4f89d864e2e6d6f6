from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from bengali_kg.embedding import ranking, tiles
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.prediction import best_new_triples
from bengali_kg.embedding.ranking import filtered_ranks
from tests.graphs import brute_force_ranks, random_split

SMALL_SIZES = [(tiles, "TILE", 200), (tiles, "RUN", 4), (ranking, "RUN", 4), (ranking, "CACHED", 100)]
REAL_SIZES = [(module, name, getattr(module, name)) for module, name, _ in SMALL_SIZES]


@pytest.fixture(autouse=True, scope="module")
def _many_small_tiles():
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
@pytest.mark.parametrize("capability", [torch.backends.cpu.get_cpu_capability(), "DEFAULT"])
def test_a_constant_model_scores_at_chance(words, dim, capability, monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: capability)
    for module, name, value in REAL_SIZES:
        monkeypatch.setattr(module, name, value)
    split, vector = random_split(words=words), np.random.default_rng(0).normal(size=dim).astype(np.float32)
    model = replace(
        whole_number_model(split), word_vectors=np.tile(vector, (words, 1)), relation_vectors=np.tile(vector, (6, 1))
    )
    assert filtered_ranks(model, split) == pytest.approx(words / 2, abs=3)


def test_ranks_are_the_same_however_the_product_rounds(monkeypatch):
    def sloppy(vectors):
        noise = torch.Generator().manual_seed(0)

        def multiply(asked, out):
            errors = asked.abs() @ vectors.abs().T * 2**-22 * torch.randint(-1, 2, out.shape, generator=noise)
            out.copy_(asked @ vectors.T + errors)

        return multiply

    monkeypatch.setattr(tiles, "_multiplier", sloppy)
    model = whole_number_model(split := random_split())
    assert filtered_ranks(model, split).tolist() == brute_force_ranks(split, scorer(model))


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


@pytest.mark.parametrize("bf16", [False, True])
@pytest.mark.parametrize("count", [1, 7, 5000])
def test_predictions_are_the_best_unlinked_pairs(count, bf16, monkeypatch):
    monkeypatch.setattr("bengali_kg.embedding.prediction.has_native_bf16", lambda: bf16)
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

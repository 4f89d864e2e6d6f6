"""Small graphs and recipes. Like `embedding/`, they need only torch and numpy."""

from dataclasses import replace

import numpy as np
import pytest

from bengali_kg.embedding.graph import Split, Vocabulary
from bengali_kg.embedding.recipes import MODELS, RECIPES

SMALL_RECIPE = replace(
    RECIPES["tuned"]["torch"]["complex"], dim=32, batch_size=32, negatives=12, answers=2, epochs=3, precision="fp32"
)
SMALL_PAPER_RECIPE = replace(RECIPES["paper"]["torch"]["complex"], dim=32, batches=4, negatives=6, epochs=3)
each_recipe = pytest.mark.parametrize(
    "recipe",
    [SMALL_RECIPE, replace(SMALL_RECIPE, reciprocal=False, precision="bf16"), SMALL_PAPER_RECIPE],
    ids=["tuned", "tied bf16", "paper"],
)
each_model = pytest.mark.parametrize("name", MODELS)


def random_split(seed=0, words=30, triples=200):
    """A graph whose `below` mostly inverts `above`, whose `same` is symmetric, and whose last word is in no triple."""
    random = np.random.default_rng(seed)
    drawn = random.integers([words - 1, 3, words - 1], size=(triples, 3))
    above = drawn[drawn[:, 1] == 0]
    drawn = np.concatenate([drawn[drawn[:, 1] != 1], above[:, ::-1] + [0, 1, 0]])
    drawn = random.permutation(np.unique(drawn, axis=0))
    vocabulary = Vocabulary([f"w{i}" for i in range(words)], ["above", "below", "same"], ["same"])
    return Split(vocabulary, drawn[len(drawn) // 5 :], drawn[: len(drawn) // 5])


def brute_force_ranks(split, score):
    """Ranks by sorting, given `score(side, head, relation, tail)`: those of all tails, then of all heads."""
    known = {tuple(triple) for triple in [*split.train.tolist(), *split.test.tolist()]}
    known |= {(t, r, h) for h, r, t in known if split.vocabulary.relations[r] in split.vocabulary.symmetric}
    ranks = []
    for side in ("tail", "head"):
        for h, r, t in split.test.tolist():
            rivals = [(h, r, w) if side == "tail" else (w, r, t) for w in range(len(split.vocabulary.words))]
            target = score(side, h, r, t)
            ordered = sorted([target, *(score(side, *rival) for rival in rivals if rival not in known)], reverse=True)
            ranks.append(np.mean([place for place, value in enumerate(ordered, 1) if value == target]))
    return ranks

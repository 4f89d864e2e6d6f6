"""The word ranker: boosted trees that tell how likely the wordnet is to have a word in a synset."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bengali_kg.embedding.tasks import Progress
from bengali_kg.enrichment.sparse import Floats
from bengali_kg.enrichment.trees import Trees
from bengali_kg.enrichment.words.features import Features, Shortlists

WORDS = 20_000  # that it learns from
ROUNDS = 200
EASY = 5  # of the wrong synsets with little promise, one in so many is learned from
LITTLE_PROMISE = 0.2  # against the best on the list


@dataclass(frozen=True)
class WordRanker:
    trees: Trees

    def save(self, folder: Path) -> None:
        self.trees.save(folder)

    @classmethod
    def load(cls, folder: Path) -> WordRanker:
        return cls(Trees.load(folder))

    def scores(self, lists: Shortlists) -> Floats:
        """The log of the odds."""
        return self.trees.scores(_table(lists))


def fit_word_ranker(features: Features, progress: Progress = lambda done: None) -> WordRanker:
    """On words of the wordnet, each as if it were missing.

    A word that is alone in its synsets has none of them on its list, and so stands for one that belongs nowhere.
    """
    random = np.random.default_rng(0)
    words = random.permutation(np.flatnonzero(features.index.is_member))[:WORDS]
    tables, answers, weights = [], [], []
    for lists in features.shortlists(words):
        is_easy = ~lists.is_member & (lists.features["promise_against_best"] < LITTLE_PROMISE)
        kept = ~is_easy | (random.integers(EASY, size=len(is_easy)) == 0)
        tables.append(_table(lists)[kept])
        answers.append(lists.is_member[kept])
        weights.append(np.where(is_easy, EASY, 1)[kept])
        progress(0)
    rows = np.concatenate(tables), np.concatenate(answers), np.concatenate(weights)
    return WordRanker(Trees.fit(*rows, ROUNDS, progress))


def _table(lists: Shortlists) -> Floats:
    return np.stack(list(lists.features.values()), axis=1)

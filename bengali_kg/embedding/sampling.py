"""Dealing the training triples into batches.

In a wordnet a query has many answers, about five on average in Bengali. A batch therefore holds queries, each with
several answers, and the costly product with the negatives is made once for each query, not once for each triple.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from bengali_kg.embedding.graph import Answers, Ids, Vocabulary, ranges
from bengali_kg.embedding.recipe import Recipe


class Batch(NamedTuple):
    rows: Tensor  # (queries + answers + negatives,) word ids, in that order
    slots: Tensor  # (queries,)
    counts: Tensor  # (queries,) how many answers each has
    owners: Tensor  # (answers,) the query that each belongs to, ascending
    own_bias: Tensor  # (queries,) log weight of the query's own word as a negative; -inf where it is an answer
    false_negatives: Tensor  # flat positions in (queries, negatives) of the negatives that are answers too

    def split(self, rows: Tensor) -> list[Tensor]:
        """The parts of `rows` that belong to the queries, the answers and the negatives."""
        return list(rows.tensor_split([len(self.slots), len(self.slots) + len(self.owners)]))


class Sampler:
    """Draws each epoch with a few array operations and moves it to the device at once, so a step only slices."""

    def __init__(self, vocabulary: Vocabulary, triples: Ids, recipe: Recipe, device: str) -> None:
        self.recipe, self.device = recipe, device
        self.random = np.random.default_rng(recipe.seed)
        self.query, self.answer = Answers.of(vocabulary, triples)
        self.seen = np.bincount(self.answer, minlength=len(vocabulary.words)) > 0
        self.negatives = min(recipe.negatives, int(self.seen.sum()))

        # A group is one query with at most `recipe.answers` of its answers.
        position = np.arange(len(self.query)) - np.searchsorted(self.query, self.query)
        self.starts = np.flatnonzero(position % recipe.answers == 0)
        self.counts = np.diff(self.starts, append=len(self.query))
        self.words, self.slots = np.divmod(self.query[self.starts], vocabulary.slots)
        loops = np.isin(self.query[self.starts], self.query[self.query // vocabulary.slots == self.answer])
        weight = math.log(recipe.self_negative) if recipe.self_negative else -math.inf
        self.own_bias = np.where(loops, -math.inf, weight).astype(np.float32)
        self.steps = math.ceil(len(self.starts) / recipe.batch_size)

    def epoch(self) -> Iterator[Batch]:
        shuffled = self.answer[np.argsort(self.query + self.random.random(len(self.query)), kind="stable")]
        order = self.random.permutation(len(self.starts))
        counts = self.counts[order]
        answers = shuffled[ranges(self.starts[order], counts)]
        step, owners = np.divmod(np.repeat(np.arange(len(order)), counts), self.recipe.batch_size)
        negatives = self._negatives()

        # Numbered by step, the negatives of the whole epoch are in order, and one search finds the false ones.
        drawn = (negatives + np.arange(self.steps)[:, None] * len(self.seen)).ravel()
        wanted = answers + step * len(self.seen)
        found = np.searchsorted(drawn, wanted).clip(max=len(drawn) - 1)
        false = drawn[found] == wanted
        false_negatives = owners[false] * self.negatives + found[false] % self.negatives

        query_step = np.arange(len(order)) // self.recipe.batch_size
        for words, *rest in zip(
            self._by_step(self.words[order], query_step),
            self._by_step(answers, step),
            torch.as_tensor(negatives, device=self.device),
            self._by_step(self.slots[order], query_step),
            self._by_step(counts, query_step),
            self._by_step(owners, step),
            self._by_step(self.own_bias[order], query_step),
            self._by_step(false_negatives, step[false]),
            strict=True,
        ):
            yield Batch(torch.cat([words, *rest[:2]]), *rest[2:])

    def _negatives(self) -> Ids:
        """(steps, negatives) words, each row ascending. They are dealt like cards, so all get equal turns."""
        words = np.flatnonzero(self.seen)
        hands = len(words) // self.negatives
        decks = [self.random.permutation(words)[: hands * self.negatives] for _ in range(math.ceil(self.steps / hands))]
        return np.sort(np.concatenate(decks).reshape(-1, self.negatives)[: self.steps])

    def _by_step(self, values: np.ndarray, step: Ids) -> tuple[Tensor, ...]:
        sizes = np.bincount(step, minlength=self.steps)
        return torch.as_tensor(values, device=self.device).split_with_sizes(sizes.tolist())

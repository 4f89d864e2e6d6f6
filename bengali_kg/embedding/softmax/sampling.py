"""Dealing the training triples into batches.

In a wordnet a query has many answers, about five on average in Bengali. A batch therefore holds queries, each with
several answers, and the costly product with the negatives is made once for each query, not once for each triple.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from bengali_kg.embedding.graph import Answers, Ids, Vocabulary
from bengali_kg.embedding.recipe import SoftmaxRecipe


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
    """Draws each epoch on the device with a few tensor operations, so that a step only slices."""

    def __init__(self, vocabulary: Vocabulary, triples: Ids, recipe: SoftmaxRecipe, device: str) -> None:
        query, answer = Answers.of(vocabulary, triples)
        loops = query[query // vocabulary.slots == answer]
        # Words are in alphabetical order, and so would be the answers that share a step.
        answer = answer[np.argsort(query + np.random.default_rng(recipe.seed).random(len(query)))]

        # A group is one query with at most `recipe.answers` of its answers.
        starts = np.flatnonzero((np.arange(len(query)) - np.searchsorted(query, query)) % recipe.answers == 0)
        weight = math.log(recipe.self_negative) if recipe.self_negative else -math.inf
        moved = partial(torch.as_tensor, device=device)
        self.answers, self.starts, self.counts = map(moved, (answer, starts, np.diff(starts, append=len(query))))
        self.words, self.slots = map(moved, np.divmod(query[starts], vocabulary.slots))
        self.own_bias = moved(np.where(np.isin(query[starts], loops), -math.inf, weight), dtype=torch.float32)
        self.seen, self.word_count = moved(np.flatnonzero(vocabulary.seen_in(triples))), len(vocabulary.words)

        self.batch_size, self.negatives = recipe.batch_size, min(recipe.negatives, len(self.seen))
        self.steps = math.ceil(len(starts) / recipe.batch_size)
        self.shuffled = partial(
            torch.randperm, generator=torch.Generator(device).manual_seed(recipe.seed), device=device
        )
        self.numbers = partial(torch.arange, device=device)

    def epoch(self) -> Iterator[Batch]:
        order = self.shuffled(len(self.starts))
        counts = self.counts[order]
        group = torch.repeat_interleave(counts, output_size=len(self.answers))
        answers = self.answers[(self.starts[order] - counts.cumsum(0) + counts)[group] + self.numbers(len(group))]
        step, owners = group // self.batch_size, group % self.batch_size

        # Negatives are dealt like cards, so all words serve equally often, and a word's place tells its step.
        hands = len(self.seen) // self.negatives
        decks = torch.stack([self.seen[self.shuffled(len(self.seen))] for _ in range(math.ceil(self.steps / hands))])
        places = decks.new_empty(len(decks), self.word_count)
        places.scatter_(1, decks, self.numbers(len(self.seen)).expand_as(decks))
        place = places[step // hands, answers] - step % hands * self.negatives
        false = ((place >= 0) & (place < self.negatives)).nonzero()[:, 0]

        asking = self.words[order].split(self.batch_size)
        negatives = decks[:, : hands * self.negatives].reshape(-1, self.negatives)[: self.steps]
        rows = map(torch.cat, zip(asking, self._by_step(answers, step), negatives, strict=True))
        for parts in zip(
            rows,
            self.slots[order].split(self.batch_size),
            counts.split(self.batch_size),
            self._by_step(owners, step),
            self.own_bias[order].split(self.batch_size),
            self._by_step(owners[false] * self.negatives + place[false], step[false]),
            strict=True,
        ):
            yield Batch._make(parts)

    def _by_step(self, values: Tensor, step: Tensor) -> tuple[Tensor, ...]:
        return values.split_with_sizes(torch.searchsorted(step, self.numbers(self.steps + 1)).diff().tolist())

"""Scoring the words for many queries, in bounded memory, and only where a score can be high enough to matter."""

from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from bengali_kg.embedding.graph import Ids
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.sieve import Sieve, lengths, product

# The most queries and words in a block. On a card, a block's launches and waits cost more than its arithmetic.
QUERIES, RUN = {"cpu": 12_000, "cuda": 8192}, {"cpu": 256, "cuda": 8192}
UNSEEN = torch.finfo(torch.bfloat16).min  # the score of a word that training never met: last, but above -inf


class Block(NamedTuple):
    """The scores of one run of words, for some of the queries."""

    rows: Tensor  # those queries, ascending
    places: Tensor  # for every query, its place in `rows`, or -1
    words: Tensor
    scores: Tensor  # (rows, words)


class Candidates:
    """A model's words on a device, ready to be scored for `queries`."""

    def __init__(self, model: Model, queries: Ids, device: str) -> None:
        self.device, self.words = device, torch.as_tensor(model.word_vectors, device=device)
        self.queries, word_lengths = model.query_vectors(queries, device), lengths(self.words)
        self.bounds = lengths(self.queries) * word_lengths.max()  # which no score of the query exceeds
        if not self.bounds.square().isfinite().all():  # with room to spare
            raise FloatingPointError(f"The scores of {model.name} are not finite, so they can't be ranked.")

        # The long words are the hard ones to rule out, so they share their runs.
        by_length, run = word_lengths.argsort(stable=True), min(RUN[device], len(self.words))
        self.runs, self.places = by_length.split(run), by_length.argsort().cpu().numpy()
        self.unseen = [own.nonzero()[:, 0] for own in torch.as_tensor(~model.seen, device=device)[by_length].split(run)]
        # A card's runs are so long that hardly any could be ruled out.
        self.sieve = Sieve(self.words[by_length], self.queries, run) if device == "cpu" else None

    def parts(self, first: int | None = None) -> Iterator[slice]:
        """Of the queries. The `first` may have a size of its own."""
        size, count = QUERIES[self.device], len(self.queries)
        return starmap(slice, pairwise([0, *range(first or size, count, size), count] if count else []))

    def blocks(self, part: slice, floors: Tensor, left_out: tuple[Ids, Ids]) -> Iterator[Block]:
        """They hold every score of that part that reaches its query's floor.

        Queries are counted from the part's start. The pairs (query, word) that are `left_out` score -inf.
        """
        queries, (out_runs, out_columns) = self.queries[part], np.divmod(self.places[left_out[1]], len(self.runs[0]))
        every = queries.new_ones(1, dtype=torch.bool).expand(len(self.runs), len(queries))
        reached = self.sieve.may_reach(queries, floors) if self.sieve else every
        cells = torch.as_tensor(np.stack([left_out[0], out_columns])[:, np.argsort(out_runs)], device=self.device)
        cells_by_run = cells.split(np.bincount(out_runs, minlength=len(self.runs)).tolist(), dim=1)
        for words, is_reached, unseen, (row, column) in zip(self.runs, reached, self.unseen, cells_by_run, strict=True):
            if len(rows := is_reached.nonzero()[:, 0]):
                places, is_here = torch.where(is_reached, is_reached.cumsum(0) - 1, -1), is_reached[row]
                scores = product(queries.index_select(0, rows), self.words.index_select(0, words))
                scores.index_fill_(1, unseen, UNSEEN)
                scores[places[row[is_here]], column[is_here]] = -torch.inf
                yield Block(rows, places, words, scores)

"""Filtered ranks among all words.

A matrix product rounds each score in its own way, so it can part two words that tie, or swap two that nearly do. It
therefore decides only where two scores differ by more than its error can. The close calls are compared again.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bengali_kg.embedding.blocks import UNSEEN, Block, Candidates
from bengali_kg.embedding.graph import Split
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.sieve import ROUNDING

COMPARED = {"cpu": 400_000, "cuda": 100_000_000}  # scores at a time. On a CPU, few enough to stay in its cache
CLOSE_CALLS = 1000  # at a time


class Targets(NamedTuple):
    """The answers to be ranked, by ascending query."""

    rows: Tensor  # their queries
    words: Tensor
    scores: Tensor
    errors: Tensor  # the most by which the gap between a target's score and another can be wrong

    def within(self, part: slice) -> "Targets":
        """Those of some of the queries, which are then counted from 0."""
        first, last = torch.searchsorted(self.rows, self.rows.new_tensor([part.start, part.stop])).tolist()
        own = Targets(*(column[first:last] for column in self))
        return own._replace(rows=own.rows - part.start)

    def floors(self) -> Tensor:
        """For each query, the least score that may be a rival's."""
        floors = self.scores.new_full((int(self.rows[-1]) + 1,), torch.inf)
        return floors.scatter_reduce_(0, self.rows, self.scores - self.errors, "amin")


def filtered_ranks(
    model: Model,
    split: Split,
    device: str = "cpu",
    progress: Callable[[float], None] = lambda done: None,
    eligible: NDArray[np.bool_] | None = None,
) -> NDArray[np.float64]:
    """The ranks of the test triples' tails, then of their heads, leaving out the other answers that `split` knows.

    A tie takes the mean of the ranks that it spans. `eligible` is (slots, words): the other words tie for last.
    """
    asked, answers = split.questions(model.vocabulary)
    order = np.argsort(asked, kind="stable")
    queries, rows = np.unique(asked[order], return_inverse=True)  # triples that share a query share its row of scores
    known, candidates = split.known(model.vocabulary), Candidates(model, queries, device)
    slots, answers, moved = queries % model.vocabulary.slots, answers[order], partial(torch.as_tensor, device=device)
    is_last = ~model.seen[answers] if eligible is None else ~(model.seen[answers] & eligible[slots[rows], answers])
    targets = _targets(candidates, moved(rows), moved(answers), moved(is_last))

    rivals, barred = [], None if eligible is None else moved(~eligible)
    for part in candidates.parts():
        own, own_slots = targets.within(part), moved(slots[part])
        rivals.append(torch.zeros_like(own.scores))
        for block in candidates.blocks(part, own.floors(), left_out=known.to(queries[part])):  # the targets too
            if barred is not None:
                is_barred = barred[:, block.words][own_slots[block.rows]]
                block.scores.masked_fill_(is_barred & (block.scores > UNSEEN), UNSEEN)
            _count_rivals(block, own, candidates.queries[part], candidates.words, into=rivals[-1])
        progress(part.start / len(queries))
    ranks = np.empty(len(asked))
    ranks[order] = 1 + torch.cat(rivals).cpu().numpy()
    return ranks


def _targets(candidates: Candidates, rows: Tensor, words: Tensor, is_last: Tensor) -> Targets:
    scores = torch.linalg.vecdot(candidates.queries.index_select(0, rows), candidates.words.index_select(0, words))
    errors = 2 * (candidates.words.shape[1] + 1) * ROUNDING * candidates.bounds[rows]
    return Targets(rows, words, scores.masked_fill(is_last, UNSEEN), errors.masked_fill(is_last, 0))


def _count_rivals(block: Block, targets: Targets, queries: Tensor, words: Tensor, into: Tensor) -> None:
    """Add for each target how many of the block's words score above it, plus half of those that tie with it."""
    places, width = block.places.index_select(0, targets.rows), block.scores.shape[1]
    bests = block.scores.amax(1).index_select(0, places.clamp(min=0))
    [reached] = ((places >= 0) & (bests >= targets.scores - targets.errors)).nonzero().T
    for target in reached.split(max(1, COMPARED[words.device.type] // width)) if len(reached) else ():
        gaps = block.scores.index_select(0, places[target]).sub_(targets.scores[target, None])
        signs = gaps.sign()
        pair, place = _close_calls(gaps.abs_(), targets.errors[target])
        if len(pair):
            signs[pair, place] = _compare_again(queries, words, targets, target[pair], block.words[place])
        into.index_add_(0, target, (signs.sum(1) + width) / 2)  # 1 for a word above, ½ for a tie and 0 for one below


def _close_calls(distances: Tensor, errors: Tensor) -> tuple[Tensor, Tensor]:
    """The rows and the columns of the `distances` that are less than their row's error."""
    [rows] = (distances.amin(1) < errors).nonzero().T
    among, columns = (distances[rows] < errors[rows, None]).nonzero().T
    return rows[among], columns


def _compare_again(queries: Tensor, words: Tensor, targets: Targets, target: Tensor, rival: Tensor) -> Tensor:
    """The sign of query · (rival - target), in fp64. Words that are the same where the query looks give exactly 0."""
    signs = []
    for own, other in zip(target.split(CLOSE_CALLS), rival.split(CLOSE_CALLS), strict=True):
        difference = words[other].double() - words[targets.words[own]]
        signs.append((difference * queries[targets.rows[own]]).sum(1).sign().float())
    return torch.cat(signs)

"""Filtered ranks among all words.

A matrix product rounds each score in its own way, so it can part two words that tie, or swap two that nearly do. It
therefore decides only where two scores differ by more than its error can. The close calls are compared again.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bengali_kg.embedding.graph import Ids, Split
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.tiles import RUN, TILE, UNSEEN, Tile, score_tiles

CACHED = 200_000  # scores that a CPU compares at a time, few enough to stay in its cache
ROUNDING = 2**-24  # of fp32. A sum of n products errs by at most n · ROUNDING · |query| |word|, in any order


class Cells(NamedTuple):
    """Places in a table of scores, by ascending row."""

    rows: Tensor
    words: Tensor

    @classmethod
    def on(cls, device: str, rows: Ids, words: Ids) -> "Cells":
        return cls(torch.as_tensor(rows, device=device), torch.as_tensor(words, device=device))

    def within(self, part: slice) -> "Cells":
        """Those in some of the rows, which are then counted from 0."""
        first, last = torch.searchsorted(self.rows, self.rows.new_tensor([part.start, part.stop])).tolist()
        return Cells(self.rows[first:last] - part.start, self.words[first:last])


def filtered_ranks(
    model: Model,
    split: Split,
    device: str = "cpu",
    progress: Callable[[float], None] = lambda done: None,
    eligible: NDArray[np.bool_] | None = None,
) -> NDArray[np.float64]:
    """(2n,) ranks of the test triples' tails, then of their heads, leaving out the other answers that `split` knows.

    A tie takes the mean of the ranks that it spans. `eligible` is (slots, words): the other words tie for last.
    """
    asked, answers = model.vocabulary.queries(split.test)
    order = np.argsort(asked, kind="stable")
    queries, rows = np.unique(asked[order], return_inverse=True)  # triples that share a query share its row of scores
    targets = Cells.on(device, rows, answers[order])
    known = Cells.on(device, *split.known(model.vocabulary).to(queries))
    rivals = []
    for tile in score_tiles(model, queries, device):
        if eligible is not None:
            barred = torch.as_tensor(~eligible[queries[tile.part] % model.vocabulary.slots], device=device)
            tile.scores[:, : barred.shape[1]].masked_fill_(barred, UNSEEN)
        rivals.append(_count_rivals(tile, targets.within(tile.part), known.within(tile.part)))
        progress(tile.part.start / len(queries))
    ranks = np.empty(len(asked))
    ranks[order] = 1 + torch.cat(rivals).cpu().numpy()
    return ranks


def _count_rivals(tile: Tile, targets: Cells, known: Cells) -> Tensor:
    """For each target, how many words of its row score above it, plus half of those that tie with it."""
    target_scores = tile.scores[targets]
    tile.scores[known] = -torch.inf  # the targets are among them
    errors = 2 * (tile.words.shape[1] + 1) * ROUNDING * tile.bounds[targets.rows]  # of the gap between two scores
    errors.masked_fill_(target_scores == UNSEEN, 0)  # which was set, and not computed

    # Most targets are near the top, so only the runs of words whose best score reaches a target are looked into.
    runs = tile.scores.view(-1, RUN)
    run_bests = runs.amax(1).view(len(tile.scores), -1)
    reaching = (run_bests[targets.rows] >= (target_scores - errors)[:, None]).nonzero()

    rivals = torch.zeros_like(target_scores)
    for chunk in reaching.split((CACHED if runs.is_cpu else TILE) // RUN):
        target, run = chunk.T
        gaps = runs.index_select(0, targets.rows[target] * run_bests.shape[1] + run).sub_(target_scores[target, None])
        signs = gaps.sign()
        pair, place = _close_calls(gaps.abs_(), errors[target])
        signs[pair, place] = _compare_again(tile, targets, target[pair], run[pair] * RUN + place)
        rivals.index_add_(0, target, (signs.sum(1) + RUN) / 2)  # 1 for a word above, ½ for a tie and 0 for one below
    return rivals


def _close_calls(distances: Tensor, errors: Tensor) -> tuple[Tensor, Tensor]:
    """The rows and the columns of the `distances` that are less than their row's error."""
    [rows] = (distances.amin(1) < errors).nonzero().T
    among, columns = (distances[rows] < errors[rows, None]).nonzero().T
    return rows[among], columns


def _compare_again(tile: Tile, targets: Cells, target: Tensor, rival: Tensor) -> Tensor:
    """The sign of query · (rival - target), in fp64. Words that are the same where the query looks give exactly 0."""
    signs = []
    for own, other in zip(target.split(CACHED // RUN), rival.split(CACHED // RUN), strict=True):
        difference = tile.words[other].double() - tile.words[targets.words[own]]
        signs.append((difference * tile.queries[targets.rows[own]]).sum(1).sign().float())
    return torch.cat(signs)

"""Filtered ranks among all words."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bengali_kg.embedding.graph import Split
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.tiles import TILE, score_tiles

CACHED = 400_000  # scores that a CPU compares at a time, few enough to stay in its cache


def filtered_ranks(
    model: Model, split: Split, device: str = "cpu", progress: Callable[[float], None] = lambda done: None
) -> NDArray[np.float64]:
    """(2n,) ranks of the test triples' tails, then of their heads, leaving out the other answers that `split` knows.

    A tie takes the mean of the ranks that it spans. Test triples that share a query share its row of scores.
    """
    asked, targets = split.vocabulary.queries(split.test)
    order = np.argsort(asked, kind="stable")
    queries, row_of = np.unique(asked[order], return_inverse=True)
    known = split.known()
    balances = []
    for part, scores in score_tiles(model, queries, device):
        first, last = np.searchsorted(row_of, [part.start, part.stop])
        rows, words, known_rows, known_words = (
            torch.as_tensor(ids, device=device)
            for ids in (row_of[first:last] - part.start, targets[order[first:last]], *known.to(queries[part]))
        )
        target_scores = scores[rows, words]
        scores[known_rows, known_words] = -torch.inf
        balances.append(_above_less_below(scores, rows, target_scores))
        progress(part.start / len(queries))

    # rank = 1 + above + tied / 2, and above + tied + below is all words; the filtered ones, the target too, are below.
    ranks = np.empty(len(asked))
    ranks[order] = 1 + (len(model.seen) + torch.cat(balances).cpu().double().numpy()) / 2
    return ranks


def _above_less_below(scores: Tensor, rows: Tensor, targets: Tensor) -> Tensor:
    """For each target, how many scores of its row are above it, less how many are below."""
    size = max(1, (CACHED if scores.is_cpu else TILE) // scores.shape[1])
    parts = zip(rows.split(size), targets[:, None].split(size), strict=True)
    return torch.cat([scores.index_select(0, row).sub_(target).sign_().sum(1) for row, target in parts])

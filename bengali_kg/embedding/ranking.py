"""Filtered ranks among all words."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bengali_kg.embedding.graph import Split
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.tiles import RUN, TILE, score_tiles

CACHED = 100_000  # scores that a CPU compares at a time, few enough to stay in its cache


def filtered_ranks(
    model: Model, split: Split, device: str = "cpu", progress: Callable[[float], None] = lambda done: None
) -> NDArray[np.float64]:
    """(2n,) ranks of the test triples' tails, then of their heads, leaving out the other answers that `split` knows.

    A tie takes the mean of the ranks that it spans. Test triples that share a query share its row of scores.
    """
    asked, targets = model.vocabulary.queries(split.test)
    order = np.argsort(asked, kind="stable")
    queries, row_of = np.unique(asked[order], return_inverse=True)
    known_row, known_word = split.known(model.vocabulary).to(queries)
    tested, known = (
        torch.as_tensor(np.stack(places), device=device)
        for places in ((row_of, targets[order]), (known_row, known_word))
    )
    rivals = []
    for part, scores in score_tiles(model, queries, device):
        (rows, words), (known_rows, known_words) = (
            places[:, slice(*np.searchsorted(row, [part.start, part.stop]))]
            for places, row in ((tested, row_of), (known, known_row))
        )
        target_scores = scores[rows - part.start, words]
        scores[known_rows - part.start, known_words] = -torch.inf  # the targets are among them
        rivals.append(_rivals(scores, rows - part.start, target_scores))
        progress(part.start / len(queries))
    ranks = np.empty(len(asked))
    ranks[order] = 1 + torch.cat(rivals).cpu().numpy()
    return ranks


def _rivals(scores: Tensor, rows: Tensor, targets: Tensor) -> Tensor:
    """For each target, how many scores of its row are above it, plus half of those that equal it.

    Most targets are near the top, so only the runs of words whose best score reaches the target are counted.
    """
    runs = scores.unflatten(1, (-1, RUN))
    target, run = (runs.amax(2)[rows] >= targets[:, None]).nonzero().T
    size = (CACHED if scores.is_cpu else TILE) // RUN
    parts = zip((rows[target] * runs.shape[1] + run).split(size), targets[target, None].split(size), strict=True)
    above_less_below = torch.cat([runs.view(-1, RUN).index_select(0, at).sub_(bar).sign_().sum(1) for at, bar in parts])
    return torch.zeros_like(targets).index_add_(0, target, (above_less_below + RUN) / 2)

"""A cheap first pass that finds where a query's high scores can be, so that the other scores need not be computed.

Vectors are turned to the queries' principal axes, which changes no score. By Cauchy-Schwarz, a score is then at most

    query[:k] · word[:k] + |query[k:]| |word[k:]|

This *ceiling* is itself a product, of k + 1 floats. For a trained model, few ceilings reach a right answer's score.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

ROUNDING = 2**-24  # of fp32. A sum of n products errs by at most n · ROUNDING · |query| |word|, in any order
UNDERFLOW = torch.finfo(torch.float32).tiny
EIGHTHS = (1, 2, 3, 4)  # of the dimensions: the values of k
SAMPLED_RUNS = 4  # on which each query tries them all
RUNS_AT_ONCE, QUERIES_AT_ONCE = 8, 512  # few enough for their ceilings to stay in a processor's cache


class Sieve:
    def __init__(self, words: Tensor, queries: Tensor, run: int) -> None:
        """The words are taken in runs of `run`. Any `queries` will do, but those like the later ones do best."""
        self.run, self.longest, dim = run, lengths(words).max(), words.shape[1]
        directions = torch.nn.functional.normalize(queries)
        self.axes = torch.linalg.eigh((directions.T @ directions).double()).eigenvectors.flip(1).float()
        turned = pad(product(words, self.axes.T), (0, 0, 0, -len(words) % run))
        self.shortened = {k: _shortened(turned, k) for k in sorted({dim * eighths // 8 for eighths in EIGHTHS})}
        self.runs = len(turned) // run
        sampled = sorted({int((place + 0.5) * self.runs / SAMPLED_RUNS) for place in range(SAMPLED_RUNS)})
        self.samples = {k: rows.unflatten(0, (-1, run))[sampled].flatten(0, 1) for k, rows in self.shortened.items()}

    def may_reach(self, queries: Tensor, floors: Tensor) -> Tensor:
        """(runs, queries): false only where no word of the run scores as much as the query's floor."""
        # Turning a vector errs by dim · ROUNDING of its length in each of its dim floats, and the rest by less.
        error = ROUNDING * lengths(queries) * self.longest + UNDERFLOW
        floors = floors - 4 * (queries.shape[1] + 1) ** 1.5 * error
        turned = product(queries, self.axes.T)
        asked = {k: _shortened(turned, k) for k in self.shortened}
        # In shares of a full product: the first pass and the runs that it leaves, or else no first pass.
        costs = [
            (k + 1) / queries.shape[1] + (self._ceilings(asked[k], sample) >= floors[:, None]).float().mean(1)
            for k, sample in self.samples.items()
        ]
        cheapest = torch.stack([*costs, torch.ones_like(floors)]).argmin(0)
        found = queries.new_ones(self.runs, len(queries), dtype=torch.bool)
        for choice, (k, words) in enumerate(self.shortened.items()):
            [chosen] = (cheapest == choice).nonzero().T
            found[:, chosen] = floors[chosen] <= self._ceilings(asked[k][chosen], words).T
        return found

    def _ceilings(self, queries: Tensor, words: Tensor) -> Tensor:
        """(queries, runs): the highest of each run."""
        ceilings = queries.new_empty(len(queries), len(words) // self.run)
        for asked, rows in zip(queries.split(QUERIES_AT_ONCE), ceilings.split(QUERIES_AT_ONCE), strict=True):
            for part, out in zip(words.split(RUNS_AT_ONCE * self.run), rows.split(RUNS_AT_ONCE, 1), strict=True):
                out.copy_(product(asked, part).unflatten(1, (out.shape[1], self.run)).amax(2))
        return ceilings


def product(queries: Tensor, words: Tensor) -> Tensor:
    """queries @ words.T. numpy's BLAS uses AVX-512 wherever there is any, and torch's only on Intel."""
    return torch.from_numpy(np.matmul(queries.numpy(), words.numpy().T)) if queries.is_cpu else queries @ words.T


def lengths(rows: Tensor) -> Tensor:
    """In fp32, the squares of small numbers would vanish."""
    return torch.linalg.vector_norm(rows, dim=1, dtype=torch.float64).float()


def _shortened(turned: Tensor, k: int) -> Tensor:
    lost = (turned.shape[1] * UNDERFLOW) ** 0.5  # the most that vanished squares can take from a length
    return torch.column_stack([turned[:, :k], turned[:, k:].norm(dim=1) + lost])

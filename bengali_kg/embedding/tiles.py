"""Scoring every word for many queries, in bounded memory."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from bengali_kg.embedding.graph import Ids
from bengali_kg.embedding.model import Model

TILE = 24_000_000  # scores held at a time
CARD_TILE = 100_000_000  # and on a card, where a tile's launches and waits cost more than its arithmetic: 400 MB
RUN = 256  # rows are padded to a multiple of this, so that they can be searched in runs of so many words
BLOCK = 2048  # words in one of torch's products on a CPU, which is up to twice as fast as one with all of them
UNSEEN = torch.finfo(torch.bfloat16).min  # the score of a word that training never met: last, but above -inf


class Tile(NamedTuple):
    part: slice  # of all the queries
    queries: Tensor  # (queries, dim)
    words: Tensor  # (padded words, dim)
    scores: Tensor  # (queries, padded words)
    bounds: Tensor  # (queries,): |query| times the greatest |word|, which no score of the row exceeds


def score_tiles(model: Model, queries: Ids, device: str, dtype: torch.dtype = torch.float32) -> Iterator[Tile]:
    """The scores of all `queries`. Each tile overwrites those of the one before."""
    word_count = len(model.seen)
    width = RUN * math.ceil(word_count / RUN)
    height = max(1, (TILE if device == "cpu" else CARD_TILE) // width)
    words = torch.as_tensor(np.pad(model.word_vectors, ((0, width - word_count), (0, 0))), device=device)
    unseen = torch.as_tensor(np.flatnonzero(~model.seen), device=device)
    longest = words.norm(dim=1).max()
    multiply = _multiplier(words.to(dtype))
    buffer = words.new_empty(min(height, len(queries)), width, dtype=dtype)
    for start in range(0, len(queries), height):
        part = slice(start, start + height)
        asked = model.query_vectors(queries[part], device)
        bounds = asked.norm(dim=1) * longest
        if not bounds.isfinite().all():
            raise FloatingPointError(f"The scores of {model.name} are not finite, so they can't be ranked.")
        scores = buffer[: len(asked)]
        multiply(asked.to(dtype), scores)
        scores[:, word_count:] = -torch.inf
        yield Tile(part, asked, words, scores.index_fill_(1, unseen, UNSEEN), bounds)


def _multiplier(vectors: Tensor) -> Callable[[Tensor, Tensor], object]:
    """A function that writes `asked @ vectors.T` to `out`."""
    plain_cpu = vectors.is_cpu and vectors.dtype == torch.float32
    # numpy's BLAS uses AVX-512 wherever there is any, and torch's only on Intel.
    if plain_cpu and torch.backends.cpu.get_cpu_capability() == "AVX512":
        columns = vectors.T.contiguous().numpy()
        return lambda asked, out: np.matmul(asked.numpy(), columns, out=out.numpy())
    width = BLOCK if plain_cpu else len(vectors)
    return lambda asked, out: [
        torch.mm(asked, part.T, out=block)
        for part, block in zip(vectors.split(width), out.split(width, 1), strict=True)
    ]

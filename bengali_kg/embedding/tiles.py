"""Scoring every word for many queries, in bounded memory."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

from bengali_kg.embedding.graph import Ids
from bengali_kg.embedding.model import Model

TILE = 24_000_000  # scores held at a time
# Rows are padded to a multiple of this. BLAS rounds a ragged end in another way, which would part words that tie.
RUN = 256
BLOCK = 2048  # words in one of torch's products on a CPU, which is up to twice as fast as one with all of them
UNSEEN = torch.finfo(torch.bfloat16).min  # the score of a word that training never met: last, but above -inf


def score_tiles(
    model: Model, queries: Ids, device: str, dtype: torch.dtype = torch.float32
) -> Iterator[tuple[slice, Tensor]]:
    """Slices of `queries` with their (queries, padded words) scores. Each tile overwrites the one before."""
    words, width = len(model.seen), RUN * math.ceil(len(model.seen) / RUN)
    vectors = torch.as_tensor(np.pad(model.word_vectors, ((0, width - words), (0, 0))), device=device)
    unseen = torch.as_tensor(np.flatnonzero(~model.seen), device=device)
    height, longest = max(1, TILE // width), vectors.norm(dim=1).max()
    multiply, tile = _multiplier(vectors.to(dtype)), vectors.new_empty(min(height, len(queries)), width, dtype=dtype)
    for start in range(0, len(queries), height):
        part = slice(start, start + height)
        asked = model.query_vectors(queries[part], device)
        # No score exceeds this product, so it stands in for a pass over all of them.
        if not (asked.norm(dim=1).max() * longest).isfinite():
            raise FloatingPointError(f"The scores of {model.name} are not finite, so they can't be ranked.")
        scores = tile[: len(asked)]
        multiply(asked.to(dtype), scores)
        scores[:, words:] = -torch.inf
        yield part, scores.index_fill_(1, unseen, UNSEEN)


def _multiplier(vectors: Tensor) -> Callable[[Tensor, Tensor], object]:
    """A function that writes `asked @ vectors.T` to `out`."""
    plain_cpu = vectors.is_cpu and vectors.dtype == torch.float32
    # numpy's BLAS uses AVX-512 wherever there is any, and torch's only on Intel. But its AVX2 kernel parts ties.
    if plain_cpu and torch.backends.cpu.get_cpu_capability() == "AVX512":
        columns = vectors.T.contiguous().numpy()
        return lambda asked, out: np.matmul(asked.numpy(), columns, out=out.numpy())
    width = BLOCK if plain_cpu else len(vectors)
    return lambda asked, out: [
        torch.mm(asked, part.T, out=block)
        for part, block in zip(vectors.split(width), out.split(width, 1), strict=True)
    ]

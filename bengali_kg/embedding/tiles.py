"""Scoring every word for many queries, in bounded memory."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from bengali_kg.embedding.graph import Ids
from bengali_kg.embedding.model import Model

TILE = 24_000_000  # scores held at a time
BLOCK = 2048  # words in one product on a CPU, which is up to twice as fast as one product with all of them
RUN = 256  # a tile's rows are padded with -inf to a multiple of this
UNSEEN = torch.finfo(torch.float32).min  # the score of a word that training never met: last, but above -inf


def score_tiles(model: Model, queries: Ids, device: str) -> Iterator[tuple[slice, Tensor]]:
    """Slices of `queries` with their (queries, padded words) scores. Each tile overwrites the one before."""
    vectors = torch.as_tensor(model.word_vectors, device=device)
    unseen = torch.as_tensor(np.flatnonzero(~model.seen), device=device)
    height, width = max(1, TILE // len(vectors)), BLOCK if vectors.is_cpu else len(vectors)
    tile = vectors.new_full((min(height, len(queries)), RUN * math.ceil(len(vectors) / RUN)), -torch.inf)
    longest = vectors.norm(dim=1).max()
    for start in range(0, len(queries), height):
        part = slice(start, start + height)
        asked = model.query_vectors(queries[part], device)
        # No score exceeds this product, so it stands in for a pass over all of them.
        if not (asked.norm(dim=1).max() * longest).isfinite():
            raise FloatingPointError(f"The scores of {model.name} are not finite, so they can't be ranked.")
        scores = tile[: len(asked)]
        for words, block in zip(vectors.split(width), scores[:, : len(vectors)].split(width, dim=1), strict=True):
            torch.mm(asked, words.T, out=block)
        yield part, scores.index_fill_(1, unseen, UNSEEN)

"""The queries that a ranker learns from and is measured on: with a hidden link, and with none."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Profiles
from bengali_kg.enrichment.links.rules import pos_pairs

CHUNK = 300  # queries whose features are held at a time


class Queries(NamedTuple):
    heads: Ids
    weights: NDArray[np.float64]  # how many heads each stands for

    def chunks(self) -> Iterator[Queries]:
        return map(Queries, chunked(self.heads), chunked(self.weights), strict=True)


def chunked(values: np.ndarray) -> list[np.ndarray]:
    return [values[start : start + CHUNK] for start in range(0, len(values), CHUNK)]


def possible_heads(profiles: Profiles, network: Network, relation: str) -> NDArray[np.bool_]:
    return pos_pairs(profiles, network, relation).sum(axis=1)[profiles.pos] > 0


def draw_queries(
    profiles: Profiles, network: Network, relation: str, hidden: csr_array, most: int, spare: int, seed: int
) -> Queries:
    """Up to `most` heads with a hidden link, and `spare` of the others both with and without a known one.

    Most heads miss nothing, so they are sampled, and the weights make up for that.
    """
    random = np.random.default_rng(seed)
    missing, linked = np.diff(hidden.indptr) > 0, np.diff(network[relation].indptr) > 0
    complete = possible_heads(profiles, network, relation) & ~missing
    heads, weights = [], []
    for group, size in [(missing, most), (complete & linked, spare), (complete & ~linked, spare)]:
        heads.append(drawn := random.permutation(np.flatnonzero(group))[:size])
        weights.append(np.full(len(drawn), group.sum() / max(1, len(drawn))))
    return Queries(np.concatenate(heads), np.concatenate(weights))

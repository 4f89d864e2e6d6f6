"""For a query (head, relation, ?): a shortlist of tails, and what speaks for each."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.signals import Signals
from bengali_kg.enrichment.sparse import (
    largest,
    matrix,
    row_ids,
    row_sizes,
    share_values,
    shares,
    values_at,
    with_values,
)
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

LONGEST, SHORTEST = 80, 40  # tails on a shortlist
SYNSETS_A_TAIL = 16  # so that a small wordnet gets a shorter one
POPULAR = 15  # of the shortlist, kept for the relation's commonest tails
POPULAR_BONUS, FORCED_BONUS = 100, 1000  # each is more than all that comes before it can add up to
WEAK_SIGNAL = 0.05  # added to a signal's sum, so that one with little in it has little say
LEAST_CHANCE = 0.02  # so that no kind of tail is ruled out
EVERY_POS = range(len(PARTS_OF_SPEECH))


class Shortlists(NamedTuple):
    tails: Ids  # (queries, tails) rows of the profiles; -1 where a list is not full
    features: NDArray[np.float16]  # (queries, tails, features)


class Features:
    """The features of one relation in one network."""

    def __init__(self, profiles: Profiles, network: Network, relation: str) -> None:
        self.profiles, self.network, self.link = profiles, network, network[relation]
        self.signals = Signals(profiles, network, relation)
        self.out_degree, self.in_degree = self.link.sum(axis=1), self.link.sum(axis=0)
        self.length = int(np.clip(len(profiles) // SYNSETS_A_TAIL, SHORTEST, LONGEST))

        # These have a row for each part of speech of a head. A row for each query would outweigh all the signals.
        synsets_by_pos = matrix(profiles.pos, np.arange(len(profiles)), (len(EVERY_POS), len(profiles)))
        popularity = shares(synsets_by_pos @ self.link)
        self.popularity = popularity.toarray()
        self.popular = largest(popularity, POPULAR).sign()
        self.pos_shares = np.stack([popularity @ (profiles.pos == pos) for pos in EVERY_POS], axis=1)

    def shortlists(self, heads: Heads, forced: csr_array | None = None) -> Shortlists:
        """The likeliest tails and any that are `forced`, leaving out each head itself and its known tails."""
        signals = self.signals.of(heads).values()
        tails = self._choose(heads, self._promise(heads, signals), forced)
        strengths = [values_at(signal, tails) for signal in signals]
        strengths.append(self.popularity[heads.pos[:, None], tails])
        columns = [*map(np.sqrt, strengths), *self._sizes(heads, tails), *self._parts_of_speech(heads, tails)]
        by_feature = np.stack(np.broadcast_arrays(*columns), dtype=np.float32)
        features = by_feature.transpose(1, 2, 0).astype(np.float16, order="C")
        features[tails < 0] = 0
        return Shortlists(tails, features)

    def _promise(self, heads: Heads, signals: Iterable[csr_array]) -> csr_array:
        """(queries, synsets): each signal shares out one vote, which counts by how usual such a tail is."""
        votes = [(row_ids(signal), signal.indices, share_values(signal, WEAK_SIGNAL)) for signal in signals]
        queries, tails, weights = map(np.concatenate, zip(*votes, strict=True))
        total = matrix(queries, tails, heads.itself.shape, weights)

        # A tail that no head has yet is unlikely in a relation with few tails, and likely in one with many.
        repeats = 1 - np.count_nonzero(self.in_degree == 1) / max(1, self.link.nnz)
        by_use = np.where(self.in_degree > 0, repeats + LEAST_CHANCE, np.sqrt(1 - repeats) + LEAST_CHANCE)
        by_pos = LEAST_CHANCE + self.pos_shares[heads.pos[row_ids(total)], self.profiles.pos[total.indices]]
        return with_values(total, total.data * by_use[total.indices] * by_pos)

    def _choose(self, heads: Heads, promise: csr_array, forced: csr_array | None) -> Ids:
        promise = promise + self.popular[heads.pos] * POPULAR_BONUS
        if forced is not None:
            promise = promise + forced * FORCED_BONUS
        left_out = (heads.itself + heads.itself @ self.link).sign()
        chosen = largest(promise - promise.multiply(left_out), self.length)

        queries = row_ids(chosen)
        places = np.arange(chosen.nnz) - chosen.indptr[queries]
        tails = np.full((chosen.shape[0], self.length), -1)
        tails[queries, places] = chosen.indices
        return tails

    def _sizes(self, heads: Heads, tails: Ids) -> list[np.ndarray]:
        """How much the graph has at each end, and the text at the tail. Each is broadcastable to `tails`."""
        network, text = self.network, self.profiles.rows
        kin = (network.parents, network.children, network.ancestors, network.adjacent)
        in_graph = [self.out_degree, self.in_degree, *map(row_sizes, kin)]
        in_text = [row_sizes(text["same_word"]), row_sizes(text["words"])]
        of_tails = [np.log1p(size)[tails] for size in in_graph + in_text]
        of_heads = [np.log1p(heads.itself @ size)[:, None] for size in in_graph]
        return of_tails + of_heads

    def _parts_of_speech(self, heads: Heads, tails: Ids) -> list[np.ndarray]:
        of_head, of_tail = heads.pos[:, None], self.profiles.pos[tails]
        return [of_head == of_tail, *(of_tail == pos for pos in EVERY_POS), *(of_head == pos for pos in EVERY_POS)]

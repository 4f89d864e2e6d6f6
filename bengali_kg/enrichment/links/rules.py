"""Which links may be proposed."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.network import Network, reach
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.sparse import values_at
from bengali_kg.wordnet.relations import HYPERNYMY, USUAL
from bengali_kg.wordnet.relations import relation as meaning_of
from bengali_kg.wordnet.release import PARTS_OF_SPEECH


def pos_pairs(profiles: Profiles, network: Network, relation: str) -> NDArray[np.bool_]:
    """(head's part of speech, tail's): whether the relation allows the pair, and this wordnet uses it."""
    allowed = np.array(
        [[(a, b) in meaning_of(relation).parts_of_speech for b in PARTS_OF_SPEECH] for a in PARTS_OF_SPEECH]
    )
    counts = np.zeros(allowed.shape)
    np.add.at(counts, tuple(profiles.pos[end] for end in network[relation].nonzero()), 1)
    return allowed if relation == HYPERNYMY else allowed & (counts > USUAL * counts.sum())


class Rules:
    """No self-link or known link, nothing that is implied or closes a cycle, and no wrong part of speech."""

    def __init__(self, profiles: Profiles, network: Network, relation: str) -> None:
        self.profiles, self.network, self.link = profiles, network, network[relation]
        self.pairs = pos_pairs(profiles, network, relation)
        chains = network.ancestors if relation == HYPERNYMY else None
        if chains is None and meaning_of(relation).transitive:
            chains = reach(self.link)
        self.taken = network.adjacent if chains is None else network.adjacent + chains + chains.T

    def barred(self, heads: Heads) -> csr_array:
        inherited = heads.itself @ self.network.ancestors @ self.link
        return heads.itself + heads.itself @ self.taken + inherited

    def allow(self, heads: Heads, tails: Ids) -> NDArray[np.bool_]:
        """Which of the (queries, tails) may be proposed. -1 is no tail."""
        fitting = self.pairs[heads.pos[:, None], self.profiles.pos[tails]]
        return (tails >= 0) & fitting & (values_at(self.barred(heads), tails) == 0)

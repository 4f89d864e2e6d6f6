"""For a query (head, relation, ?): a shortlist of tails, and what speaks for each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.nodes import Nodes
from bengali_kg.enrichment.links.pieces import BAGS, NODES, Name
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.signals import Signals
from bengali_kg.enrichment.sparse import (
    Floats,
    dots_at,
    largest,
    matrix,
    nearest,
    ranked_columns,
    row_ids,
    row_sizes,
    shares,
    unit_rows,
    values_at,
    with_values,
)
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

LONGEST, SHORTEST = 300, 40  # tails on a shortlist
SYNSETS_A_TAIL = 16  # so that a small wordnet gets a shorter one
POPULAR = 200  # of the relation's commonest tails, which get a vote too
COMMON_SHARE, COMMON_COUNT = 0.02, 50  # of the heads
WEAK_SIGNAL = 0.05  # added to a signal's sum, so that one with little in it has little say
LEAST_CHANCE = 0.02  # so that no kind of tail is ruled out
GLOSS, GLOSS_PIECES = Name("own", "gloss"), 100  # of the glosses around a tail, the weightiest pieces count
EVERY_POS = range(len(PARTS_OF_SPEECH))


class Shortlists(NamedTuple):
    tails: Ids  # (queries, tails) rows of the profiles, the most promising first; -1 where a list is not full
    features: Floats  # (queries, tails, features)
    names: list[str]  # of the features


class Features:
    """The features of one relation in one network."""

    def __init__(self, profiles: Profiles, network: Network, relation: str) -> None:
        self.profiles, self.network, self.link = profiles, network, network[relation]
        self.back, self.nodes = self.link.T.tocsr(), Nodes(profiles, self.link)
        self.signals = Signals(profiles, network, relation, self.nodes)
        self.out_degree, self.in_degree = self.link.sum(axis=1), self.link.sum(axis=0)
        self.length = int(np.clip(len(profiles) // SYNSETS_A_TAIL, SHORTEST, LONGEST))

        # These have a row for each part of speech of a head. A row for each query would outweigh all the signals.
        synsets_by_pos = matrix(profiles.pos, np.arange(len(profiles)), (len(EVERY_POS), len(profiles)))
        popularity = shares(synsets_by_pos @ self.link)
        self.popularity, self.popular = popularity.toarray(), largest(popularity, POPULAR)
        self.pos_shares = np.stack([popularity @ (profiles.pos == pos) for pos in EVERY_POS], axis=1)

        # A tail that no head has yet is unlikely in a relation with few tails, and likely in one with many.
        repeats = 1 - np.count_nonzero(self.in_degree == 1) / max(1, self.link.nnz)
        self.by_use = np.where(self.in_degree > 0, repeats, np.sqrt(1 - repeats)) + LEAST_CHANCE
        kin = {"parents": network.parents, "children": network.children, "ancestors": network.ancestors}
        sizes = {name: row_sizes(rows) for name, rows in (kin | {"neighbours": network.adjacent}).items()}
        sizes |= {"tails": self.out_degree, "heads": self.in_degree, "descendants": network.descendant_counts}
        self.in_graph = {name: np.log1p(size, dtype=np.float32) for name, size in sizes.items()}
        self.glosses = {"": profiles.rows[GLOSS]} if GLOSS in profiles.rows else {}
        for name, step in {" heads": self.back, " parents": network.parents}.items() if self.glosses else ():
            self.glosses[name] = unit_rows(nearest(step, profiles.rows[GLOSS], GLOSS_PIECES, 0))
        self.meanings = {"": profiles.vectors} if profiles.vectors.size else {}
        if self.meanings:
            self.meanings |= {" heads": shares(self.back) @ profiles.vectors}
            self.meanings |= {" parents": shares(network.parents) @ profiles.vectors}

    def shortlists(self, heads: Heads, thin: Callable[[Ids], Ids] = lambda tails: tails) -> Shortlists:
        """The likeliest tails, leaving out each head itself and its known tails. `thin` may drop some."""
        signals = self.signals.of(heads)
        stacked = vstack([*signals.values(), self.popular[heads.pos]], format="csr")
        promise = self._promise(heads, stacked)
        tails = thin(ranked_columns(promise, self.length))
        others = self._pairs(heads, tails) | self._sizes(heads, tails) | self._parts_of_speech(heads, tails)
        others["promise"] = np.log(values_at(promise, tails) + 1e-3)
        features = np.zeros((*tails.shape, len(signals) + len(others)), np.float32)
        features[..., len(signals) :] = np.stack(np.broadcast_arrays(*others.values()), axis=-1, dtype=np.float32)

        places = np.zeros((len(tails), len(self.profiles) + 1), np.int16)
        places[np.arange(len(tails))[:, None], tails] = np.arange(1, tails.shape[1] + 1)
        end = stacked.indptr[len(signals) * len(tails)]
        signal, query = np.divmod(row_ids(stacked)[:end], len(tails))
        place = places[query, stacked.indices[:end]]
        found = np.flatnonzero(place)
        features[query[found], place[found] - 1, signal[found]] = np.sqrt(stacked.data[found])
        features[tails < 0] = 0
        return Shortlists(tails, features, [*signals, *others])

    def is_common(self, heads: Heads, tails: Ids) -> NDArray[np.bool_]:
        """Which of the (queries, tails) are among the few that a large share of such heads have."""
        return (self.popularity[heads.pos[:, None], tails] > COMMON_SHARE) & (self.in_degree[tails] > COMMON_COUNT)

    def _promise(self, heads: Heads, stacked: csr_array) -> csr_array:
        """Each signal shares out one vote, which counts by how usual such a tail is."""
        count, rows = len(heads.pos), np.arange(stacked.shape[0])
        stacked = with_values(stacked, stacked.data * self.by_use[stacked.indices])
        votes = matrix(rows % count, rows, (count, len(rows)), 1 / (stacked.sum(axis=1) + WEAK_SIGNAL)) @ stacked
        left_out = (heads.itself + heads.itself @ self.link).sign()
        votes = votes - votes.multiply(left_out)
        queries, tails = row_ids(votes), votes.indices
        fit = self.nodes.fit(heads, queries, tails)
        by_node = np.where(fit > 0, np.sqrt(fit) + LEAST_CHANCE, 0.3)
        by_pos = LEAST_CHANCE + self.pos_shares[heads.pos[queries], self.profiles.pos[tails]]
        return with_values(votes, votes.data * by_pos * by_node)

    def _pairs(self, heads: Heads, tails: Ids) -> dict[str, np.ndarray]:
        queries = np.arange(len(tails))[:, None]
        found = {"popularity": np.sqrt(self.popularity[heads.pos[:, None], tails])}
        if NODES in heads.profile:
            found["ontology shared"] = self.nodes.shared(heads, queries, tails)
            found["ontology fit"] = np.sqrt(self.nodes.fit(heads, queries, tails))
        for name, rows in self.glosses.items():
            found[f"own gloss cosine{name}"] = np.sqrt(dots_at(heads.profile[GLOSS], rows, tails))
        for name, vectors in self.meanings.items():
            found[f"encoder cosine{name}"] = np.stack(
                [vectors[row] @ own for row, own in zip(tails, heads.vectors, strict=True)]
            )
        return found

    def _sizes(self, heads: Heads, tails: Ids) -> dict[str, np.ndarray]:
        """How much the graph and the text have at each end. Each is broadcastable to `tails`."""
        rows, words = self.profiles.rows, [name for name in BAGS if name.kind in ("tokens", "gloss", "nodes")]
        of_tails = self.in_graph | {
            "senses": np.log1p(row_sizes(self.profiles.by_kind["same_word"])),
            **{" ".join(name): np.log1p(row_sizes(rows[name])) for name in words if name in rows},
        }
        of_heads = {name: heads.in_graph @ size for name, size in self.in_graph.items()}
        of_heads |= {" ".join(name): np.log1p(row_sizes(heads.profile[name])) for name in words if name in rows}
        of_heads |= {"itself": row_sizes(heads.in_graph)}
        found = {f"tail's {name}": size[tails] for name, size in of_tails.items()}
        return found | {f"head's {name}": size[:, None] for name, size in of_heads.items()}

    def _parts_of_speech(self, heads: Heads, tails: Ids) -> dict[str, np.ndarray]:
        ends = {"head": heads.pos[:, None], "tail": self.profiles.pos[tails]}
        found = {
            f"{end} is {name}": own == pos for end, own in ends.items() for pos, name in enumerate(PARTS_OF_SPEECH)
        }
        return found | {"same pos": ends["head"] == ends["tail"]}

"""The wordnet's links as sparse matrices over the rows of the profiles."""

from array import array
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.profiles import Profiles
from bengali_kg.enrichment.sparse import matrix, row_sizes, shares, values_of
from bengali_kg.wordnet.links import links
from bengali_kg.wordnet.relations import HYPERNYMY


class Network:
    """Links, each direction under its own name, as (head row, index in `relations`, tail row)."""

    def __init__(self, size: int, relations: list[str], triples: Ids) -> None:
        self.size, self.relations, self.triples = size, relations, triples
        self._by_relation: dict[str, csr_array] = {}

    @classmethod
    def of(cls, profiles: Profiles, edges: pa.Table) -> Network:
        known = links(edges)
        relations = sorted(known["relation"].unique().to_pylist())
        heads, tails = (profiles.index(known[end].to_numpy()) for end in ("head_id", "tail_id"))
        kinds = pc.index_in(known["relation"], pa.array(relations, pa.string())).to_numpy()
        return cls(len(profiles), relations, np.stack([heads, kinds, tails], axis=1))

    def __getitem__(self, relation: str) -> csr_array:
        """(heads, tails)"""
        if relation not in self._by_relation:
            index = self.relations.index(relation) if relation in self.relations else -1
            self._by_relation[relation] = self._matrix(self.triples[self.triples[:, 1] == index])
        return self._by_relation[relation]

    def subset(self, keep: np.ndarray) -> Network:
        return Network(self.size, self.relations, self.triples[keep])

    def without_parents(self, heads: Ids) -> Network:
        """Without any link between those heads and their parents."""
        is_head, (first, _, second) = np.isin(np.arange(self.size), heads), self.triples.T
        up, down = (
            is_head[low] & (values_of(self.parents, low, high) > 0) for low, high in [(first, second), (second, first)]
        )
        return self.subset(~up & ~down)

    @cached_property
    def adjacent(self) -> csr_array:
        """1 where two synsets are linked in any way."""
        either = self._matrix(self.triples)
        return (either + either.T).sign()

    @cached_property
    def step(self) -> csr_array:
        """One step of a random walk."""
        return shares(self.adjacent)

    @cached_property
    def parents(self) -> csr_array:
        return self[HYPERNYMY]

    @cached_property
    def children(self) -> csr_array:
        return self.parents.T.tocsr()

    @cached_property
    def fertile_children(self) -> csr_array:
        """Each synset's children, by their share of its grandchildren."""
        return shares(self.children.multiply(row_sizes(self.children)).tocsr(), prior=1)

    @cached_property
    def classes(self) -> csr_array:
        """Each synset's parents and, at half the weight, its grandparents."""
        return self.parents + self.parents @ self.parents / 2

    @cached_property
    def descendants(self) -> csr_array:
        return self.ancestors.T.tocsr()

    @cached_property
    def descendant_counts(self) -> Ids:
        return row_sizes(self.descendants)

    @cached_property
    def ancestors(self) -> csr_array:
        return reach(self.parents)

    def _matrix(self, triples: Ids) -> csr_array:
        return matrix(triples[:, 0], triples[:, 2], (self.size, self.size))


def reach(edges: csr_array) -> csr_array:
    """1 wherever one or more `edges` lead. Each search costs as much as it finds."""
    tails_of, reached, starts = edges.tolil().rows.tolist(), array("i"), [0]
    for tails in tails_of:
        found, pending = set(), list(tails)
        while pending:
            if (tail := pending.pop()) not in found:
                found.add(tail)
                pending += tails_of[tail]
        reached.extend(sorted(found))
        starts.append(len(reached))
    return csr_array((np.ones(len(reached), np.float32), reached, array("i", starts)), shape=edges.shape)

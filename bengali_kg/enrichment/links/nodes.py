"""How the ontology's nodes go together under one relation."""

import numpy as np
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.pieces import NODES
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.sparse import Floats, row_ids, shares

MOST = 3  # nodes of a synset that count
WEAK = 2  # links that each node is taken to have besides, to tails in general


class Nodes:
    def __init__(self, profiles: Profiles, link: csr_array) -> None:
        of_synsets = profiles.rows.get(NODES, csr_array((len(profiles), 0), dtype=np.float32))
        self.count, self.of_tails = of_synsets.shape[1], _listed(of_synsets)
        pairs = (shares(of_synsets.sign()).T @ link @ shares(of_synsets.sign())).toarray()
        usual = (pairs.sum(axis=0) + 0.1) / (pairs.sum() + 0.1 * self.count)
        # (head's node, tail's): the share of such heads' links. The last of each stands for no node.
        self.leads_to = np.pad((pairs + WEAK * usual) / (pairs.sum(axis=1, keepdims=True) + WEAK), (0, 1))
        self.leads_to = self.leads_to.astype(np.float32)

    def shared(self, heads: Heads, queries: Ids, tails: Ids) -> Floats:
        """1 where the two ends of a pair have a node in common."""
        return self._best(np.pad(np.eye(self.count, dtype=np.float32), (0, 1)), heads, queries, tails)

    def fit(self, heads: Heads, queries: Ids, tails: Ids) -> Floats:
        """How often the head's node leads to the tail's. It is 0 where either has none."""
        return self._best(self.leads_to, heads, queries, tails)

    def among(self, nodes: Ids, synsets: Ids) -> Ids:
        """Those of `synsets` that have one of `nodes`."""
        return synsets[np.isin(self.of_tails[:, synsets], nodes).any(axis=0)]

    def _best(self, table: Floats, heads: Heads, queries: Ids, tails: Ids) -> Floats:
        if not self.count:
            return np.zeros(np.broadcast(queries, tails).shape, np.float32)
        by_node = table[_listed(heads.profile[NODES])].max(axis=0)  # (queries, nodes)
        return np.max([by_node[queries, nodes[tails]] for nodes in self.of_tails], axis=0)


def _listed(rows: csr_array) -> Ids:
    """(MOST, rows): their columns, or -1."""
    owners = row_ids(rows)
    places = np.arange(rows.nnz) - rows.indptr[owners]
    listed = np.full((MOST, rows.shape[0]), -1)
    listed[places[places < MOST], owners[places < MOST]] = rows.indices[places < MOST]
    return listed

"""Stated hypernyms that the ranker would not have chosen. Each is hidden in turn, and its synset placed anew."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from bengali_kg.base.relational import table_of
from bengali_kg.embedding.graph import Ids
from bengali_kg.embedding.tasks import Progress
from bengali_kg.enrichment.links.evidence import Evidence, Names
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.queries import chunked
from bengali_kg.enrichment.links.ranker import Proposer, Ranker
from bengali_kg.enrichment.sparse import matrix, row_sizes, values_at, values_of
from bengali_kg.enrichment.threads import side_by_side
from bengali_kg.wordnet.relations import HYPERNYMY

PARTS = 8
MOST = 40_000  # heads. Of a larger wordnet, those whose parent has the most children are asked
NEARER = 0.6  # the belief that a descendant of the stated parent needs
ELSEWHERE = 0.5  # that which an unrelated synset needs, where the stated parent is not even on the shortlist
UNUSUAL = 0.01  # the most often that the head's node may lead to that of a doubtful parent
BRANCH = 0.15  # of all synsets


class Move(NamedTuple):
    head_id: int
    relation: str
    tail_id: int
    new_tail_id: int
    kind: str
    confidence: float
    evidence: str


def suggest_moves(
    ranker: Ranker, profiles: Profiles, names: Names, edges: pa.Table, progress: Progress = lambda done: None
) -> pa.Table:
    whole = Network.of(profiles, edges)
    heads = np.flatnonzero(row_sizes(whole.parents) == 1)
    heads = heads[np.argsort(-row_sizes(whole.children)[whole.parents[heads].indices], kind="stable")[:MOST]]

    def moves_of(own: Ids) -> list[Move]:
        proposer = Proposer(ranker, profiles, whole.without_parents(own), HYPERNYMY)
        return [move for rows in chunked(own) for move in _moves(proposer, whole, rows, names)]

    parts = [own for part in range(PARTS) if len(own := heads[heads % PARTS == part])]
    found = chain(*side_by_side(moves_of, parts, progress))
    return table_of(sorted(found, key=lambda move: (-move.confidence, move.head_id)), *Move._fields)


def _moves(proposer: Proposer, whole: Network, rows: Ids, names: Names) -> Iterator[Move]:
    profiles, stated = proposer.features.profiles, whole.parents[rows].indices
    ranked = proposer.rank(heads := Heads.of(profiles, rows))
    ranked = ranked._replace(allowed=ranked.allowed & (values_at(whole.descendants[rows], ranked.tails) == 0))
    tails, beliefs = ranked.best()
    best, belief = tails[:, 0], beliefs[:, 0]
    is_listed = (ranked.tails == stated[:, None]).any(axis=1)

    is_nearer = (values_of(whole.ancestors, best, stated) > 0) & (belief >= NEARER)
    is_nearer &= ~proposer.features.is_common(heads, best[:, None])[:, 0]
    is_doubtful = (belief >= ELSEWHERE) & ~is_listed & ~_are_kin(whole, stated, best)
    is_doubtful &= proposer.features.nodes.fit(heads, np.arange(len(rows)), stated) < UNUSUAL
    evidence = Evidence(proposer, heads, ranked, names)
    for query in np.flatnonzero((best >= 0) & (is_nearer | is_doubtful)).tolist():
        head_id, tail_id, new_tail_id = profiles.ids[[rows[query], stated[query], best[query]]].tolist()
        kind, why = "nearer" if is_nearer[query] else "doubtful", evidence(query, names.text(rows[query]), best[query])
        yield Move(head_id, HYPERNYMY, tail_id, new_tail_id, kind, float(belief[query]), why)


def _are_kin(network: Network, some: Ids, others: Ids) -> np.ndarray:
    """Whether each two are in one branch of the hierarchy, short of the largest."""
    ours, theirs = (
        network.ancestors[rows] + matrix(np.arange(len(rows)), rows % network.size, (len(rows), network.size))
        for rows in (some, others)
    )
    return ours.multiply(theirs) @ (network.descendant_counts < BRANCH * network.size) > 0

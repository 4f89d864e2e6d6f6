"""The links that the whole wordnet most likely lacks."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from bengali_kg.base.relational import table_of
from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.evidence import Evidence, Names
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.queries import CHUNK, possible_heads
from bengali_kg.enrichment.links.ranker import PROPOSALS, Proposer, Ranker
from bengali_kg.enrichment.sparse import matrix, row_ids, shares, values_at
from bengali_kg.wordnet.findings import orphans
from bengali_kg.wordnet.relations import HYPERNYMY, forward_link
from bengali_kg.wordnet.relations import relation as meaning_of

ASKED = 4000  # heads for each relation, besides those that lack a parent
LEAST = 0.01  # the confidence that a proposal needs, unless its head lacks a parent


class Suggestion(NamedTuple):
    head_id: int
    relation: str
    tail_id: int
    rank: int
    confidence: float
    evidence: str


def suggest_links(
    ranker: Ranker,
    profiles: Profiles,
    synsets: pa.Table,
    edges: pa.Table,
    decided: pa.Table,
    roots: list[int],
    progress: Callable[[float], None] = lambda done: None,
) -> pa.Table:
    """`decided` links, and hypernyms for `roots`, are not proposed."""
    network, closed, names = Network.of(profiles, edges), Network.of(profiles, decided), Names(profiles, synsets)
    relations = [name for name in ranker.relations if meaning_of(name).forward]
    found: dict[tuple[int, str, int], Suggestion] = {}
    for done, relation in enumerate(relations):
        proposer, possible = Proposer(ranker, profiles, network, relation), possible_heads(profiles, network, relation)
        lacking = np.zeros_like(possible)
        if relation == HYPERNYMY:
            possible &= ~np.isin(profiles.ids, roots)
            lacking = possible & np.isin(profiles.ids, orphans(synsets, edges)["synset_id"].to_numpy())
        for rows, least in [(np.flatnonzero(lacking), 0), (_promising(proposer, possible & ~lacking), LEAST)]:
            for start in range(0, len(rows), CHUNK):
                for suggestion in _suggest(
                    proposer, relation, rows[start : start + CHUNK], closed[relation], least, names
                ):
                    link = forward_link(suggestion.head_id, relation, suggestion.tail_id)
                    found.setdefault(link, suggestion)  # a symmetric link is found twice
                progress(done / len(relations))
    ordered = sorted(found.values(), key=lambda row: (-row.confidence, row.head_id, row.relation, row.rank))
    return table_of(ordered, *Suggestion._fields)


def _promising(proposer: Proposer, possible: np.ndarray) -> Ids:
    """The heads whose nearest synsets agree most on a tail that they lack. Asking every head would take too long."""
    profiles, link, rows = proposer.features.profiles, proposer.features.link, np.flatnonzero(possible)
    near = sum(profiles.rows[name][rows].power(2) for name in ("near_spelling", "near_gloss", "same_word", "last_part"))
    votes = shares((near + proposer.features.network.step[rows]) @ link, prior=0.5)
    new = votes - votes.multiply(proposer.rules.taken[rows].sign())
    promise = np.zeros(len(rows))
    np.maximum.at(promise, row_ids(new), new.data)
    linked = proposer.features.out_degree[rows] > 0
    if 2 * linked.sum() > len(rows):  # where most heads have the relation, those without it come first
        promise[~linked] += 1
    return rows[np.argsort(-promise, kind="stable")[:ASKED]]


def _suggest(
    proposer: Proposer, relation: str, rows: Ids, closed: csr_array, least: float, names: Names
) -> Iterator[Suggestion]:
    profiles = proposer.features.profiles
    heads, closed = Heads.of(profiles, rows), closed[rows]
    ranked = proposer.rank(heads, None if least else _fallbacks(proposer, heads, closed))
    tails, confidence = proposer.propose(
        ranked._replace(allowed=ranked.allowed & (values_at(closed, ranked.tails) == 0))
    )
    evidence = Evidence(proposer.features, heads, names)
    for query, place in np.argwhere((tails >= 0) & (confidence >= least)).tolist():
        tail = tails[query, place]
        head_id, tail_id = profiles.ids[[rows[query], tail]].tolist()
        yield Suggestion(
            head_id,
            relation,
            tail_id,
            place + 1,
            float(confidence[query, place]),
            evidence(query, names.text(rows[query]), tail),
        )


def _fallbacks(proposer: Proposer, heads: Heads, closed: csr_array) -> csr_array:
    """The commonest tails that each head may have. The shortlist of a synset near the top is mostly its descendants."""
    order = np.argsort(-proposer.features.in_degree, kind="stable")
    fitting = proposer.rules.pairs[:, proposer.features.profiles.pos[order]]
    free = fitting[heads.pos] & ~(proposer.rules.barred(heads) + closed).astype(bool).toarray()[:, order]
    chosen = [order[np.flatnonzero(row)[:PROPOSALS]] for row in free]
    return matrix(np.repeat(np.arange(len(chosen)), [len(row) for row in chosen]), np.concatenate(chosen), closed.shape)

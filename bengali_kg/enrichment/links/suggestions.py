"""The links that the whole wordnet most likely lacks."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bengali_kg.base.relational import table_of
from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.evidence import Evidence, Names
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.queries import chunked, possible_heads
from bengali_kg.enrichment.links.ranker import Proposer, Ranked, Ranker
from bengali_kg.enrichment.sparse import row_ids, row_sizes, shares, values_at
from bengali_kg.enrichment.threads import side_by_side
from bengali_kg.wordnet.relations import HYPERNYMY, forward_link

FEWEST_ASKED, MOST_ASKED = 600, 3000  # heads. Between these, a relation gets one for each link that it has
LEAST = 0.01  # the confidence that a proposal needs, whatever its relation's base rate
NEARLY = 0.25  # a tail gives way to a descendant that has so much of its belief
LEAST_IF_COMMON = 0.5  # that which one of the commonest tails needs. Below it, such a link is a safe guess
STANDS_OUT = 0.4  # the share of the belief in all its rivals that a tail needs. Many weak guesses are all wrong
RUNNERS_UP = 4  # that a reviewer can take in a proposal's place
ROOT_SHARE = 0.02  # of its part of speech. A synset without a parent that has so much below it is a root


class Suggestion(NamedTuple):
    head_id: int
    relation: str
    tail_id: int
    rank: int
    confidence: float
    evidence: str
    runners_up: list[int]


class Closed(NamedTuple):
    """What is not to be proposed."""

    links: pa.Table
    placed: list[int]  # synsets that need no hypernym: roots, and those whose parent this language lacks


def suggest_links(
    ranker: Ranker,
    profiles: Profiles,
    names: Names,
    edges: pa.Table,
    closed: Closed,
    progress: Callable[[float], None] = lambda done: None,
) -> pa.Table:
    network, decided = Network.of(profiles, edges), Network.of(profiles, closed.links)

    def suggest(relation: str) -> list[Suggestion]:
        proposer, possible = Proposer(ranker, profiles, network, relation), possible_heads(profiles, network, relation)
        if relation == HYPERNYMY:
            possible &= ~np.isin(profiles.ids, closed.placed) & ~_is_root(profiles, network)
        chunks = chunked(_promising(proposer, possible))
        return [found for rows in chunks for found in _suggest(proposer, relation, rows, decided[relation], names)]

    found: dict[tuple[int, str, int], Suggestion] = {}
    for own in chain(*side_by_side(suggest, ranker.proposed_relations, progress)):
        found.setdefault(forward_link(own.head_id, own.relation, own.tail_id), own)  # a symmetric link is found twice
    ordered = sorted(found.values(), key=lambda row: (-row.confidence, row.head_id, row.relation, row.rank))
    return table_of(ordered, *Suggestion._fields)


def _is_root(profiles: Profiles, network: Network) -> NDArray[np.bool_]:
    is_large = network.descendant_counts > ROOT_SHARE * np.bincount(profiles.pos)[profiles.pos]
    return is_large & (network.descendant_counts > 1) & (row_sizes(network.parents) == 0)


def _promising(proposer: Proposer, possible: np.ndarray) -> Ids:
    """The heads whose nearest synsets agree most on a tail that they lack. Asking every head would take too long."""
    profiles, link, rows = proposer.features.profiles, proposer.features.link, np.flatnonzero(possible)
    near = sum(
        profiles.by_kind[kind][rows].power(2) for kind in ("near_spelling", "near_gloss", "same_word", "last_part")
    )
    votes = shares((near + proposer.features.network.step[rows]) @ link, prior=0.5)
    new = votes - votes.multiply(proposer.rules.taken[rows].sign())
    promise = np.zeros(len(rows))
    np.maximum.at(promise, row_ids(new), new.data)
    linked = proposer.features.out_degree[rows] > 0
    if 2 * linked.sum() > len(rows):  # where most heads have the relation, those without it come first
        promise[~linked] += 1
    return rows[np.argsort(-promise, kind="stable")[: np.clip(link.nnz, FEWEST_ASKED, MOST_ASKED)]]


def _suggest(proposer: Proposer, relation: str, rows: Ids, decided: csr_array, names: Names) -> Iterator[Suggestion]:
    profiles = proposer.features.profiles
    ranked = proposer.rank(heads := Heads.of(profiles, rows))
    is_undecided = values_at(decided[rows], ranked.tails) == 0
    beliefs = ranked.beliefs() * ranked.allowed * is_undecided * ~_has_a_nearer(proposer.features.network, ranked)
    likeliest, _ = ranked._replace(allowed=ranked.allowed & is_undecided).best()
    ranked = ranked._replace(allowed=beliefs > STANDS_OUT * beliefs.sum(axis=1, keepdims=True))
    tails, confidence = proposer.propose(ranked)
    evidence, base_rate = Evidence(proposer, heads, ranked, names), proposer.ranker.base_rates[proposer.index]
    least = np.where(proposer.features.is_common(heads, tails), LEAST_IF_COMMON, max(LEAST, base_rate))
    for query, place in np.argwhere((tails >= 0) & (confidence > least)).tolist():
        head, tail = rows[query], tails[query, place]
        head_id, tail_id = profiles.ids[[head, tail]].tolist()
        why = evidence(query, names.text(head), tail)
        others = profiles.ids[[own for own in likeliest[query] if own not in (tail, -1)][:RUNNERS_UP]].tolist()
        yield Suggestion(head_id, relation, tail_id, place + 1, float(confidence[query, place]), why, others)


def _has_a_nearer(network: Network, ranked: Ranked) -> NDArray[np.bool_]:
    """(queries, tails): whether a descendant of the tail is nearly as likely. A link to that would imply this one."""
    tails, beliefs = ranked.best()
    queries, places = np.nonzero(tails >= 0)
    above = network.ancestors[tails[queries, places]]
    best_below = np.zeros((len(tails), network.size + 1), np.float32)
    np.maximum.at(best_below, (queries[row_ids(above)], above.indices), beliefs[queries, places][row_ids(above)])
    return np.take_along_axis(best_below, ranked.tails, axis=1) > NEARLY * ranked.beliefs()

"""What the scorer learns from. One part of the pairs is hidden at a time, and described from the others."""

import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.features import Features
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.queries import Queries, draw_queries
from bengali_kg.enrichment.links.scorer import Examples
from bengali_kg.enrichment.links.texts import ONTOLOGY, OWN, PARALLEL
from bengali_kg.enrichment.sparse import row_sizes, values_at
from bengali_kg.enrichment.threads import side_by_side
from bengali_kg.wordnet.relations import relation as meaning_of

PARTS, FEW_PARTS, FEW_LINKS = 10, 4, 5000  # each part has a fixed cost, which a small wordnet would not repay
# Queries for each part and relation: with a hidden link, the same for an inverse relation, and without one.
MOST, MOST_BACKWARD, SPARE = 2600, 300, 60
# Of a shortlist, it learns from the first tails, and from a sample of the others that stands for them all.
FIRST, SAMPLED = 40, 24
KINDS, FEW_KINDS = 16, 5  # one head in so many is made to look like each kind of new synset; more, in a small wordnet


class Exercise(NamedTuple):
    """The queries of one relation, with one part of the pairs hidden."""

    relation: str
    shown: Network
    hidden: csr_array
    queries: Queries


def cross_fitted_examples(
    profiles: Profiles, network: Network, relations: list[str], progress: Callable[[float], None]
) -> Examples:
    exercises = list(_exercises(profiles, network, relations))
    kinds = KINDS if len(network.triples) > FEW_LINKS else FEW_KINDS
    starts = np.cumulative_sum([len(exercise.queries.heads) for exercise in exercises], include_initial=True)
    waiting = dict(enumerate(exercises))
    del exercises

    # The features are most of a run's memory. So they go straight to their place, and an exercise is dropped once done.
    first = next(_described(profiles, waiting[0], relations, kinds, seed=0))
    examples = Examples(*(np.empty((starts[-1], *part.shape[1:]), part.dtype) for part in first))

    def fill(number: int) -> None:
        start = starts[number]
        for chunk in _described(profiles, waiting.pop(number), relations, kinds, seed=number):
            rows = slice(start, start + len(chunk.relations))
            examples.relations[rows], examples.features[rows], examples.weights[rows], examples.hidden[rows] = chunk
            start = rows.stop

    side_by_side(fill, list(waiting), progress)
    return examples


def _described(
    profiles: Profiles, exercise: Exercise, relations: list[str], kinds: int, seed: int
) -> Iterator[Examples]:
    features, random = Features(profiles, exercise.shown, exercise.relation), np.random.default_rng(seed)
    for chunk in exercise.queries.chunks():
        hidden = exercise.hidden[chunk.heads]
        heads = _disguised(Heads.of(profiles, chunk.heads), chunk.heads % kinds, row_sizes(hidden) > 0)
        tails, found, _ = features.shortlists(heads, partial(_thinned, hidden=hidden, random=random))
        is_hidden = values_at(hidden, tails) > 0
        is_itself = is_hidden | (np.arange(tails.shape[1]) < FIRST)
        stands_for = np.where(is_itself, 1, (features.length - FIRST) / SAMPLED).clip(1) * (tails >= 0)
        relation = np.full(len(tails), relations.index(exercise.relation))
        yield Examples(relation, found.astype(np.float16), stands_for.astype(np.float32), is_hidden)


def _disguised(heads: Heads, kind: Ids, misses_a_link: NDArray[np.bool_]) -> Heads:
    """A word that a user types has only its own text, and perhaps no gloss. A reviewer's synset has no node."""
    is_typed = misses_a_link & (kind < 2)
    heads = heads.outside_the_graph(is_typed).without(lambda name: name.view == PARALLEL, is_typed)
    heads = heads.without(lambda name: name.view == OWN and "gloss" in name.kind, kind == 0)
    return heads.without(lambda name: name.view == ONTOLOGY, kind < 3)


def _thinned(tails: Ids, hidden: csr_array, random: np.random.Generator) -> Ids:
    later = tails[:, FIRST:]
    order = np.argsort(random.random(later.shape) - (values_at(hidden, later) > 0), axis=1)
    return np.hstack([tails[:, :FIRST], np.take_along_axis(later, order[:, :SAMPLED], axis=1)])


def _exercises(profiles: Profiles, network: Network, relations: list[str]) -> Iterator[Exercise]:
    parts = PARTS if len(network.triples) > FEW_LINKS else FEW_PARTS
    part_of = _pair_hashes(network) % parts
    for part in range(parts):
        shown, hidden = network.subset(part_of != part), network.subset(part_of == part)
        for relation in relations:
            if not (missing := hidden[relation]).nnz:
                continue
            most, spare = (MOST, min(SPARE, missing.nnz)) if meaning_of(relation).forward else (MOST_BACKWARD, 0)
            queries = draw_queries(profiles, shown, relation, missing, most, spare, seed=part)
            yield Exercise(relation, shown, missing, queries)


def _pair_hashes(network: Network) -> Ids:
    """For each link, a number that is the same for all the links between its two synsets."""
    pairs = np.sort(network.triples[:, [0, 2]]).astype("<i8")
    return np.array([zlib.crc32(pair.tobytes()) for pair in pairs])

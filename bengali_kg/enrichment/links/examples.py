"""What the scorer learns from. One part of the pairs is hidden at a time, and described from the others."""

import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.features import Features
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.queries import Queries, draw_queries
from bengali_kg.enrichment.links.scorer import Examples
from bengali_kg.enrichment.sparse import values_at
from bengali_kg.wordnet.relations import relation as meaning_of

PARTS, FEW_PARTS, FEW_LINKS = 10, 4, 5000  # each part has a fixed cost, which a small wordnet would not repay
# Queries for each part and relation: with a hidden link, the same for an inverse relation, and without one.
MOST, MOST_BACKWARD, SPARE = 2600, 300, 60
NO_GLOSS = 10  # one head in so many hides its gloss, as a new word has none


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
    total = sum(len(exercise.queries.heads) for exercise in exercises)

    # The features are most of a run's memory. So they go straight to their place, and an exercise is dropped once done.
    examples, done = None, 0
    while exercises:
        exercise = exercises.pop()
        features = Features(profiles, exercise.shown, exercise.relation)
        for chunk in exercise.queries.chunks():
            heads = Heads.of(profiles, chunk.heads).without_gloss(chunk.heads % NO_GLOSS == 0)
            shortlists = features.shortlists(heads)
            _, tail_count, feature_count = shortlists.features.shape
            examples = examples or Examples.empty(total, tail_count, feature_count)
            rows = slice(done, done + len(chunk.heads))
            examples.relations[rows] = relations.index(exercise.relation)
            examples.features[rows] = shortlists.features
            examples.listed[rows] = shortlists.tails >= 0
            examples.hidden[rows] = values_at(exercise.hidden[chunk.heads], shortlists.tails) > 0
            done = rows.stop
            progress(done / (total + 1))
    assert examples, "every training set has a link"
    return examples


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

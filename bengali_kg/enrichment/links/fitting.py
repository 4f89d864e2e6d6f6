"""Fitting a ranker, such that no feature of a row has seen that row's pair.

The scorer learns from cross-fitted examples. The confidence is fitted on the validation pairs.
"""

from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bengali_kg.embedding.graph import Ids
from bengali_kg.embedding.tasks import Progress
from bengali_kg.enrichment.links.confidence import confidence_inputs, fit_confidence
from bengali_kg.enrichment.links.examples import cross_fitted_examples
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.queries import draw_queries
from bengali_kg.enrichment.links.ranker import Proposer, Ranker
from bengali_kg.enrichment.links.scorer import Scorer, fit_weights
from bengali_kg.enrichment.logistic import Reals
from bengali_kg.enrichment.sparse import row_sizes, values_at
from bengali_kg.enrichment.threads import side_by_side
from bengali_kg.wordnet.relations import HYPERNYMY

VALIDATION_SPARE = 400  # heads without a hidden link, for each relation
DESCRIBING = 0.6  # its share of the scorer's time


class Validated(NamedTuple):
    """Some validation queries of one relation, as the ranker has answered them."""

    relation: int
    weights: Reals  # how many heads each query stands for
    linked: NDArray[np.bool_]  # whether the head has the relation in training
    misses_a_link: NDArray[np.bool_]
    tails: Ids  # (queries, proposals), and so are these two
    beliefs: Reals
    recovered: NDArray[np.bool_]


def fit_scorer(profiles: Profiles, edges: pa.Table, progress: Progress = lambda done: None) -> Scorer:
    """`edges` have no pair of any test or validation set."""
    network = Network.of(profiles, edges)
    relations = sorted({HYPERNYMY, *network.relations})
    examples = cross_fitted_examples(profiles, network, relations, lambda done: progress(DESCRIBING * done))
    weights = fit_weights(examples, len(relations), lambda done: progress(DESCRIBING + (1 - DESCRIBING) * done))
    return Scorer(relations, weights)


def fit_ranker(
    scorer: Scorer,
    profiles: Profiles,
    edges: pa.Table,
    validation: pa.Table,
    unseen: float,
    progress: Progress = lambda done: None,
) -> Ranker:
    """`edges` have no validation pair.

    `unseen` is how many more links are missing from `edges` for each validation link: 1 in a fold, for its test set.
    """
    ranker, count = Ranker(scorer, calibration=np.empty(0), base_rates=np.empty(0)), len(scorer.relations)
    validate = partial(_validate, ranker, profiles, Network.of(profiles, edges), Network.of(profiles, validation))
    validated = list(chain(*side_by_side(validate, ranker.proposed_relations, progress)))
    return Ranker(scorer, _fit_calibration(validated, count, unseen), _base_rates(validated, count))


def _validate(ranker: Ranker, profiles: Profiles, network: Network, hidden: Network, relation: str) -> list[Validated]:
    proposer, validated = Proposer(ranker, profiles, network, relation), []
    queries = draw_queries(profiles, network, relation, hidden[relation], len(profiles), VALIDATION_SPARE, seed=0)
    for chunk in queries.chunks():
        ranked, missing = proposer.rank(Heads.of(profiles, chunk.heads)), hidden[relation][chunk.heads]
        tails, beliefs = ranked.best()
        recovered = values_at(missing, tails) > 0
        validated.append(
            Validated(proposer.index, chunk.weights, ranked.linked, row_sizes(missing) > 0, tails, beliefs, recovered)
        )
    return validated


def _fit_calibration(validated: list[Validated], relation_count: int, unseen: float) -> Reals:
    """On a row for each proposal."""
    chance_by_relation = _chance_of_a_hidden_link(validated, relation_count)
    inputs, recovered, weights, only_link_hidden = [], [], [], []
    for part in validated:
        proposed = query, _ = np.nonzero(part.tails >= 0)
        inputs.append(confidence_inputs(part.beliefs, part.relation, relation_count, part.linked)[proposed])
        recovered.append(part.recovered[proposed])
        weights.append(part.weights[query])
        only_link_hidden.append(chance_by_relation[part.relation] * ~part.linked[query])
    return fit_confidence(
        np.concatenate(inputs),
        np.concatenate(recovered),
        np.concatenate(weights),
        np.concatenate(only_link_hidden),
        unseen,
    )


def _base_rates(validated: list[Validated], relation_count: int) -> Reals:
    recovering, asked = np.zeros((2, relation_count))
    for part in validated:
        recovering[part.relation] += part.weights @ part.recovered[:, 0]
        asked[part.relation] += part.weights.sum()
    return recovering / asked.clip(1)


def _chance_of_a_hidden_link(validated: list[Validated], relation_count: int) -> Reals:
    """By relation, the chance that a head is without it only because its link is hidden.

    A fold's test set has taken as many links as the validation set, so those heads are left out of the count.
    """
    lacking, hidden = np.zeros((2, relation_count))
    for part in validated:
        is_lacking = ~part.linked
        lacking[part.relation] += part.weights @ is_lacking
        hidden[part.relation] += part.weights @ (is_lacking & part.misses_a_link)
    return hidden / np.maximum(lacking - hidden, hidden).clip(1)

"""Fitting a ranker, such that no feature of a row has seen that row's pair.

The scorer learns from cross-fitted examples. One embedding can't be cross-fitted, so it is trained without the
validation pairs and blended in on those. The confidence is fitted on them too.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.scoring import relation_maps
from bengali_kg.enrichment.links.confidence import confidence_inputs, fit_confidence
from bengali_kg.enrichment.links.examples import cross_fitted_examples
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.queries import draw_queries
from bengali_kg.enrichment.links.ranker import Proposer, Ranked, Ranker
from bengali_kg.enrichment.links.scorer import fit_scorer
from bengali_kg.enrichment.logistic import Reals, minimise
from bengali_kg.enrichment.sparse import values_at
from bengali_kg.evaluation.synsets import synset_model
from bengali_kg.wordnet.relations import HYPERNYMY
from bengali_kg.wordnet.relations import relation as meaning_of

VALIDATION_SPARE = 400  # heads without a hidden link, for each relation
SCORER_ALONE = (1.0, 0.0)  # the blend to start from
BLEND_PULL = 20  # towards that
NOT_LISTED = -1e4  # the score of a shortlist's padding
DESCRIBING, SCORING = 0.55, 0.35  # their shares of the time


class Validated(NamedTuple):
    """Some validation queries of one relation, as the ranker has answered them."""

    relation: int
    weights: Reals  # how many heads each query stands for
    ranked: Ranked
    hidden: csr_array  # (queries, synsets): their validation links

    def recovers(self, tails: Ids) -> NDArray[np.bool_]:
        return values_at(self.hidden, tails) > 0


def fit_ranker(
    profiles: Profiles,
    senses: pa.Table,
    edges: pa.Table,
    validation: pa.Table,
    embedding: Model,
    unseen: float,
    progress: Callable[[float], None] = lambda done: None,
) -> Ranker:
    """`edges` have no validation pair, and `embedding` was trained on them alone.

    `unseen` is how many more links are missing from `edges` for each validation link: 1 in a fold, for its test set.
    """
    network = Network.of(profiles, edges)
    relations = sorted({HYPERNYMY, *network.relations})
    examples = cross_fitted_examples(profiles, network, relations, lambda done: progress(DESCRIBING * done))
    scorer = fit_scorer(examples, len(relations), lambda done: progress(DESCRIBING + SCORING * done))
    del examples

    by_synset = synset_model(embedding, senses, profiles.ids, relations)
    maps = relation_maps(by_synset.name, by_synset.relation_vectors[: len(relations)])
    ranker = Ranker(relations, scorer, by_synset.word_vectors, maps, np.array(SCORER_ALONE), calibration=np.empty(0))

    validated = []
    for answered in _validate(ranker, profiles, network, hidden=Network.of(profiles, validation)):
        validated.append(answered)
        progress(DESCRIBING + SCORING)
    ranker = replace(ranker, blend=_fit_blend(validated))
    return replace(ranker, calibration=_fit_calibration(validated, ranker, unseen))


def _validate(ranker: Ranker, profiles: Profiles, network: Network, hidden: Network) -> Iterator[Validated]:
    for relation in (name for name in ranker.relations if meaning_of(name).forward):
        proposer = Proposer(ranker, profiles, network, relation)
        queries = draw_queries(profiles, network, relation, hidden[relation], len(profiles), VALIDATION_SPARE, seed=0)
        for chunk in queries.chunks():
            ranked = proposer.rank(Heads.of(profiles, chunk.heads))
            yield Validated(proposer.index, chunk.weights, ranked, hidden[relation][chunk.heads])


def _fit_blend(validated: list[Validated]) -> Reals:
    """The blend that best orders the shortlists that have a hidden link."""
    tails = np.concatenate([part.ranked.tails for part in validated])
    recovered = np.concatenate([part.recovers(part.ranked.tails) for part in validated])
    two_scores = np.concatenate([part.ranked.parts[:, :-1] for part in validated])  # less that for "no link"
    useful = recovered.any(axis=1)
    two_scores, listed = two_scores[useful], tails[useful] >= 0
    target = recovered[useful] / recovered[useful].sum(axis=1, keepdims=True)

    def cross_entropy(blend: Reals) -> tuple[float, Reals]:
        scores = np.where(listed, two_scores @ blend, NOT_LISTED)
        log_chances = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        gradient = np.einsum("qt,qtk->k", np.exp(log_chances) - target, two_scores)
        return -np.sum(target * log_chances), gradient

    return minimise(cross_entropy, np.array(SCORER_ALONE), BLEND_PULL)


def _fit_calibration(validated: list[Validated], ranker: Ranker, unseen: float) -> Reals:
    """On a row for each proposal."""
    chance_by_relation = _chance_of_a_hidden_link(validated, len(ranker.relations))
    inputs, recovered, weights, only_link_hidden = [], [], [], []
    for part in validated:
        tails, beliefs = part.ranked.best(ranker.blend)
        proposed = query, _ = np.nonzero(tails >= 0)
        inputs.append(confidence_inputs(beliefs, part.relation, len(ranker.relations), part.ranked.linked)[proposed])
        recovered.append(part.recovers(tails)[proposed])
        weights.append(part.weights[query])
        only_link_hidden.append(chance_by_relation[part.relation] * ~part.ranked.linked[query])
    return fit_confidence(
        np.concatenate(inputs),
        np.concatenate(recovered),
        np.concatenate(weights),
        np.concatenate(only_link_hidden),
        unseen,
    )


def _chance_of_a_hidden_link(validated: list[Validated], relation_count: int) -> Reals:
    """By relation, the chance that a head is without it only because its link is hidden.

    A fold's test set has taken as many links as the validation set, so those heads are left out of the count.
    """
    lacking, hidden = np.zeros((2, relation_count))
    for part in validated:
        is_lacking = ~part.ranked.linked
        lacking[part.relation] += part.weights @ is_lacking
        hidden[part.relation] += part.weights @ (is_lacking & (part.hidden.sum(axis=1) > 0))
    return hidden / np.maximum(lacking - hidden, hidden).clip(1)

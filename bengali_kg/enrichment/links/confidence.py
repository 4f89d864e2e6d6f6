"""The chance that a proposal recovers a hidden link: a logistic regression on the ranker's own belief."""

import numpy as np
from numpy.typing import NDArray

from bengali_kg.enrichment.logistic import Reals, confidence, minimise


def confidence_inputs(beliefs: Reals, relation: int, relation_count: int, linked: NDArray[np.bool_]) -> Reals:
    """(queries, tails, inputs), given each tail's share of the softmax and whether each head has the relation already.

    The ranker learns from a sample in which links are missing far more often than in a wordnet. How much more
    depends on the relation and on `linked`, so each combination has a term of its own.
    """
    odds = np.log(beliefs.clip(1e-9)) - np.log((1 - beliefs).clip(1e-4))
    group = np.eye(2 * relation_count)[2 * relation + linked]
    per_query = np.column_stack([np.ones(len(linked)), linked, group])[:, None]
    per_tail = np.stack([odds, odds * linked[:, None], odds.clip(0)], axis=-1)
    return np.concatenate([per_tail, per_query.repeat(beliefs.shape[1], axis=1)], axis=-1)


def fit_confidence(
    inputs: Reals, recovered: NDArray[np.bool_], weights: Reals, only_link_hidden: Reals, unseen: float
) -> Reals:
    """Coefficients for a wordnet from which only the validation links are hidden.

    A fold also lacks its test links, `unseen` for each validation link, and must not know which they are. A proposal
    that recovers one looks like a failure, and so does every other proposal for a head that lost its only link to
    them. So where the chance sought is c, the chance observed is c / (1 + unseen · (c + (1 - c) · only_link_hidden)),
    the last being the chance that the row's head is without the relation only because a link is hidden.
    """
    prior = np.eye(inputs.shape[1])[0]  # with no evidence, the ranker's belief stands

    def loss(coefficients: Reals) -> tuple[float, Reals]:
        sought = confidence(coefficients, inputs).clip(1e-12, 1 - 1e-9)
        dilution = 1 + unseen * (sought + (1 - sought) * only_link_hidden)
        observed = sought / dilution
        slope = (observed - recovered) * (1 - sought) * (1 + unseen * only_link_hidden) / (dilution * (1 - observed))
        return -weights @ np.log(np.where(recovered, observed, 1 - observed)), (weights * slope) @ inputs

    return minimise(loss, prior, pull=0.5)

"""Trying recipes on the validation triples. Nothing here is told which triples the test sets hold."""

from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bengali_kg.embedding.graph import Split
from bengali_kg.embedding.recipe import Recipe
from bengali_kg.evaluation.encoding import rank_table
from bengali_kg.evaluation.metrics import METRICS, fold_metrics, relation_metrics

TRAINING_SHARE = 0.8  # of a trial's progress


class Trial(NamedTuple):
    ranks: NDArray[np.float64] | None  # none if training diverged
    losses: list[float]
    train_seconds: float


def run_trial(name: str, recipe: Recipe, split: Split, device: str, progress: Callable[[float], None]) -> Trial:
    from bengali_kg.embedding.model import DivergedError
    from bengali_kg.embedding.ranking import filtered_ranks
    from bengali_kg.embedding.training import train

    start = perf_counter()
    try:
        model, losses = train(
            name, recipe, split.vocabulary, split.train, device, lambda done: progress(TRAINING_SHARE * done)
        )
    except DivergedError:
        return Trial(None, [], perf_counter() - start)
    seconds = perf_counter() - start
    ranks = filtered_ranks(model, split, device, lambda done: progress(TRAINING_SHARE + (1 - TRAINING_SHARE) * done))
    return Trial(ranks, losses, seconds)


def trial_metrics(split: Split, trial: Trial) -> dict[str, float] | dict[str, None]:
    if trial.ranks is None:
        return dict.fromkeys(METRICS)
    return fold_metrics(relation_metrics(rank_table(split, trial.ranks)))

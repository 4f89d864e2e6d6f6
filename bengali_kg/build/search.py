"""The step that tries a grid of recipes."""

import json
from collections.abc import Callable, Sequence
from functools import cache, partial

import pyarrow as pa

from bengali_kg.build.context import Build, table_code
from bengali_kg.build.models import log_training, note_other_engine, planned_recipe, training_plan, withdraw_outdated
from bengali_kg.embedding.graph import Split
from bengali_kg.embedding.recipe import Recipe
from bengali_kg.errors import UserError
from bengali_kg.evaluation.search import Trial, run_trial, trial_metrics, validation_split
from bengali_kg.settings.adoption import adopt
from bengali_kg.settings.grid import candidates, searching
from bengali_kg.warehouse.artifacts import Artifact, Plan


def search(build: Build, models: Sequence[str], adopt_as: str | None = None) -> dict[str, list[Artifact]]:
    """Each model's trials, the best first. With `adopt_as`, the winners become the warehouse's recipe of that name."""
    settings, code = searching(build.settings), table_code(run_trial.__module__)
    inputs = build.inputs("senses", "triples", "validation")
    plans = [
        training_plan(build, "trials", code, inputs, choice, model=model)
        for model in models
        for choice in candidates(settings, model)
    ]
    note_other_engine(build, models)
    withdraw_outdated(build, "trials", code)
    split: Callable[[], Split] = cache(lambda: validation_split(*map(build.read, inputs)))

    def task(plan: Plan) -> Callable[..., Trial]:
        return partial(run_trial, plan.labels["model"], planned_recipe(build, plan), split(), build.device)

    def keep(plan: Plan, trial: Trial, seconds: float) -> Artifact:
        log_training(build, plan, trial.train_seconds, protocol="search", losses=trial.losses)
        row = {**trial_metrics(split(), trial), "train_seconds": trial.train_seconds, "device": build.device}
        rows = pa.Table.from_pylist([row | {"settings": json.dumps(plan.settings["settings"])}])
        return build.add(plan, rows, code=code, settings=plan.settings["settings"], **row)

    trials = sorted(build.in_parallel(plans, task, keep), key=lambda trial: -(trial.facts["mrr"] or 0))
    by_model = {model: [trial for trial in trials if trial.labels["model"] == model] for model in models}
    if adopt_as is not None:
        with build.store.lock:
            adopt(build.store.root, adopt_as, settings, {model: _winner(own) for model, own in by_model.items()})
    return by_model


def _winner(trials: list[Artifact]) -> Recipe:
    if trials[0].facts["mrr"] is None:
        raise UserError(f"Every trial of {trials[0].labels['model']} diverged, so there is no recipe to adopt.")
    return Recipe.of(trials[0].facts["settings"])

"""The step that trains the embedding models. torch is imported only once a task has to run."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

from bengali_kg.build.context import Build
from bengali_kg.build.folds import SPLITTING, FoldData
from bengali_kg.embedding.graph import Split
from bengali_kg.embedding.recipe import Recipe
from bengali_kg.evaluation.folds import FOLDS, PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE
from bengali_kg.warehouse import history
from bengali_kg.warehouse.artifacts import Artifact, Plan
from bengali_kg.warehouse.code import code_version

if TYPE_CHECKING:
    from bengali_kg.embedding.model import Model

TRAINS_ON = {PROTOCOL: ("senses", "triples", "folds"), LEAK_FREE: ("senses", "training_edges")}


def models(build: Build, names: Sequence[str]) -> list[Artifact]:
    """Each of the named models, for each fold of each protocol."""
    data, plans = FoldData(build), []
    for protocol, inputs in TRAINS_ON.items():
        for name in names:
            recipe_name, recipe = build.settings.recipe_for(name)
            labels = {"protocol": protocol, "model": name, "recipe": recipe_name, "engine": build.settings.engine}
            plans += [training_plan(build, "model", data.inputs(*inputs), recipe, labels, fold) for fold in FOLDS]
    outdated = [model for model in data.current.all("model") if _outdated(build, model)]
    build.store.publish([], withdraw=outdated)
    if lost := sorted({model.labels["recipe"] for model in outdated} - {plan.labels["recipe"] for plan in plans}):
        build.reporter.warn(f"Withdrew the results of {' and '.join(lost)}: the recipe or the code has changed since.")
    return train_all(build, plans, data.split)


def training_plan(
    build: Build, name: str, inputs: list[Artifact], recipe: Recipe, labels: dict[str, str], fold: int
) -> Plan:
    settings = {"settings": asdict(recipe), "device": build.device}
    return Plan(name, _training_code(), inputs, settings, {**labels, "fold": fold})


def train_all(build: Build, plans: Sequence[Plan], split: Callable[[Plan], Split]) -> list[Artifact]:
    def task(plan: Plan) -> Callable[..., tuple["Model", list[float]]]:
        from bengali_kg.embedding.training import train

        (vocabulary, triples, _), recipe = split(plan), Recipe(**plan.settings["settings"])
        return partial(train, plan.labels["model"], recipe, vocabulary, triples, build.device)

    def keep(plan: Plan, trained: tuple["Model", list[float]], seconds: float) -> Artifact:
        model, losses = trained
        facts = log_training(build, plan, seconds, seed=model.settings["seed"], losses=losses, **plan.settings)
        return build.store.add(plan, model.save, code=plan.code, **facts)

    return build.in_parallel(plans, task, keep)


def log_training(build: Build, plan: Plan, seconds: float, **facts: Any) -> dict[str, Any]:
    """Add a training to the history, and return what was said of it."""
    source, folds = build.inputs("source", "folds" if plan.labels["protocol"] == PROTOCOL else "edge_folds")
    facts |= {"id": uuid.uuid4().hex, "time": history.now(), "release": source.digest, "data": source.facts["data"]}
    facts |= {
        "split_seed": folds.facts["seed"],
        "held_out": folds.facts["rows"] // len(FOLDS),
        "train_seconds": seconds,
    }
    history.append(build.store, "trainings", [facts | plan.labels])
    return facts


def _training_code() -> str:
    return code_version("bengali_kg.embedding.training", *SPLITTING)


def _outdated(build: Build, model: Artifact) -> bool:
    """Whether training under the model's recipe name would no longer give it: the code or the recipe has changed."""
    recipe = build.settings.named(model.labels["recipe"], model.labels["model"])
    return model.facts["code"] != _training_code() or (recipe is not None and asdict(recipe) != model.facts["settings"])

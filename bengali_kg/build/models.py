"""The step that trains the embedding models. torch is imported only once a task has to run."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

from bengali_kg.build.context import Build
from bengali_kg.build.folds import SPLITTING, FoldData, split_facts
from bengali_kg.embedding.graph import Split
from bengali_kg.embedding.recipe import Recipe
from bengali_kg.evaluation.folds import FOLDS, PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE
from bengali_kg.settings.model import Choice
from bengali_kg.warehouse import history
from bengali_kg.warehouse.artifacts import Artifact, Plan
from bengali_kg.warehouse.code import code_version

if TYPE_CHECKING:
    from bengali_kg.embedding.model import Model

TRAINS_ON = {PAPER_PROTOCOL: ("senses", "triples", "folds"), LEAK_FREE: ("senses", "training_edges")}


def models(build: Build, names: Sequence[str]) -> list[Artifact]:
    """Each of the named models, for each fold of each protocol."""
    data, code = FoldData(build), training_code()
    note_other_engine(build, names)
    plans = [
        training_plan(
            build,
            "model",
            code,
            data.inputs(*inputs),
            build.settings.recipe_for(name),
            protocol=protocol,
            model=name,
            fold=fold,
        )
        for (protocol, inputs), name, fold in product(TRAINS_ON.items(), names, FOLDS)
    ]
    if lost := withdraw_outdated(build, "model", code) - {plan.labels["recipe"] for plan in plans}:
        names_lost = " and ".join(sorted(lost))
        build.reporter.warn(f"Withdrew the results of {names_lost}: the recipe or the code has changed since.")
    return train_all(build, plans, data.split)


def training_code() -> str:
    return code_version("bengali_kg.embedding.training", *SPLITTING)


def note_other_engine(build: Build, names: Sequence[str]) -> None:
    """Say which of the models the chosen engine can't train."""
    if others := [name for name in names if build.settings.recipe_for(name).engine != build.settings.engine]:
        build.reporter.warn(f"DGL-KE has no {' or '.join(others)}, so torch trains it.")


def training_plan(build: Build, name: str, code: str, inputs: list[Artifact], choice: Choice, **labels: Any) -> Plan:
    precision = vars(build.workers.hardware.settled(choice.recipe, build.device)).get("precision", "fp32")
    settings = {"settings": asdict(choice.recipe), "device": build.device, "precision": precision}
    return Plan(name, code, inputs, settings, {**labels, "recipe": choice.name, "engine": choice.engine})


def planned_recipe(build: Build, plan: Plan) -> Recipe:
    return build.workers.hardware.settled(Recipe.of(plan.settings["settings"]), build.device)


def train_all(build: Build, plans: Sequence[Plan], split: Callable[[Plan], Split]) -> list[Artifact]:
    def task(plan: Plan) -> Callable[..., tuple[Model, list[float]]]:
        from bengali_kg.embedding.training import train

        return partial(train, plan.labels["model"], planned_recipe(build, plan), *split(plan)[:2], build.device)

    def keep(plan: Plan, trained: tuple[Model, list[float]], seconds: float) -> Artifact:
        model, losses = trained
        return build.store.add(plan, model.save, code=plan.code, **log_training(build, plan, seconds, losses=losses))

    return build.in_parallel(plans, task, keep)


def log_training(build: Build, plan: Plan, seconds: float, **facts: Any) -> dict[str, Any]:
    """Add a training to the history, and return what was said of it."""
    current = build.store.current()
    facts |= {"id": uuid.uuid4().hex, "time": history.now(), "release": current.release}
    facts |= {"data": current.one("source").facts["data"], **split_facts(current, plan.labels.get("protocol"))}
    facts |= {"train_seconds": seconds, "seed": plan.settings.get("settings", {}).get("seed"), **plan.settings}
    history.append(build.store, "trainings", [facts | plan.labels])
    return facts


def withdraw_outdated(build: Build, name: str, code: str) -> set[str]:
    """Withdraw what its recipe's name would no longer give, as the code or the recipe has changed. Return the names."""

    def is_outdated(trained: Artifact) -> bool:
        recipe = build.settings.named(*(trained.labels[label] for label in ("recipe", "engine", "model")))
        return trained.facts["code"] != code or (recipe is not None and asdict(recipe) != trained.facts["settings"])

    outdated = list(filter(is_outdated, build.store.current().all(name)))
    build.store.publish([], withdraw=outdated)
    return {trained.labels["recipe"] for trained in outdated}

"""The steps that train models and put them to work. torch is imported only once a task has to run."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from bengali_kg.build.context import Build, table_code
from bengali_kg.embedding.graph import Split
from bengali_kg.embedding.recipe import Recipe
from bengali_kg.evaluation.baselines import BASELINES
from bengali_kg.evaluation.encoding import fold_splits, rank_table, triple_table
from bengali_kg.evaluation.folds import FOLDS, PROTOCOL
from bengali_kg.warehouse import history
from bengali_kg.warehouse.artifacts import Artifact, Plan
from bengali_kg.warehouse.code import code_version

if TYPE_CHECKING:
    from bengali_kg.embedding.model import Model

ENCODING = fold_splits.__module__


class FoldData:
    """The current folds as arrays, encoded when the first task needs them."""

    def __init__(self, build: Build) -> None:
        self.build, self.current = build, build.store.current()
        self.inputs = [self.current.one(name) for name in ("senses", "triples", "folds")]

    def split(self, plan: Plan) -> Split:
        return self._splits[plan.labels["fold"]]

    def model(self, plan: Plan) -> "Model":
        from bengali_kg.embedding.model import Model

        return Model.load(self.build.store.folder(self.current.one("model", **plan.labels)))

    @cached_property
    def _splits(self) -> dict[int, Split]:
        return fold_splits(*map(self.build.read, self.inputs))


def models(build: Build, names: Sequence[str]) -> list[Artifact]:
    """Each of the named models, for each fold."""
    data, code = FoldData(build), code_version("bengali_kg.embedding.training", ENCODING)
    source = data.current.one("source")
    plans = []
    for name in names:
        recipe_name, recipe = build.settings.recipe_for(name)
        labels = {"protocol": PROTOCOL, "model": name, "recipe": recipe_name, "engine": build.settings.engine}
        settings = {"settings": asdict(recipe), "device": build.device}
        plans += [Plan("model", code, data.inputs, settings, {**labels, "fold": fold}) for fold in FOLDS]

    def task(plan: Plan) -> Callable[..., tuple["Model", list[float]]]:
        from bengali_kg.embedding.training import train

        split, recipe = data.split(plan), Recipe(**plan.settings["settings"])
        return partial(train, plan.labels["model"], recipe, split.vocabulary, split.train, build.device)

    def keep(plan: Plan, trained: tuple["Model", list[float]], seconds: float) -> Artifact:
        model, losses = trained
        training = {"id": uuid.uuid4().hex, "time": history.now(), "release": source.digest, **plan.settings}
        training |= {"data": source.facts["data"], "seed": model.settings["seed"]}
        training |= {"train_seconds": seconds, "losses": losses}
        history.append(build.store, "trainings", [training | plan.labels])
        return build.store.add(plan, model.save, **training)

    return build.in_parallel(plans, task, keep)


def ranks(build: Build) -> list[Artifact]:
    """The test ranks of the baselines, and of every current model, whatever its recipe."""
    data = FoldData(build)
    code, baseline_code = (
        table_code(f"bengali_kg.{module}", ENCODING) for module in ("embedding.ranking", "evaluation.baselines")
    )
    no_training = {"protocol": PROTOCOL, "recipe": "none", "engine": "none"}
    plans = [
        Plan("ranks", code, [*data.inputs, model], {"device": build.device}, model.labels)
        for model in data.current.some("model")
    ] + [
        Plan("ranks", baseline_code, data.inputs, labels={**no_training, "model": name, "fold": fold})
        for name in BASELINES
        for fold in FOLDS
    ]

    def task(plan: Plan) -> Callable[..., Any]:
        split = data.split(plan)
        if baseline := BASELINES.get(plan.labels["model"]):
            return lambda progress: baseline(split)
        from bengali_kg.embedding.ranking import filtered_ranks

        return partial(filtered_ranks, data.model(plan), split, build.device)

    def keep(plan: Plan, result: Any, seconds: float) -> Artifact:
        return build.add(plan, rank_table(data.split(plan), result), rank_seconds=seconds)

    return build.in_parallel(plans, task, keep)


def predicted_triples(build: Build) -> list[Artifact]:
    """The best new triples of every current model's first fold."""
    data, code = FoldData(build), table_code("bengali_kg.embedding.prediction", ENCODING)
    count, origin = build.settings.predictions, data.current.one("source").facts["data"]
    plans = [
        Plan(
            "predicted_triples",
            code,
            [*data.inputs, model],
            {"count": count, "data": origin, "device": build.device},
            model.labels,
        )
        for model in data.current.some("model", fold=FOLDS[0])
    ]

    def task(plan: Plan) -> Callable[..., Any]:
        from bengali_kg.embedding.prediction import best_new_triples

        return partial(best_new_triples, data.model(plan), data.split(plan), count, build.device)

    def keep(plan: Plan, result: Any, seconds: float) -> Artifact:
        triples, scores = result
        return build.add(
            plan, triple_table(data.split(plan).vocabulary, triples, score=scores, data=[origin] * len(scores))
        )

    return build.in_parallel(plans, task, keep)

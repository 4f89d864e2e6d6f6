"""The steps that put the trained models to work."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

from bengali_kg.build.context import Build, table_code
from bengali_kg.build.folds import SPLITTING, FoldData
from bengali_kg.build.models import TRAINS_ON
from bengali_kg.evaluation.baselines import BASELINES
from bengali_kg.evaluation.encoding import rank_table, triple_table
from bengali_kg.evaluation.folds import FOLDS, PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE
from bengali_kg.evaluation.synsets import edge_rank_table, embedding_ranks, tail_ranks
from bengali_kg.warehouse.artifacts import Artifact, Plan

TESTS_ON = {PAPER_PROTOCOL: TRAINS_ON[PAPER_PROTOCOL], LEAK_FREE: (*TRAINS_ON[LEAK_FREE], "synsets", "edge_folds")}


def ranks(build: Build) -> list[Artifact]:
    """The test ranks of the baselines, the rankers, and every current model, whatever its recipe."""
    data = FoldData(build)

    def planned(module: str, labels: dict[str, Any], *trained: Artifact, **settings: str) -> Plan:
        code = table_code(f"bengali_kg.{module}", tail_ranks.__module__, *SPLITTING)
        return Plan("ranks", code, [*data.inputs(*TESTS_ON[labels["protocol"]]), *trained], settings, labels)

    plans = [
        planned("embedding.ranking", model.labels, model, device=build.device) for model in data.current.some("model")
    ]
    for ranker in (found for found in data.current.all("ranker") if found.labels["fold"] in FOLDS):
        plans.append(planned("enrichment.measuring", ranker.labels, ranker, data.current.one("lexicon")))
    for protocol, name, fold in product(TESTS_ON, BASELINES, FOLDS):
        labels = {"protocol": protocol, "model": name, "recipe": "none", "engine": "none", "fold": fold}
        plans.append(planned("evaluation.baselines", labels))

    def task(plan: Plan) -> Callable[..., Any]:
        return (_word_task if plan.labels["protocol"] == PAPER_PROTOCOL else _synset_task)(data, plan)

    def keep(plan: Plan, result: Any, seconds: float) -> Artifact:
        if plan.labels["protocol"] == PAPER_PROTOCOL:
            return build.add(plan, rank_table(data.split(plan), result), rank_seconds=seconds)
        return build.add(
            plan, edge_rank_table(data.table("synsets"), data.edges(plan)[1], result), rank_seconds=seconds
        )

    return build.in_parallel(plans, task, keep)


def predicted_triples(build: Build) -> list[Artifact]:
    """The best new triples of every current model's first fold."""
    data, code = FoldData(build), table_code("bengali_kg.embedding.prediction", *SPLITTING)
    count, origin = build.settings.predictions, data.current.one("source").facts["data"]
    settings = {"count": count, "data": origin, "device": build.device}
    plans = [
        Plan("predicted_triples", code, [*data.inputs(*TRAINS_ON[PAPER_PROTOCOL]), model], settings, model.labels)
        for model in data.current.some("model", protocol=PAPER_PROTOCOL, fold=FOLDS[0])
    ]

    def task(plan: Plan) -> Callable[..., Any]:
        from bengali_kg.embedding.prediction import best_new_triples

        return partial(best_new_triples, data.model(plan), data.split(plan), count, build.device)

    def keep(plan: Plan, result: Any, seconds: float) -> Artifact:
        triples, scores = result
        rows = triple_table(data.split(plan).vocabulary, triples, score=scores, data=[origin] * len(scores))
        return build.add(plan, rows)

    return build.in_parallel(plans, task, keep)


def _word_task(data: FoldData, plan: Plan) -> Callable[..., Any]:
    from bengali_kg.embedding.ranking import filtered_ranks

    split = data.split(plan)
    if baseline := BASELINES.get(plan.labels["model"]):
        return lambda progress: baseline(split)
    return partial(filtered_ranks, data.model(plan), split, data.build.device)


def _synset_task(data: FoldData, plan: Plan) -> Callable[..., Any]:
    from bengali_kg.enrichment.measuring import ranker_ranks

    synsets, (training, test) = data.table("synsets"), data.edges(plan)
    if baseline := BASELINES.get(plan.labels["model"]):
        return lambda progress: tail_ranks(baseline, synsets, training, test)
    if plan.labels["model"] == "ranker":
        return partial(ranker_ranks, data.ranker(plan), data.lexicon, training, test)
    return partial(embedding_ranks, data.model(plan), synsets, data.table("senses"), training, test, data.build.device)

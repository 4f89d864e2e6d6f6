"""The steps from ranks to the summary."""

from functools import partial
from statistics import mean

import pyarrow as pa

from bengali_kg.build.context import Build, table_code
from bengali_kg.build.folds import split_facts
from bengali_kg.evaluation.folds import FOLDS, PAPER_PROTOCOL
from bengali_kg.evaluation.metrics import fold_metrics, relation_metrics, summarise
from bengali_kg.evaluation.paper import PUBLISHED
from bengali_kg.warehouse import history
from bengali_kg.warehouse.artifacts import Artifact, Current, Labels, Plan
from bengali_kg.warehouse.records import METRIC_HISTORY
from bengali_kg.warehouse.snapshots import add_to_snapshot


def metrics(build: Build) -> list[Artifact]:
    current, code = build.store.current(), table_code(relation_metrics.__module__)
    artifacts, evaluations = [], []
    for ranks in current.some("ranks"):
        plan = Plan("metrics", code, [ranks], labels=ranks.labels)
        artifacts.append(build.store.find(plan) or build.add(plan, relation_metrics(build.read(ranks))))
        for model in [*current.all("model", **ranks.labels), *current.all("ranker", **ranks.labels)]:
            evaluations.append({"id": model.facts["id"], **fold_metrics(build.read(artifacts[-1]))})
    history.append(build.store, "evaluations", evaluations)
    return build.publish(artifacts)


def evaluation_summary(build: Build) -> list[Artifact]:
    """One row for each experiment that has all of its folds."""
    current, code = build.store.current(), table_code(summarise.__module__)
    artifacts = []
    for first in current.some("metrics", fold=FOLDS[0]):
        labels = {label: value for label, value in first.labels.items() if label != "fold"}
        if len(folds := current.all("metrics", **labels)) == len(FOLDS):
            circumstances = _circumstances(current, labels)
            plan = Plan("evaluation_summary", code, folds, circumstances, labels)
            artifacts.append(build.table(plan, partial(_summary_row, build, folds, circumstances)))
    if artifacts:
        add_to_snapshot(build.store, METRIC_HISTORY, current.release, pa.concat_tables(map(build.read, artifacts)))
    return build.publish(artifacts)


def _summary_row(build: Build, folds: list[Artifact], circumstances: dict[str, object]) -> pa.Table:
    return pa.Table.from_pylist([summarise([build.read(fold) for fold in folds]) | circumstances])


def _circumstances(current: Current, labels: Labels) -> dict[str, object]:
    trained = [
        *current.all("model", **labels),
        *(r for r in current.all("ranker", **labels) if r.labels["fold"] in FOLDS),
    ]
    trainings = [model.facts for model in trained] or [{"train_seconds": 0.0, "device": "cpu"}]
    data = current.one("source").facts["data"]
    return {
        "train_seconds": mean(training["train_seconds"] for training in trainings),
        "rank_seconds": mean(ranks.facts["rank_seconds"] for ranks in current.all("ranks", **labels)),
        "device": "+".join(sorted({training["device"] for training in trainings})),
        "data": data,
        "published_mrr": PUBLISHED.get(labels["model"], {}).get("mrr")
        if (data, labels["protocol"]) == ("bengali", PAPER_PROTOCOL)
        else None,
        **split_facts(current, labels["protocol"]),
    }

"""What the history keeps of each kind of result."""

from collections.abc import Callable

import pyarrow as pa

from bengali_kg.evaluation.folds import FOLDS
from bengali_kg.evaluation.leak_free import LEAK_FREE
from bengali_kg.evaluation.metrics import fold_metrics
from bengali_kg.evaluation.new_words import NEW_WORDS
from bengali_kg.pipeline.run import Run
from bengali_kg.warehouse import history
from bengali_kg.warehouse.artifacts import Artifact
from bengali_kg.warehouse.parquet import read_table
from bengali_kg.warehouse.records import TRAININGS
from bengali_kg.warehouse.schema import Table
from bengali_kg.warehouse.snapshots import add_to_snapshot

_TEST_SETS = {LEAK_FREE: "edge_folds", NEW_WORDS: "word_folds"}


def split_facts(folds: Artifact) -> dict[str, int]:
    """Given the test sets of any protocol."""
    return {"split_seed": folds.facts["split_seed"], "held_out": folds.facts["rows"] // len(FOLDS)}


def record_trainings(run: Run, trained: list[Artifact]) -> None:
    """At once, so that those of a run that fails are there too, unless the history does not have their release yet."""
    current, data, records = run.staging.current(), run.data, []
    for artifact in trained:
        known = {"train_seconds": artifact.facts["seconds"], "device": "cpu", **artifact.labels, **artifact.facts}
        if artifact.name == "ranker":
            known["train_seconds"] += current.one("link_scorer").facts["seconds"]
        known |= split_facts(current.one(_TEST_SETS.get(known["protocol"], "folds")))
        known |= {"release": current.release, "data": data, "seed": known.get("settings", {}).get("seed")}
        records.append({column.name: known[column.name] for column in TRAININGS.columns if column.name in known})
    if run.new_release and run.staging.is_holding:
        run.staging.once_shown(lambda: history.append(run.store, "trainings", records))
    else:
        history.append(run.store, "trainings", records)


def record_evaluations(run: Run, metrics: list[Artifact]) -> None:
    """A training that is ranked again, with other results, gets a new revision."""
    current, records = run.staging.current(), []
    latest = {record["id"]: record for record in history.read_log(run.store, "evaluations")}
    for part in metrics:
        rankers = [*current.all("ranker", **part.labels), *current.all("word_ranker", **part.labels)]
        for trained in [*current.all("model", **part.labels), *rankers]:
            record = {"id": trained.facts["id"], **fold_metrics(read_table(run.store, part))}
            if not (earlier := latest.get(record["id"])):
                records.append(record)
            elif not record.items() <= earlier.items():
                records.append(record | {"revision": earlier.get("revision", 0) + 1})
    run.staging.once_shown(lambda: history.append(run.store, "evaluations", records))


def record_in(snapshots: Table) -> Callable[[Run, list[Artifact]], None]:
    def record(run: Run, made: list[Artifact]) -> None:
        parts = [part for part in made if part.name == made[0].name]  # of the function's first output
        release, rows = run.staging.current().release, pa.concat_tables(read_table(run.store, part) for part in parts)
        run.staging.once_shown(lambda: add_to_snapshot(run.store, snapshots, release, rows))

    return record

"""What the UI shows of an asset."""

import base64
import re
from collections.abc import Iterable, Sequence
from typing import Any

import dagster as dg

from bengali_kg.build.context import Build
from bengali_kg.charts import fold_losses, loss_chart
from bengali_kg.report import REPORT
from bengali_kg.summary import Section, summarise_results
from bengali_kg.warehouse.artifacts import Artifact, Plan
from bengali_kg.warehouse.code import code_version
from bengali_kg.warehouse.parquet import first_rows
from bengali_kg.warehouse.schema import Table
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.tables import TABLES
from bengali_kg.wordnet.sample import SAMPLE_NOTICE

PREVIEW_ROWS = 10


def column_schema(table: Table) -> dg.TableSchema:
    return dg.TableSchema([dg.TableColumn(column.name, column.kind, column.description) for column in table.columns])


def asset_metadata(build: Build, artifacts: list[Artifact]) -> dict[str, Any]:
    current = build.store.current()
    source = current.one("source").facts
    computed = sum(artifact.key in build.computed for artifact in artifacts)
    metadata: dict[str, Any] = {
        "data": SAMPLE_NOTICE
        if source["data"] == "sample"
        else f"{source['language'].title()} from {source['origin']}",
        "computed": computed,
        "from cache": len(artifacts) - computed,
    }
    if artifacts[0].name == "model":
        return metadata | _training(build.store, artifacts)
    if artifacts[0].name == "report":
        return metadata | {"path": dg.MetadataValue.path(build.store.root / REPORT)}
    if artifacts[0].name == "ranker":
        return metadata | {"train seconds": round(sum(fold.facts["train_seconds"] for fold in artifacts), 1)}
    metadata["dagster/row_count"] = sum(artifact.facts["rows"] for artifact in artifacts)
    if artifacts[0].name != "evaluation_summary":
        return metadata | {"preview": _preview(build, artifacts)}
    return metadata | {"results": sections_markdown(summarise_results(build.store))}


def sections_markdown(sections: Iterable[Section]) -> dg.MetadataValue[str]:
    parts = (
        part
        for title, header, rows, notes in sections
        for part in ([f"**{_escaped(title)}**", _markdown_table(header, rows)] if rows else [])
        + list(map(_escaped, notes))
    )
    return dg.MetadataValue.md("\n\n".join(parts))


def _preview(build: Build, artifacts: list[Artifact]) -> dg.MetadataValue[str]:
    each = max(1, PREVIEW_ROWS // len(artifacts))
    rows = [row.values() for artifact in artifacts for row in first_rows(build.store, artifact, each)]
    return dg.MetadataValue.md(_markdown_table(TABLES[artifacts[0].name].schema.names, rows))


def _training(store: Store, folds: list[Artifact]) -> dict[str, Any]:
    labels, facts = folds[0].labels, folds[0].facts
    return {
        "recipe": labels["recipe"],
        "engine": labels["engine"],
        "device": facts["device"],
        "precision": facts["precision"],
        "settings": dg.MetadataValue.json(facts["settings"]),
        "train seconds": round(sum(fold.facts["train_seconds"] for fold in folds), 1),
        "loss curves": dg.MetadataValue.md(f"![Loss by epoch](data:image/png;base64,{_loss_curves(store, folds)})"),
    }


def _loss_curves(store: Store, folds: list[Artifact]) -> str:
    """The chart in base64. It is cached, since drawing it would be most of a run that has nothing else to do."""
    labels = {label: folds[0].labels[label] for label in ("model", "recipe", "engine")}
    losses = fold_losses(folds)
    plan = Plan("loss_curves", code_version(loss_chart.__module__), folds, losses, labels)
    chart = store.find(plan) or store.add(plan, lambda folder: loss_chart(losses).savefig(folder / "chart.png"))
    store.publish([chart])
    return base64.b64encode((store.folder(chart) / "chart.png").read_bytes()).decode()


def _markdown_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [map(_cell, header), ["---"] * len(header), *(map(_cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case float():
            return str(round(value, 3))
        case list():
            return _escaped(", ".join(map(str, value)))
    return _escaped(str(value))


def _escaped(text: str) -> str:
    """Text from a wordnet stays text: no link, image, tag or new cell."""
    return re.sub(r"[\\`*_\[\]<>|&~!$]", r"\\\g<0>", " ".join(text.split()))

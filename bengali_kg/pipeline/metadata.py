"""What the UI shows of an asset."""

import base64
import re
from collections.abc import Iterable, Sequence
from typing import Any

import dagster as dg
import pyarrow.compute as pc

from bengali_kg.evaluation.folds import PAPER_PROTOCOL
from bengali_kg.pipeline.code import NUMERIC, code_version
from bengali_kg.pipeline.run import Run
from bengali_kg.report import REPORT
from bengali_kg.report.charts import fold_losses, loss_chart
from bengali_kg.report.methods import method_name
from bengali_kg.report.summary import Section
from bengali_kg.warehouse.artifacts import Artifact, Plan
from bengali_kg.warehouse.parquet import first_rows, read_table
from bengali_kg.warehouse.settled import read_decisions
from bengali_kg.warehouse.store import DECISIONS
from bengali_kg.warehouse.tables import TABLES
from bengali_kg.wordnet.sample import SAMPLE_NOTICE
from bengali_kg.wordnet.wording import reads

PREVIEW_ROWS = 10
UNSCORED = "Materialise ranks, metrics and evaluation_summary to score it, beside the other recipes."


def asset_metadata(run: Run, asset: str, made: list[Artifact], is_scored_next: bool) -> dict[str, Any]:
    """Given all that the asset's step has made."""
    if asset == DECISIONS:
        return {"entries": len(read_decisions(run.store))}
    own = [found for found in made if asset == (found.labels["model"] if found.name == "model" else found.name)]
    computed = sum(artifact.key in run.computed for artifact in own)
    source = run.staging.current().one("source").facts
    data = SAMPLE_NOTICE if source["data"] == "sample" else f"{source['language'].title()} from {source['origin']}"
    common = {"data": data, "computed": computed, "from cache": len(own) - computed}
    if own[0].name == "model":
        return _score(run, own, is_scored_next) | common | _training(run, own)
    if asset == "report":
        return common | {"path": dg.MetadataValue.path(run.store.root / REPORT)}
    if asset not in TABLES:
        return common | {"seconds": round(sum(artifact.facts["seconds"] for artifact in own), 1)}
    shown = {"results": _results(run, own)} if asset == "evaluation_summary" else {"preview": _preview(run, own)}
    return shown | common | {"dagster/row_count": sum(artifact.facts["rows"] for artifact in own)}


def sections_markdown(sections: Iterable[Section]) -> dg.MetadataValue[str]:
    parts = (
        part
        for title, header, rows, notes in sections
        for part in ([f"**{_escaped(title)}**", _markdown_table(header, rows)] if rows else [])
        + list(map(_escaped, notes))
    )
    return dg.MetadataValue.md("\n\n".join(parts))


def _results(run: Run, summaries: list[Artifact]) -> dg.MetadataValue[Any]:
    rows = [row for summary in summaries for row in first_rows(run.store, summary, 1)]
    rows.sort(key=lambda row: (row["protocol"] != PAPER_PROTOCOL, row["protocol"], -row["mrr"]))
    measures = {"MRR": "mrr", "Hits@1": "hits_at_1", "Hits@10": "hits_at_10"}
    return _table(
        {"protocol": row["protocol"], "model": method_name(row)} | {name: row[key] for name, key in measures.items()}
        for row in rows
    )


def _preview(run: Run, parts: list[Artifact]) -> dg.MetadataValue[Any]:
    each = max(1, PREVIEW_ROWS // len(parts))
    rows = [row for part in parts for row in first_rows(run.store, part, each)]
    if parts[0].name == "suggestions" and rows:
        return _table(_as_sentences(run, rows))
    if parts[0].name == "word_suggestions" and rows:
        return _table({name: row[name] for name in ("word", "synset_id", "confidence", "evidence")} for row in rows)
    return dg.MetadataValue.md(_markdown_table(list(rows[0]), (row.values() for row in rows)) if rows else "No rows.")


def _as_sentences(run: Run, suggestions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    synsets = read_table(run.store, run.staging.current().one("synsets"))
    ids = [row[end] for row in suggestions for end in ("head_id", "tail_id")]
    ends = synsets.filter(pc.field("synset_id").isin(ids)).to_pylist()
    names = {synset_id: f"the new synset {synset_id}" for synset_id in ids}
    names |= {end["synset_id"]: f"{', '.join(end['words'][:3])} ({end['synset_id']})" for end in ends}
    return [
        {
            "link": f"{names[row['head_id']]} {reads(row['relation'])} {names[row['tail_id']]}",
            "confidence": row["confidence"],
        }
        for row in suggestions
    ]


def _table(rows: Iterable[dict[str, Any]]) -> dg.MetadataValue[Any]:
    """The UI shows this in place, and markdown only behind a link."""
    return dg.MetadataValue.table(
        [dg.TableRecord({name: _rounded(value) for name, value in row.items()}) for row in rows]
    )


def _score(run: Run, folds: list[Artifact], is_scored_next: bool) -> dict[str, Any]:
    experiment = {label: folds[0].labels[label] for label in ("model", "recipe", "engine")}
    if summaries := run.staging.current().all("evaluation_summary", **experiment):
        return {"results": _results(run, summaries)}
    if not is_scored_next:
        run.reporter.note(f"{experiment['model']} has no score yet. {UNSCORED}")
    return {"results": "They are in evaluation_summary, once this run has ended." if is_scored_next else UNSCORED}


def _training(run: Run, folds: list[Artifact]) -> dict[str, Any]:
    labels, facts = folds[0].labels, folds[0].facts
    return {
        "recipe": labels["recipe"],
        "engine": labels["engine"],
        "device": facts["device"],
        "precision": facts["precision"],
        "settings": dg.MetadataValue.json(facts["settings"]),
        "leak_free settings": dg.MetadataValue.json(folds[-1].facts["settings"]),
        "train seconds": round(sum(fold.facts["seconds"] for fold in folds), 1),
        "loss curves": dg.MetadataValue.md(f"![Loss by epoch](data:image/png;base64,{_loss_curves(run, folds)})"),
    }


def _loss_curves(run: Run, folds: list[Artifact]) -> str:
    """The chart in base64. It is cached, since drawing it would be most of a run that has nothing else to do."""
    labels = {label: folds[0].labels[label] for label in ("model", "recipe", "engine")}
    losses, inputs = fold_losses(folds), {fold.address: fold.digest for fold in folds}
    plan = Plan("loss_curves", code_version(loss_chart, NUMERIC), inputs, losses, labels)
    chart = run.store.find(plan) or run.store.add(plan, lambda to: loss_chart(losses).savefig(to / "chart.png"), {})
    run.staging.publish([chart])
    return base64.b64encode((run.store.folder(chart) / "chart.png").read_bytes()).decode()


def _markdown_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [map(_cell, header), ["---"] * len(header), *(map(_cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _rounded(value: Any) -> Any:
    return round(value, 3) if isinstance(value, float) else value


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case list():
            return _escaped(", ".join(map(str, value)))
    return _escaped(str(_rounded(value)))


def _escaped(text: str) -> str:
    """Text from a wordnet stays text: no link, image, tag or new cell."""
    return re.sub(r"[\\`*_\[\]<>|&~!$]", r"\\\g<0>", " ".join(text.split()))

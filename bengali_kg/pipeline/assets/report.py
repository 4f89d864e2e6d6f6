"""The report."""

from collections.abc import Sequence

import pyarrow as pa

from bengali_kg.editing.settlement import settle
from bengali_kg.editing.verdicts import Entry
from bengali_kg.pipeline.declaring import Files, Task, asset
from bengali_kg.report.page import Page, render, template_version
from bengali_kg.warehouse.artifacts import Artifact
from bengali_kg.warehouse.history import Record
from bengali_kg.warehouse.settled import settled_tables
from bengali_kg.warehouse.views import connect_to

REPORT = Files(
    "report",
    "The results as one HTML file that needs nothing else, to send to a colleague.",
    "bengali_kg.report.page:Page",
)


@asset(REPORT, each=lambda run: [Task({}, {"template": template_version()})])
def report(
    source: Artifact,
    synsets: pa.Table,
    senses: pa.Table,
    edges: pa.Table,
    rejected_rows: pa.Table,
    changes: pa.Table,
    foreign_edges: pa.Table,
    base_synsets: pa.Table,
    base_edges: pa.Table,
    decisions: Sequence[Entry],
    triples: Artifact,
    model: list[Artifact],
    leakage: pa.Table,
    metrics: pa.Table,
    evaluation_summary: pa.Table,
    comparisons: pa.Table,
    calibration: pa.Table,
    findings: pa.Table,
    suggestions: pa.Table,
    moves: pa.Table,
    word_suggestions: pa.Table,
    common_words: pa.Table,
    parallel_synsets: pa.Table,
    dictionary: pa.Table,
    thesaurus: pa.Table,
    release: Record,
    template: str,  # only so that the key covers it
) -> Page:
    wordnet = {"synsets": synsets, "senses": senses, "edges": edges, "rejected_rows": rejected_rows, "changes": changes}
    scores = {
        "leakage": leakage,
        "metrics": metrics,
        "evaluation_summary": evaluation_summary,
        "comparisons": comparisons,
        "calibration": calibration,
    }
    words = {
        "word_suggestions": word_suggestions,
        "common_words": common_words,
        "parallel_synsets": parallel_synsets,
        "dictionary": dictionary,
        "thesaurus": thesaurus,
    }
    settled = settled_tables(settle(decisions, synsets, edges, foreign_edges, base_synsets, base_edges))
    with connect_to(
        **wordnet, **scores, **words, **settled, findings=findings, suggestions=suggestions, moves=moves
    ) as views:
        return render(views, release | source.facts, triples.facts["rows"], model)

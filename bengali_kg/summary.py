"""The results in words and cells, for the terminal and the UI alike."""

from typing import Any, NamedTuple

from bengali_kg.evaluation import paper
from bengali_kg.evaluation.baselines import BASELINES
from bengali_kg.evaluation.folds import FOLDS
from bengali_kg.evaluation.metrics import METRICS
from bengali_kg.recipes import MODELS
from bengali_kg.warehouse.artifacts import Current
from bengali_kg.warehouse.parquet import read_table
from bengali_kg.warehouse.store import Store
from bengali_kg.wordnet.sample import SAMPLE_NOTICE

HEADER = ["model", "recipe", "MRR", "Hits@1", "Hits@3", "Hits@10"]


class Summary(NamedTuple):
    rows: list[list[str]]
    notes: list[str]


def describe_data(current: Current) -> str:
    source = current.one("source").facts
    tables = [table for name in ("synsets", "edges", "triples", "rejected_rows") for table in current.all(name)]
    counts = ", ".join(f"{table.facts['rows']:,} {table.name.replace('_', ' ')}" for table in tables)
    return f"{source['language'].title()} from {source['origin']}: {counts}."


def summarise_results(store: Store, current: Current) -> Summary:
    results = [row for part in current.all("evaluation_summary") for row in read_table(store, part).to_pylist()]
    results.sort(key=lambda row: ([*BASELINES, *MODELS].index(row["model"]), row["recipe"]))
    rows = [[row["model"], _recipe(row), *(_spread(row, name) for name in METRICS)] for row in results]
    notes = _method(current, results) if results else []
    data = current.one("source").facts["data"]
    if data == "sample":
        notes.append(SAMPLE_NOTICE)
    if data == "bengali" and results:
        for model, figures in paper.PUBLISHED.items():
            rows.append([model, "published", *(f"{figures[name]:.3f}" for name in METRICS)])
        notes.append(_difference_from_paper(store, current))
    return Summary(rows, notes)


def _recipe(row: dict[str, Any]) -> str:
    return "baseline" if row["model"] in BASELINES else str(row["recipe"])


def _spread(row: dict[str, Any], metric: str) -> str:
    return f"{row[metric]:.3f} ±{row[f'{metric}_std']:.3f}".replace("±0.", "±.")


def _method(current: Current, results: list[dict[str, Any]]) -> list[str]:
    size = current.one("folds").facts["rows"] // len(FOLDS)
    engines = sorted({f"{row['engine']} on {row['device']}" for row in results if row["model"] in MODELS})
    return [
        f"Filtered ranks among all words: mean ± standard deviation over {len(FOLDS)} folds of {size:,} test triples. "
        f"Trained with {', '.join(engines) or 'nothing yet'}.",
        "This is the paper's protocol, in which most test triples have their inverse in training. It measures recall "
        "of what the wordnet already says, so compare the models with inverse_lookup.",
    ]


def _difference_from_paper(store: Store, current: Current) -> str:
    edges = read_table(store, current.one("edges"))
    return (
        f"Published: Bhattacharyya and Jana (2022), with other folds, on {paper.SYNSETS:,} synsets, {paper.EDGES:,} "
        f"edges and {paper.RELATIONS} relations. This data has {current.one('synsets').facts['rows']:,}, "
        f"{len(edges):,} and {len(edges['relation'].unique())}."
    )

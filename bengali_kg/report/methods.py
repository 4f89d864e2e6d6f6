"""The methods that were measured: their names, their order, and how two of them compare."""

from typing import Any

import duckdb

from bengali_kg.embedding.recipes import MODELS
from bengali_kg.evaluation.baselines import BASELINES
from bengali_kg.evaluation.leak_free import NO_ONTOLOGY
from bengali_kg.evaluation.new_words import WORD_BASELINES
from bengali_kg.evaluation.outside import OUTSIDE

ORDER = [*BASELINES, *WORD_BASELINES, *MODELS, NO_ONTOLOGY, "ranker", "word_ranker"]
_METHOD = ("model", "recipe", "engine")

type Connection = duckdb.DuckDBPyConnection
type Row = dict[str, Any]


def dicts(connection: Connection, sql: str, *parameters: object) -> list[Row]:
    rows = connection.execute(sql, parameters).fetchall()
    return [dict(zip((column[0] for column in connection.description or []), row, strict=True)) for row in rows]


def results_of(connection: Connection, protocol: str) -> list[Row]:
    """Ours in their order, and then those of other people."""
    results = dicts(connection, "FROM evaluation_summary WHERE protocol = ? ORDER BY model", protocol)
    places = {name: place for place, name in enumerate(ORDER)}
    return sorted(
        results, key=lambda row: (places.get(row["model"], len(ORDER)), row["recipe"], row["engine"] != "torch")
    )


def method_name(labels: Row) -> str:
    return labels["model"] + ("" if recipe_name(labels) in ("none", "tuned", OUTSIDE) else f" {recipe_name(labels)}")


def recipe_name(labels: Row) -> str:
    return labels["recipe"] + (" on dglke" if labels["engine"] == "dglke" else "")


def is_baseline(row: Row) -> bool:
    return row["engine"] == "none"


def best_first(results: list[Row]) -> list[Row]:
    return sorted(results, key=lambda row: -row["mrr"])


def contrast(connection: Connection, one: Row, other: Row) -> str:
    """They tie if the interval holds 0, or if folds differ by more than they do: it leaves out the luck of training."""
    sql = """
        SELECT difference, low, high FROM comparisons
        WHERE (protocol, model, recipe, engine, other_model, other_recipe, other_engine) = (?, ?, ?, ?, ?, ?, ?)
    """
    keys = [one["protocol"], *(row[label] for row in (one, other) for label in _METHOD)]
    if not (found := connection.execute(sql, keys).fetchone()):
        return ""
    difference, low, high = found
    is_sure, is_small = not low <= 0 <= high, abs(difference) < max(one["mrr_std"], other["mrr_std"])
    verb = "ties with" if is_small or not is_sure else "beats" if difference > 0 else "loses to"
    return (
        f"{method_name(one)} {verb} {method_name(other)}, with MRR {one['mrr']:.3f} against {other['mrr']:.3f} "
        f"(95% interval of the difference: {low:+.3f} to {high:+.3f}"
        + (", but the folds differ by more)." if is_sure and is_small else ").")
    )

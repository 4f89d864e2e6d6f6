"""From ranks to the figures that are reported."""

from statistics import fmean, mean, stdev

import pyarrow as pa

from bengali_kg.base.relational import query

METRICS = ("mrr", "hits_at_1", "hits_at_3", "hits_at_10")


def relation_metrics(ranks: pa.Table) -> pa.Table:
    """One fold's metrics for each relation. A tie for the first two places has rank 1.5, and is no hit at 1."""
    return query(
        """
        SELECT relation, count(*) AS queries, avg(1 / rank ORDER BY rank) AS mrr,
            avg((rank <= 1)::INT) AS hits_at_1, avg((rank <= 3)::INT) AS hits_at_3,
            avg((rank <= 10)::INT) AS hits_at_10,
            count(*) FILTER (words_linked) AS linked_queries,
            avg(1 / rank ORDER BY rank) FILTER (words_linked) AS linked_mrr,
            avg(1 / rank ORDER BY rank) FILTER (NOT words_linked) AS unlinked_mrr
        FROM ranks GROUP BY relation ORDER BY relation
        """,
        ranks=ranks,
    )


def fold_metrics(metrics: pa.Table) -> dict[str, float]:
    """One fold's metrics over all of its queries, given those of each relation."""
    weights = metrics["queries"].to_pylist()
    return {name: fmean(metrics[name].to_pylist(), weights) for name in METRICS}


def summarise(folds: list[pa.Table]) -> dict[str, float]:
    """The mean of each metric over the folds, and its sample standard deviation."""
    figures = [fold_metrics(metrics) for metrics in folds]
    values = {name: [fold[name] for fold in figures] for name in METRICS}
    return {name: mean(values[name]) for name in METRICS} | {f"{name}_std": stdev(values[name]) for name in METRICS}


def paired_differences(ranks: pa.Table) -> pa.Table:
    """For every two methods of a protocol, the difference in MRR on the same queries, and its 95% interval.

    The queries of one head word rise and fall together, so its sum is what counts as one observation.
    """
    return query(
        """
        WITH heads AS MATERIALIZED (
            SELECT protocol, model, recipe, engine, fold, head, count(*) AS queries,
                sum((1 / rank)::DECIMAL(18, 12)) AS total
            FROM ranks GROUP BY ALL
        ), pairs AS (
            SELECT protocol, one.model, one.recipe, one.engine,
                other.model AS other_model, other.recipe AS other_recipe, other.engine AS other_engine,
                one.queries, (one.total - other.total)::DOUBLE AS gain
            FROM heads one JOIN heads other USING (protocol, fold, head)
            WHERE (one.model, one.recipe, one.engine) != (other.model, other.recipe, other.engine)
        ), sums AS (
            SELECT COLUMNS(* EXCLUDE (queries, gain)), sum(queries) AS n, sum(gain) / n AS lead,
                sum(gain ** 2) - 2 * lead * sum(gain * queries) + lead ** 2 * sum(queries ** 2) AS squares
            FROM pairs GROUP BY ALL
        )
        SELECT * EXCLUDE (n, lead, squares), round(lead, 6) AS difference,
            round(lead - 1.96 * sqrt(greatest(squares, 0)) / n, 6) AS low,
            round(lead + 1.96 * sqrt(greatest(squares, 0)) / n, 6) AS high
        FROM sums ORDER BY ALL
        """,
        ranks=ranks,
    )

"""The paper's protocol: hold out word triples at random."""

import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.base.relational import query

PAPER_PROTOCOL = "paper"
FOLDS = (1, 2, 3)
BUCKETS = len(FOLDS) + 1  # the last is for validation


def hold_out(triples: pa.Table, size: int, seed: int) -> dict[str, pa.Table]:
    """Three test sets (`folds`) and a `validation` set, all disjoint, of `size` triples or a tenth of the graph.

    They are the first triples in the order of a seeded hash, so a small change to the graph moves them little. The
    last triple of each word and of each relation is never held out, which keeps all of them in every training set.
    """
    spare = query(
        """
        WITH hashed AS MATERIALIZED (
            SELECT *, md5_number_lower(concat_ws(chr(9), $seed, head, relation, tail)) AS draw FROM triples
        ), anchors AS (
            SELECT max(draw) AS draw FROM (SELECT unnest([head, tail]) AS word, draw FROM hashed) GROUP BY word
            UNION SELECT max(draw) FROM hashed GROUP BY relation
        )
        SELECT head, relation, tail FROM hashed ANTI JOIN anchors USING (draw) ORDER BY draw, head, relation, tail
        """,
        {"seed": str(seed)},
        triples=triples,
    )
    size = min(size, len(triples) // 10, len(spare) // BUCKETS)
    if size == 0:
        raise UserError(
            f"The graph is too small to evaluate on: it has {len(triples)} triples, and {len(spare)} of them can be "
            f"held out without losing a word or a relation. It needs at least 10 and {BUCKETS}."
        )
    order = [(column, "ascending") for column in spare.column_names]
    *tests, validation = (
        spare.slice(bucket * size, size)
        .sort_by(order)
        .add_column(0, "fold", pa.repeat(bucket + 1, size))
        .add_column(0, "protocol", pa.repeat(PAPER_PROTOCOL, size))
        for bucket in range(BUCKETS)
    )
    return {"folds": pa.concat_tables(tests), "validation": validation.drop_columns("fold")}

"""SQL over Arrow tables, which is how all relational work is done."""

from collections.abc import Mapping, Sequence
from functools import cache

import duckdb
import pyarrow as pa


def query(sql: str, parameters: Mapping[str, object] | None = None, /, **tables: pa.Table) -> pa.Table:
    """Run `sql` with each keyword as a table of that name, and each parameter as `$name`."""
    with _database().cursor() as connection:
        connection.execute("SET enable_progress_bar = false")
        for name, table in tables.items():
            # DuckDB gives each batch to one thread.
            connection.register(name, pa.Table.from_batches(table.to_batches(50_000), table.schema))
        return connection.sql(sql, params=parameters).to_arrow_table()


@cache
def _database() -> duckdb.DuckDBPyConnection:
    """Opening a database takes longer than most queries on a small wordnet. Each cursor has its own tables."""
    return duckdb.connect()


def table_of(rows: Sequence[tuple[object, ...]], *columns: str) -> pa.Table:
    return pa.table({column: [row[i] for row in rows] for i, column in enumerate(columns)})

"""The DuckDB views over the current artifacts and the history."""

import glob
from collections.abc import Iterator
from pathlib import Path

import duckdb

from bengali_kg.errors import UserError
from bengali_kg.warehouse import decisions
from bengali_kg.warehouse.artifacts import Current
from bengali_kg.warehouse.history import Log, log_path
from bengali_kg.warehouse.store import PARQUET, Store
from bengali_kg.warehouse.tables import (
    BOOLEAN,
    INTEGER,
    INTEGERS,
    JSON,
    REAL,
    REALS,
    TABLES,
    TEXT,
    TEXTS,
    Table,
    describe,
)
from bengali_kg.wordnet.lookup import MACROS
from bengali_kg.wordnet.sample import SAMPLE_NOTICE

_SQL_TYPES = {
    TEXT: "VARCHAR",
    INTEGER: "BIGINT",
    REAL: "DOUBLE",
    BOOLEAN: "BOOLEAN",
    TEXTS: "VARCHAR[]",
    INTEGERS: "BIGINT[]",
    REALS: "DOUBLE[]",
    JSON: "JSON",
}
_LOG_COLUMNS: dict[Log, dict[str, str]] = {
    "trainings": {
        "id": "VARCHAR",
        "time": "TIMESTAMP",
        **dict.fromkeys(["release", "data", "protocol", "model", "recipe", "engine"], "VARCHAR"),
        "fold": "BIGINT",
        "settings": "JSON",
        **dict.fromkeys(["seed", "split_seed", "held_out"], "BIGINT"),
        **dict.fromkeys(["device", "precision"], "VARCHAR"),
        "train_seconds": "DOUBLE",
        "losses": "DOUBLE[]",
    },
    "evaluations": {"id": "VARCHAR", **dict.fromkeys(["mrr", "hits_at_1", "hits_at_3", "hits_at_10"], "DOUBLE")},
    "decisions": decisions.LOG_COLUMNS,
}


def holds_sample(current: Current) -> bool:
    return any(source.facts["data"] == "sample" for source in current.all("source"))


def connect(store: Store) -> duckdb.DuckDBPyConnection:
    """The views in memory. This never opens `warehouse.duckdb`, which another client may have locked."""
    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    try:
        connection.execute(view_script(store))
    except duckdb.Error as error:
        raise UserError(f"{store.root} is damaged: {error}. `bengali-kg run` rebuilds what can be rebuilt.") from error
    return connection


def view_script(store: Store) -> str:
    current = store.current()
    statements = [statement for table in TABLES.values() for statement in _table_view(store, current, table)]
    trainings, evaluations = _log(store, "trainings"), _log(store, "evaluations")
    return ";\n".join(
        [
            MACROS,
            f"CREATE VIEW decision_log AS {_log(store, 'decisions')}",
            "COMMENT ON VIEW decision_log IS 'Every verdict ever imported, revised ones included.'",
            *statements,
            f"CREATE VIEW runs AS FROM ({trainings}) LEFT JOIN ({evaluations}) USING (id) ORDER BY time, id",
            "COMMENT ON VIEW runs IS 'Every training ever made here, with its test metrics once it was ranked.'",
        ]
    )


def _table_view(store: Store, current: Current, table: Table) -> Iterator[str]:
    # The empty half gives the view all its columns, also when nothing is built or an older version built it.
    select = _no_rows({column.name: _SQL_TYPES[column.type] for column in table.schema})
    if files := ", ".join(_file(store.folder(artifact) / PARQUET) for artifact in current.all(table.name)):
        select += f" UNION ALL BY NAME FROM read_parquet([{files}], union_by_name = true, hive_partitioning = false)"
    if table.name == "suggestions":
        yield decisions.VIEWS  # they need synsets, which comes earlier
        select = decisions.undecided(select)
    yield f"CREATE VIEW {table.name} AS {select}"
    comment = f"{table.description} {SAMPLE_NOTICE}" if holds_sample(current) else table.description
    yield f"COMMENT ON VIEW {table.name} IS {_text(comment)}"
    for column in table.schema:
        yield f'COMMENT ON COLUMN {table.name}."{column.name}" IS {_text(describe(column))}'


def _log(store: Store, log: Log) -> str:
    path, columns = log_path(store, log), _LOG_COLUMNS[log]
    if not path.exists():
        return _no_rows(columns)
    return (
        f"FROM read_json({_file(path)}, format = 'newline_delimited', columns = {columns}, hive_partitioning = false)"
    )


def _no_rows(columns: dict[str, str]) -> str:
    return "SELECT " + ", ".join(f'NULL::{kind} AS "{name}"' for name, kind in columns.items()) + " WHERE false"


def _file(path: Path) -> str:
    """DuckDB reads every path as a pattern."""
    return _text(glob.escape(path.as_posix()))


def _text(value: str) -> str:
    """A view's definition can't take parameters."""
    return "'" + value.replace("'", "''") + "'"

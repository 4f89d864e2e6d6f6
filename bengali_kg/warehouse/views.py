"""The DuckDB views over the current artifacts and the history."""

import glob
from collections.abc import Iterable, Iterator
from pathlib import Path

import duckdb

from bengali_kg.errors import UserError
from bengali_kg.warehouse import decisions, macros, records
from bengali_kg.warehouse.artifacts import Current
from bengali_kg.warehouse.history import Log, log_path, snapshot_folder
from bengali_kg.warehouse.schema import Table, describe
from bengali_kg.warehouse.store import PARQUET, Store
from bengali_kg.warehouse.tables import TABLES
from bengali_kg.wordnet.lookup import MACROS
from bengali_kg.wordnet.sample import SAMPLE_NOTICE

_OF_HISTORY = (
    *(records.DECISION_LOG, records.DECISIONS, records.ACCEPTED_LINKS, records.LINKS),
    *(records.RELEASES, records.TRAININGS, records.EVALUATIONS, *records.SNAPSHOTS),
)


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
    notice = f" {SAMPLE_NOTICE}" if holds_sample(current) else ""
    return ";\n".join(
        [
            MACROS,
            *_views(store, current),
            *(comment for table in TABLES.values() for comment in _comments(table, notice)),
            *(comment for table in _OF_HISTORY for comment in _comments(table)),
            *_table_macros(),
        ]
    )


def contents() -> dict[str, str]:
    """The description of each view and macro."""
    views = {table.name: table.description for table in (*TABLES.values(), *_OF_HISTORY)}
    return views | {f"{macro.name}({macro.parameter})": macro.description for macro in macros.TABLE_MACROS}


def _views(store: Store, current: Current) -> Iterator[str]:
    """Each after those that it reads."""
    selects = {
        name: _parquet(table, (store.folder(artifact) / PARQUET for artifact in current.all(name)))
        for name, table in TABLES.items()
    }
    suggestions = decisions.undecided(selects.pop("suggestions"))
    yield from (f"CREATE VIEW {name} AS {select}" for name, select in selects.items())
    yield f"CREATE VIEW decision_log AS {_log(store, 'decisions', records.DECISION_LOG)}"
    yield decisions.VIEWS
    yield f"CREATE VIEW suggestions AS {suggestions}"
    yield f"CREATE VIEW links AS {macros.LINKS}"
    yield f"CREATE VIEW releases AS {_log(store, 'releases', records.RELEASES)}"
    trainings = _log(store, "trainings", records.TRAININGS)
    evaluations = _log(store, "evaluations", records.EVALUATIONS)
    yield f"CREATE VIEW runs AS FROM ({trainings}) LEFT JOIN ({evaluations}) USING (id) ORDER BY time, id"
    for table in records.SNAPSHOTS:
        select = _parquet(table, sorted(snapshot_folder(store, table.name).glob("[0-9]*.parquet")))
        yield f"CREATE VIEW {table.name} AS FROM ({select}) SEMI JOIN releases USING (release)"


def _comments(table: Table, notice: str = "") -> Iterator[str]:
    yield f"COMMENT ON VIEW {table.name} IS {_text(table.description + notice)}"
    for column in table.schema:
        yield f'COMMENT ON COLUMN {table.name}."{column.name}" IS {_text(describe(column))}'


def _table_macros() -> Iterator[str]:
    for name, parameter, description, select in macros.TABLE_MACROS:
        yield f"CREATE MACRO {name}({parameter}) AS TABLE {select}"
        yield f"COMMENT ON MACRO TABLE {name} IS {_text(description)}"


def _parquet(table: Table, paths: Iterable[Path]) -> str:
    # The empty half gives the view all its columns, also when nothing is built or an older version built it.
    if not (files := ", ".join(map(_file, paths))):
        return _no_rows(table)
    options = "union_by_name = true, hive_partitioning = false"
    return f"{_no_rows(table)} UNION ALL BY NAME FROM read_parquet([{files}], {options})"


def _log(store: Store, log: Log, table: Table) -> str:
    if not (path := log_path(store, log)).exists():
        return _no_rows(table)
    options = f"format = 'newline_delimited', columns = {table.sql_types}, hive_partitioning = false"
    return f"FROM read_json({_file(path)}, {options})"


def _no_rows(table: Table) -> str:
    return "SELECT " + ", ".join(f'NULL::{kind} AS "{name}"' for name, kind in table.sql_types.items()) + " WHERE false"


def _file(path: Path) -> str:
    """DuckDB reads every path as a pattern."""
    return _text(glob.escape(path.as_posix()))


def _text(value: str) -> str:
    """A view's definition can't take parameters."""
    return "'" + value.replace("'", "''") + "'"

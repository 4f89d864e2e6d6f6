"""The DuckDB views over the current artifacts and the history."""

import glob
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from bengali_kg.base.errors import UserError
from bengali_kg.warehouse import decisions, macros, records
from bengali_kg.warehouse.artifacts import Current
from bengali_kg.warehouse.history import Log, log_path, read_log, snapshot_files
from bengali_kg.warehouse.schema import Column, Table
from bengali_kg.warehouse.settled import OF_VERDICTS, SETTLED, settled_folder
from bengali_kg.warehouse.store import PARQUET, Store
from bengali_kg.warehouse.tables import TABLES
from bengali_kg.wordnet.lookup import MACROS, literal
from bengali_kg.wordnet.sample import SAMPLE_NOTICE

if TYPE_CHECKING:
    import pyarrow as pa

# These empty themselves once a newer release is in, even for a client that has an old catalogue open.
_RESULTS = (
    *("ranks", "metrics", "evaluation_summary", "comparisons", "trials", "calibration"),
    *("predicted_triples", "suggestions", "runners_up", "word_suggestions", "moves"),
)
_UNDECIDED = {
    "suggestions": decisions.undecided,
    "word_suggestions": decisions.undecided_words,
    "moves": decisions.undecided_moves,
}
_OF_HISTORY = (
    *(*SETTLED, records.EDITED_SENSES, records.LINKS),
    *(records.RELEASES, records.TRAININGS, records.EVALUATIONS, *records.SNAPSHOTS),
)


def holds_sample(current: Current) -> bool:
    return any(source.facts["data"] == "sample" for source in current.all("source"))


def connect(store: Store, comments: bool = False, with_decided: bool = False) -> duckdb.DuckDBPyConnection:
    """The views in memory. This never opens `warehouse.duckdb`, which another client may have locked."""
    connection = _quiet_connection()
    try:
        connection.execute(view_script(store, comments))
        for name in _UNDECIDED if with_decided else ():
            connection.execute(f"CREATE OR REPLACE VIEW {name} AS {_of_artifacts(store, store.current(), name)}")
    except duckdb.Error as error:
        raise UserError(f"{store.root} is damaged: {error}. `bengali-kg run` mends what it can.") from error
    return connection


def connect_to(**tables: pa.Table) -> duckdb.DuckDBPyConnection:
    """Only these tables, by their names, and what follows from them. They must include those of a settlement."""
    connection = _quiet_connection()
    for name, table in tables.items():
        connection.register(f"all_{name}" if name in _UNDECIDED else name, table)
    proposals = {name: f"FROM all_{name}" for name in _UNDECIDED}
    return connection.execute(";\n".join([MACROS, *_reviewed_views(proposals)]))


def view_script(store: Store, comments: bool) -> str:
    """Comments take a third of the time to run it, so they are left out where nobody can ask for them."""
    current = store.current()
    described = _comments(current) if comments else ()
    return ";\n".join(["BEGIN", MACROS, *_views(store, current), *described, "COMMIT"])


def contents() -> dict[str, str]:
    """The description of each view and macro."""
    views = {table.name: table.description for table in (*TABLES.values(), *_OF_HISTORY)}
    table_macros = {f"{macro.name}({macro.parameter})": macro.description for macro in macros.TABLE_MACROS}
    return views | table_macros | {"lookup_key(word)": "The key under which a word is found, however it is typed."}


def _quiet_connection() -> duckdb.DuckDBPyConnection:
    return duckdb.connect().execute("SET enable_progress_bar = false")


def _reviewed_views(proposals: dict[str, str]) -> Iterator[str]:
    """The views and the macros that show verdicts as soon as they are in."""
    yield "CREATE VIEW edited_senses AS SELECT unnest(words) AS word, synset_id FROM edited_synsets"
    yield f"CREATE VIEW links AS {macros.LINKS}"
    yield from (f"CREATE VIEW {name} AS {undecided(proposals[name])}" for name, undecided in _UNDECIDED.items())
    for macro in macros.TABLE_MACROS:
        yield f"CREATE MACRO {macro.name}({macro.parameter}) AS TABLE {macro.select}"


def _views(store: Store, current: Current) -> Iterator[str]:
    """Each after those that it reads."""
    selects = {name: _of_artifacts(store, current, name) for name in TABLES}
    yield f"CREATE VIEW releases AS {_log(store, 'releases', records.RELEASES.columns)}"
    still_last = f"(SELECT count(*) FROM releases) = {len(read_log(store, 'releases'))}"
    selects |= {name: f"FROM ({selects[name]}) WHERE {still_last}" for name in _RESULTS}
    selects["rejected_rows"] += f" UNION ALL BY NAME FROM ({selects['rejected_entries']})"
    proposals = {name: selects.pop(name) for name in _UNDECIDED}
    yield from (f"CREATE VIEW {name} AS {select}" for name, select in selects.items())
    yield from (f"CREATE VIEW {name} AS {select}" for name, select in _settled(store).items())
    yield from _reviewed_views(proposals)
    trainings = _log(store, "trainings", records.TRAININGS.columns)
    evaluations = _log(store, "evaluations", [*records.EVALUATIONS.columns, records.REVISION])
    yield f"""
        CREATE VIEW runs AS FROM ({trainings}) LEFT JOIN (
            SELECT * EXCLUDE (revision) FROM ({evaluations})
            QUALIFY row_number() OVER (PARTITION BY id ORDER BY revision DESC NULLS LAST) = 1
        ) USING (id) ORDER BY time, id
    """
    for table in records.SNAPSHOTS:
        select = _parquet(table, snapshot_files(store, table.name))
        yield f"CREATE VIEW {table.name} AS FROM ({select}) SEMI JOIN releases USING (release)"


def _of_artifacts(store: Store, current: Current, name: str) -> str:
    return _parquet(TABLES[name], (store.folder(artifact) / PARQUET for artifact in current.all(name)))


def _settled(store: Store) -> dict[str, str]:
    if not store.decisions_log.exists():
        unedited = {"edited_synsets": "FROM synsets", "edited_edges": "FROM edges"}
        return {table.name: _no_rows(table.columns) for table in OF_VERDICTS} | unedited
    folder = settled_folder(store)
    return {table.name: _parquet(table, [folder / f"{table.name}.parquet"]) for table in SETTLED}


def _comments(current: Current) -> Iterator[str]:
    for table in (*TABLES.values(), *_OF_HISTORY):
        notice = f" {SAMPLE_NOTICE}" if table.name in TABLES and holds_sample(current) else ""
        yield f"COMMENT ON VIEW {table.name} IS {literal(table.description + notice)}"
        for column in table.columns:
            yield f'COMMENT ON COLUMN {table.name}."{column.name}" IS {literal(column.description)}'
    for macro in macros.TABLE_MACROS:
        yield f"COMMENT ON MACRO TABLE {macro.name} IS {literal(macro.description)}"


def _parquet(table: Table, paths: Iterable[Path]) -> str:
    # The empty half gives the view all its columns, also when nothing is built or an older version built it.
    if not (files := ", ".join(map(_file, paths))):
        return _no_rows(table.columns)
    options = "union_by_name = true, hive_partitioning = false"
    return f"{_no_rows(table.columns)} UNION ALL BY NAME FROM read_parquet([{files}], {options})"


def _log(store: Store, log: Log, columns: Sequence[Column]) -> str:
    if not (path := log_path(store, log)).exists():
        return _no_rows(columns)
    types = {column.name: column.kind for column in columns}
    options = f"format = 'newline_delimited', columns = {types}, hive_partitioning = false"
    return f"FROM read_json({_file(path)}, {options})"


def _no_rows(columns: Sequence[Column]) -> str:
    return "SELECT " + ", ".join(f'NULL::{kind} AS "{name}"' for name, kind, *_ in columns) + " WHERE false"


def _file(path: Path) -> str:
    """DuckDB reads every path as a pattern."""
    return literal(glob.escape(path.as_posix()))

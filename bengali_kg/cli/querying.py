"""`bengali-kg sql`: a query's result as a table, CSV or JSON. The last two are streamed."""

import csv
import io
import json
import os
import re
import shutil
import signal
import sys
import textwrap
from collections.abc import Iterator
from contextlib import redirect_stdout

import duckdb

from bengali_kg.base.errors import UserError
from bengali_kg.base.text import visible
from bengali_kg.warehouse.api import Warehouse
from bengali_kg.warehouse.interruption import interruptible
from bengali_kg.warehouse.views import connect, contents, holds_sample
from bengali_kg.wordnet.sample import SAMPLE_NOTICE

TABLE_ROWS = 1000
BATCH = 20_000  # rows held at a time
_ABOUT_THE_CATALOGUE = re.compile("duckdb_|information_schema|pg_", re.IGNORECASE)
_CSV_FIELD = r"""if(regexp_matches({0}, '[",\r\n]'), '"' || replace({0}, '"', '""') || '"', coalesce({0}, ''))"""


def print_query(warehouse: Warehouse, query: str | None, output: str) -> None:
    store = warehouse.store()
    if not query and output == "table":
        _print_contents()
    else:
        with connect(store, comments=bool(_ABOUT_THE_CATALOGUE.search(query or ""))) as connection:
            try:
                interruptible(connection, lambda: _print_result(connection, query, output))
            except duckdb.Error as error:
                raise UserError(str(error)) from error
            except KeyboardInterrupt:
                os._exit(128 + signal.SIGINT)  # without waiting for a thread that may be stuck on a full pipe
    if holds_sample(store.current()):
        print(SAMPLE_NOTICE, file=sys.stderr)


def _print_result(connection: duckdb.DuckDBPyConnection, query: str | None, output: str) -> None:
    result = connection.sql(query) if query else _contents(connection)
    if result is None:
        print("The statement gave no rows. Tables made here last for one command.", file=sys.stderr)
    else:
        {"table": _print_table, "csv": _print_csv, "json": _print_json}[output](result)


def _print_contents() -> None:
    indent, width = max(map(len, contents())) + 2, max(60, _width())
    for name, description in contents().items():
        print(textwrap.fill(name.ljust(indent) + description, width, subsequent_indent=" " * indent))


def _contents(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyRelation:
    columns = [list(column) for column in zip(*contents().items(), strict=True)]
    return connection.sql("SELECT unnest(?) AS name, unnest(?) AS description", params=columns)


def _width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 10_000


def _print_table(result: duckdb.DuckDBPyRelation) -> None:
    with redirect_stdout(io.StringIO()) as table:
        result.show(max_width=_width(), max_rows=TABLE_ROWS)
    print(visible(table.getvalue()), end="")


def _print_csv(result: duckdb.DuckDBPyRelation) -> None:
    fields = ", ".join(_CSV_FIELD.format(f"#{place + 1}::VARCHAR") for place in range(len(result.columns)))
    # Readers skip an empty line.
    batches = _batches(result.project(f"""coalesce(nullif(concat_ws(',', {fields}), ''), '""')"""))
    csv.writer(sys.stdout, lineterminator="\n").writerow(result.columns)
    for lines in batches:
        print("\n".join(lines))


def _print_json(result: duckdb.DuckDBPyRelation) -> None:
    opening = "["
    for rows in _batches(result.set_alias("__row").project("to_json(__row)::VARCHAR")):
        sys.stdout.write(
            opening + ",\n".join(_finite(row) if "NaN" in row or "Infinity" in row else row for row in rows)
        )
        opening = ",\n"
    print("[]" if opening == "[" else "]")


def _batches(texts: duckdb.DuckDBPyRelation) -> Iterator[list[str]]:
    """By way of Arrow, since DuckDB's own iterator first computes the whole result."""
    batches = (batch.column(0).to_pylist() for batch in texts.to_arrow_reader(BATCH) if len(batch))
    return (list(map(visible, lines)) for lines in batches) if sys.stdout.isatty() else batches


def _finite(row: str) -> str:
    """JSON has no NaN and no infinity, so they become null."""
    return json.dumps(json.loads(row, parse_constant=lambda _: None), ensure_ascii=False)

"""`bengali-kg sql`: a query's result as a table, CSV or JSON."""

import csv
import json
import shutil
import sys

import duckdb

from bengali_kg.errors import UserError
from bengali_kg.warehouse.api import Warehouse
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.views import holds_sample
from bengali_kg.wordnet.sample import SAMPLE_NOTICE

TABLE_ROWS = 1000
LIST_VIEWS = """
    SELECT name, description FROM (
        SELECT view_oid AS place, view_name AS name, comment AS description FROM duckdb_views() WHERE NOT internal
        UNION ALL SELECT function_oid, function_name || '(' || parameters[1] || ')', comment FROM duckdb_functions()
        WHERE function_type = 'table_macro' AND NOT internal
    ) ORDER BY place
"""


def print_query(warehouse: Warehouse, query: str | None, output: str) -> None:
    with warehouse.connect() as connection:
        try:
            result = connection.sql(query or LIST_VIEWS)
            if result is None:
                print("The statement gave no rows. Tables made here last for one command.", file=sys.stderr)
            else:
                {"table": _print_table, "csv": _print_csv, "json": _print_json}[output](result)
        except duckdb.Error as error:
            raise UserError(str(error)) from error
    if holds_sample(Store(warehouse.path).current()):
        print(SAMPLE_NOTICE, file=sys.stderr)


def _print_table(result: duckdb.DuckDBPyRelation) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 10_000
    result.show(max_width=width, max_rows=TABLE_ROWS)


def _print_csv(result: duckdb.DuckDBPyRelation) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    rows = result.project("COLUMNS(*)::VARCHAR").iter_rows()
    writer.writerow(result.columns)
    writer.writerows(rows)


def _print_json(result: duckdb.DuckDBPyRelation) -> None:
    opening = "["
    for (text,) in result.set_alias("__row").project("to_json(__row)").iter_rows():
        sys.stdout.write(opening + (_finite(text) if "NaN" in text or "Infinity" in text else text))
        opening = ",\n"
    print("[]" if opening == "[" else "]")


def _finite(row: str) -> str:
    """JSON has no NaN and no infinity, so they become null."""
    return json.dumps(json.loads(row, parse_constant=lambda _: None), ensure_ascii=False)

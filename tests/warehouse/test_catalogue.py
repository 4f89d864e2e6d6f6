import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

from bengali_kg import Warehouse
from bengali_kg.warehouse.catalogue import refresh_catalogue
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.tables import TABLES
from tests.helpers import QUICK, build_all, edit, run_steps

CLIENT = """
import sys, duckdb
with duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True") as connection:
    for statement in sys.stdin:
        print(connection.execute(statement).fetchall(), flush=True)
"""
SMALLER = QUICK | {"test_size": 100}

EMPTY_FOR_THE_SAMPLE = (
    "rejected_rows",
    "rejected_entries",
    "foreign_edges",
    "trials",
    "changes",
    "thesaurus",
    "moves",
    "ontology",
    "ontology_nodes",
    "source_ids",
    "word_list",
)


@contextmanager
def client(path, read_only=False):
    """Another program that holds the file open, and runs the statements that it is given."""
    command = [sys.executable, "-c", CLIENT, path, str(read_only)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd="/") as process:

        def ask(statement):
            print(statement, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        yield ask


def count(path, table):
    with duckdb.connect(path) as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_every_view_has_its_declared_columns_under_an_awkward_path(complete):
    moved = complete.rename(complete.with_name("it's [বাংলা] fold=9 *"))
    refresh_catalogue(Store(moved), pytest.fail)
    with duckdb.connect(moved / "warehouse.duckdb") as connection:
        for name, table in TABLES.items():
            view = connection.table(name).to_arrow_table()
            assert view.column_names == table.schema.names
            assert len(view) or name in EMPTY_FOR_THE_SAMPLE
        assert connection.execute("SELECT max(fold) FROM runs").fetchone() == (3,)


@pytest.mark.parametrize("read_only", [True, False])
def test_an_open_client_blocks_nothing_and_keeps_its_results(built, read_only):
    with client(built / "warehouse.duckdb", read_only) as ask:
        assert ask("SELECT count(*) FROM folds") == "[(600,)]"
        build_all(built, **SMALLER)
        assert len(Warehouse(built).sql("FROM folds")) == count(built / "warehouse.duckdb", "folds") == 300
        assert ask("SELECT count(*) FROM folds") == "[(600,)]"


def test_an_open_client_loses_the_results_of_a_release_that_is_replaced(built, sample_copy):
    refresh_catalogue(Store(built), pytest.fail)
    with client(built / "warehouse.duckdb", read_only=True) as ask:
        edit(sample_copy / "synsets/all.bengali", "সত্তা\t", "সত্তা,বিদ্যমানতা\t")
        assert ask("SELECT count(*) FROM evaluation_summary") == "[(12,)]"
        run_steps(built, "source", source=str(sample_copy))
        assert ask("SELECT count(*) FROM evaluation_summary") == "[(0,)]"


@pytest.mark.parametrize("when", ["before closing", "before the rebuild", "after the rebuild"])
def test_a_users_own_table_is_never_lost(built, when):
    create = "CREATE TABLE mine AS FROM range(5)"
    if when == "before closing":
        with client(built / "warehouse.duckdb") as ask:
            ask(create)
    with client(built / "warehouse.duckdb") as ask:
        ask(create if when == "before the rebuild" else "SELECT 1")
        [warning] = build_all(built, **SMALLER).reporter.warnings
        ask(create if when == "after the rebuild" else "SELECT 1")
    assert "warehouse_kept_1.duckdb" in warning
    assert count(built / "warehouse_kept_1.duckdb", "mine") == 5
    assert count(built / "warehouse.duckdb", "folds") == 300


def test_a_file_that_was_only_read_is_just_replaced(built):
    count(built / "warehouse.duckdb", "folds")
    assert not build_all(built, **SMALLER).reporter.warnings


def test_a_file_that_a_client_has_locked_against_reading_is_a_warning(built, monkeypatch):
    refresh_catalogue(Store(built), pytest.fail)
    open_file = Path.open

    def as_on_windows(path, *arguments, **options):
        if path.name == "warehouse.duckdb":
            raise PermissionError(13, "The process cannot access the file")
        return open_file(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", as_on_windows)
    assert "open in another program" in build_all(built, **SMALLER).reporter.warnings[0]
    assert len(Warehouse(built).sql("FROM folds")) == 300

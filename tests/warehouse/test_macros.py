import os
import subprocess

import duckdb
import pytest

from bengali_kg import Warehouse
from bengali_kg.warehouse.macros import TABLE_MACROS
from bengali_kg.warehouse.views import contents
from tests.helpers import query, run_steps, write_release

SYNSETS = "1\tউত্সব,বড়_দিন\t-\tnoun\n2\t4\t-\tnoun\n3\tc\t-\tnoun\n4\td\t-\tnoun\n5\tnull,nan\t-\tverb\n"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """1 → 2 → 3 → 4 → 2, where the second step is stated only as its inverse."""
    folder = tmp_path_factory.mktemp("small")
    write_release(folder / "r", SYNSETS, hypernymy_noun="1\t2\n3\t4\n4\t2\n", hyponymy_noun="3\t2\n2\t1\n")
    run_steps(folder, "source", source=str(folder / "r"))
    return folder


@pytest.mark.parametrize(
    ("wanted", "synset"),
    [("উৎসব", 1), ("ব\u09dc দিন", 1), ("বড়-\u200cদিন", 1), ("4", 2), (4, 4), ("3", 3), ("null", 5), ("NaN", 5)],
)
def test_a_word_is_found_however_it_is_typed_and_a_number_is_an_id(small, wanted, synset):
    assert query(small, "SELECT synset_id FROM senses_of(?)", wanted) == [(synset,)]


def test_links_run_both_ways(small):
    assert query(small, "SELECT relation, tail_words[1], origin FROM links_of(2)") == [
        ("hypernymy", "c", "inverse"),
        ("hyponymy", "উত্সব", "stated"),
        ("hyponymy", "d", "inverse"),
    ]


def test_ancestors_end_at_a_cycle(small):
    assert query(small, "SELECT depth, synset_id FROM ancestors_of('উৎসব')") == [(1, 2), (2, 3), (3, 4)]


def test_any_edges_get_their_words(small):
    sql = "SELECT head_words, relation, tail_words FROM with_words('edges') WHERE head_id = 4"
    assert query(small, sql) == [(["d"], "hypernymy", ["4"])]


def test_outside_clients_get_the_macros_and_a_comment_on_everything(complete):
    with duckdb.connect(Warehouse(complete).store().root / "warehouse.duckdb") as connection:
        assert connection.execute("SELECT words[1] FROM ancestors_of('গরু') LIMIT 1").fetchall() == [("পশু",)]
        for kind, name in [("views", "view_name"), ("columns", "column_name")]:
            assert not connection.execute(
                f"SELECT {name} FROM duckdb_{kind}() WHERE NOT internal AND comment IS NULL"
            ).fetchall()


@pytest.mark.parametrize("macro", ["senses_of", "links_of", "ancestors_of"])
@pytest.mark.parametrize("column", ["word", "synset_id", "head_id", "start_id", "depth", "key", "words", "relation"])
def test_a_column_as_the_argument_gives_what_each_of_its_values_does(small, macro, column):
    values = [1, 3] if column.endswith("_id") else ["উৎসব", "c", "nothing"]
    together = f"SELECT found.* FROM (SELECT unnest(?) AS {column}) senses, {macro}({column}) found"
    apart = [row for value in values for row in query(small, f"FROM {macro}(?)", value)]
    assert sorted(query(small, together, values)) == sorted(apart) != []


def test_ancestors_are_found_once_however_many_paths_lead_to_them(tmp_path):
    """Twenty levels of six synsets, each a kind of all six above it: 6¹⁹ paths."""
    parents = "".join(f"{i}\t{','.join(str(i // 6 * 6 + 6 + j) for j in range(6))}\n" for i in range(114))
    write_release(tmp_path / "r", "".join(f"{i}\tw{i}\t-\tnoun\n" for i in range(120)), hypernymy_noun=parents)
    run_steps(tmp_path, "source", source=str(tmp_path / "r"))
    assert query(tmp_path, "SELECT depth, synset_id FROM ancestors_of(0)") == [(i // 6, i) for i in range(6, 120)]


OLD_CLIENT = """
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=True)
print([len(connection.execute(f"FROM {name}").fetchall()) for name in sys.argv[2:]])
"""


@pytest.mark.parametrize("python", os.environ.get("BENGALI_KG_TEST_CLIENTS", "").split())
def test_an_old_client_reads_every_view_and_macro(complete, python):
    calls = {"word_or_id": "'গরু'", "view_name": "'suggestions'"}
    names = [name for name in contents() if "(" not in name]
    names += [f"{macro.name}({calls[macro.parameter]})" for macro in TABLE_MACROS]
    catalogue = Warehouse(complete).store().root / "warehouse.duckdb"
    counts = subprocess.run([python, "-c", OLD_CLIENT, catalogue, *names], capture_output=True, text=True)
    assert counts.stdout.strip() == str([len(query(complete, f"FROM {name}")) for name in names]), counts.stderr

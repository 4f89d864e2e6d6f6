import duckdb
import pytest

from bengali_kg import Warehouse
from bengali_kg.build import releases
from tests.helpers import new_build, query, write_release

SYNSETS = "1\tউত্সব,বড়_দিন\t-\tnoun\n2\t4\t-\tnoun\n3\tc\t-\tnoun\n4\td\t-\tnoun\n5\tnull,nan\t-\tverb\n"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """1 → 2 → 3 → 4 → 2, where the second step is stated only as its inverse."""
    folder = tmp_path_factory.mktemp("small")
    write_release(folder / "r", SYNSETS, hypernymy_noun="1\t2\n3\t4\n4\t2\n", hyponymy_noun="3\t2\n2\t1\n")
    releases.wordnet(new_build(folder, source=str(folder / "r")))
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

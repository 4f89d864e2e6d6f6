import pyarrow as pa
import pytest

from bengali_kg.base.relational import table_of
from bengali_kg.warehouse.checks import CHECKS, CheckFailed, enforce
from bengali_kg.warehouse.parquet import digest_of_values
from bengali_kg.warehouse.tables import SENSES

TRIPLE = ("head", "relation", "tail")
EDGE = ("head_id", "relation", "tail_id")
TRIPLES = [("a", "r", "b"), ("b", "r", "a"), ("a", "r", "c"), ("a", "s", "b"), ("a", "r", "a")]
SOUND = {
    "synsets": table_of([(1,), (2,)], "synset_id"),
    "senses": table_of([("a", 1)], "word", "synset_id"),
    "edges": table_of([(1, "r", 2)], "head_id", "relation", "tail_id"),
    "triples": table_of(TRIPLES, *TRIPLE),
    "folds": table_of([(1, *TRIPLES[0])], "fold", *TRIPLE),
    "validation": table_of([TRIPLES[1]], *TRIPLE),
    "edge_folds": table_of([(1, 1, "r", 2)], "fold", *EDGE),
    "edge_validation": table_of([(2, "r", 3)], *EDGE),
    "training_edges": table_of([(1, 2, "r", 3), (2, 1, "r", 2)], "fold", *EDGE),
}


@pytest.mark.parametrize(
    "columns",
    [
        {"word": ["a"]},
        {"word": ["a"], "synset_id": [1], "more": [1]},
        {"word": ["a"], "synset_id": [1.5]},
        {"word": ["a", None], "synset_id": [1, 2]},
    ],
)
def test_rows_that_break_the_schema_are_refused(columns):
    with pytest.raises(ValueError, match=r"columns|truncated|null"):
        SENSES.conform(pa.table(columns))


@pytest.mark.parametrize(
    ("table", "row", "check"),
    [
        ("synsets", (1,), "keys_unique"),
        ("senses", ("a", 1), "keys_unique"),
        ("edges", (1, "r", 2), "keys_unique"),
        ("triples", TRIPLES[0], "keys_unique"),
        ("edges", (1, "r", 3), "edges_resolve"),
        ("edges", (3, "r", 1), "edges_resolve"),
        ("folds", (2, *TRIPLES[0]), "folds_disjoint"),
        ("validation", TRIPLES[0], "folds_disjoint"),
        ("folds", (2, *TRIPLES[2]), "folds_covered"),
        ("folds", (2, *TRIPLES[3]), "folds_covered"),
        ("training_edges", (1, 1, "r", 2), "no_leak"),
        ("training_edges", (1, 2, "another", 1), "no_leak"),
        ("edge_folds", (3, 2, "another", 1), "pairs_disjoint"),
        ("edge_validation", (2, "r", 1), "pairs_disjoint"),
    ],
)
def test_every_check_can_fail(table, row, check):
    enforce(CHECKS, SOUND)
    broken = pa.concat_tables([SOUND[table], table_of([row], *SOUND[table].column_names)])
    with pytest.raises(CheckFailed, match=check):
        enforce(CHECKS, SOUND | {table: broken})


def test_a_digest_follows_the_values_and_not_their_place_in_memory():
    columns = [
        ["ab", "c"],
        ["a", "bc"],
        ["ab", None],
        ["ab", ""],
        [None, "ab"],
        [[1], [2, 3]],
        [[1, 2], [3]],
        [1.0, 2.0],
    ]
    assert len({digest_of_values(pa.table({"a": values})) for values in columns}) == len(columns)
    for values in columns:
        whole = pa.table({"a": values})
        sliced = pa.concat_tables([pa.concat_tables([whole, whole]).combine_chunks()[2:3], whole[1:]])
        assert digest_of_values(sliced) == digest_of_values(whole) != digest_of_values(whole.rename_columns(["b"]))

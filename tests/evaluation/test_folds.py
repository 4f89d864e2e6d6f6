import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bengali_kg.base.errors import UserError
from bengali_kg.base.relational import query, table_of
from bengali_kg.evaluation.encoding import split_of, triple_table
from bengali_kg.evaluation.folds import hold_out
from tests.graphs import random_split
from tests.helpers import rows


def graph(seed=0, words=300, triples=3000):
    split = random_split(seed, words, triples)
    return triple_table(split.vocabulary, split.train)


def buckets(triples, size=40_000, seed=0):
    tables = hold_out(triples, size, seed)
    tests = [{row[2:] for row in rows(tables["folds"]) if row[1] == fold} for fold in (1, 2, 3)]
    return [*tests, {row[1:] for row in rows(tables["validation"])}]


def items(triples):
    return {item for triple in triples for item in triple}


@given(st.integers(0, 10_000))
def test_sets_are_disjoint_tenths_whose_words_and_relations_stay_in_training(seed):
    triples = graph(seed, words=150, triples=300)
    every, held_out = set(rows(triples)), buckets(triples, seed=seed)
    assert [len(bucket) for bucket in held_out] == [len(every) // 10] * 4
    assert len(every & set().union(*held_out)) == len(every) // 10 * 4
    assert all(items(bucket) <= items(every - bucket) for bucket in held_out)


def test_the_seed_decides_and_the_order_of_rows_does_not():
    triples = graph()
    assert buckets(triples, 50) == buckets(triples[::-1], 50) != buckets(triples, 50, seed=1)
    assert len(buckets(triples, 50)[0]) == 50


def test_a_small_update_changes_the_sets_little():
    triples = graph()
    for before, after in zip(buckets(triples), buckets(triples[10:]), strict=True):
        assert len(before & after) > 0.95 * len(before)


def test_a_tiny_graph_is_refused():
    with pytest.raises(UserError, match="too small"):
        hold_out(graph()[:9], 40_000, 0)


def test_each_fold_trains_on_everything_but_its_own_test_set():
    triples = graph()
    senses = query("SELECT head AS word FROM triples UNION SELECT tail FROM triples", triples=triples)
    for expected in buckets(triples)[:3]:
        split = split_of(senses, triples, table_of(sorted(expected), "head", "relation", "tail"))
        assert set(rows(triple_table(split.vocabulary, split.test))) == expected
        assert sorted(rows(triple_table(split.vocabulary, np.vstack([split.train, split.test])))) == sorted(
            rows(triples)
        )

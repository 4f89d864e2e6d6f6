from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from bengali_kg.evaluation.baselines import inverse_lookup, inverse_relations, popularity
from tests.helpers import brute_force_ranks, random_split


def training_facts(split):
    triples = {tuple(triple) for triple in split.train.tolist()}
    triples |= {(t, r, h) for h, r, t in triples if r == 2}
    counts = Counter(key for h, r, t in triples for key in [("head", r, h), ("tail", r, t)])
    return triples, lambda side, h, r, t: counts[side, r, t if side == "tail" else h]


@given(st.integers(0, 10_000))
def test_popularity_is_a_sort_by_count(seed):
    split = random_split(seed)
    assert popularity(split).tolist() == brute_force_ranks(split, training_facts(split)[1])


@given(st.integers(0, 10_000))
def test_inverse_lookup_puts_inverted_training_triples_first(seed):
    split = random_split(seed)
    split = split._replace(train=split.train[5:])  # leaves some inverses that are not known triples
    triples, count = training_facts(split)

    def score(side, h, r, t):
        return r != 2 and (t, 1 - r, h) in triples, count(side, h, r, t)

    assert inverse_relations(split) == {0: 1, 1: 0}
    assert inverse_lookup(split).tolist() == brute_force_ranks(split, score)

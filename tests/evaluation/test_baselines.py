from collections import Counter
from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bengali_kg.embedding.graph import Split
from bengali_kg.evaluation.baselines import inverse_lookup, inverse_relations, popularity, synonym_vote
from tests.graphs import brute_force_ranks, random_split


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


@given(st.integers(0, 10_000), st.booleans())
def test_synonym_vote_counts_the_links_between_synonyms(seed, restricted):
    vocabulary, train, test, _ = random_split(seed, triples=100)
    split = Split(
        replace(vocabulary, relations=["above", "below", "synonymy"], symmetric=["synonymy"]), train[5:], test
    )
    triples, count = training_facts(split)
    inverted = {(t, r, h) for r, s in inverse_relations(split).items() for h, other, t in triples if other == s}
    synonyms = {word: {word} | {t for h, r, t in triples if (h, r) == (word, 2)} for word in range(30)}
    eligible = np.random.default_rng(seed).random((6, 30)) < (0.7 if restricted else 1)

    def score(side, h, r, t):
        if not (eligible[r, t] if side == "tail" else eligible[split.vocabulary.head_slots[r], h]):
            return (-1,)
        votes = sum((a, r, b) in triples for a in synonyms[h] for b in synonyms[t])
        return (h, r, t) in inverted, votes, count(side, h, r, t)

    assert synonym_vote(split, eligible).tolist() == brute_force_ranks(split, score)

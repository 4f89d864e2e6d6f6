"""Graphs for benchmarks that run where there is only numpy, and so no warehouse."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bengali_kg.embedding.graph import Ids, Split, Vocabulary
from bengali_kg.wordnet.lines import UnreadableLine, parse_links, parse_synset
from bengali_kg.wordnet.release import RELATION_FILE, SYNSET_FILE, read_release

Triple = tuple[str, str, str]
HELD_OUT = 40_000


class Graph(NamedTuple):
    vocabulary: Vocabulary
    train: Ids
    valid: Ids
    test: Ids

    def ranking(self, triples: Ids) -> Split:
        """For ranking `triples`, filtered by the whole graph."""
        return Split(self.vocabulary, np.concatenate([self.train, self.valid, self.test]), triples)


def read_published(folder: Path) -> Graph:
    """A data set such as WN18RR: train.txt, valid.txt and test.txt, of `head TAB relation TAB tail`."""
    parts = [(folder / f"{part}.txt").read_text("utf-8").splitlines() for part in ("train", "valid", "test")]
    vocabulary, triples = _numbered([line.split("\t") for part in parts for line in part], symmetric=[])
    return Graph(vocabulary, *np.split(triples, np.cumsum([len(parts[0]), len(parts[1])])))


def read_wordnet(source: Path, language: str) -> Graph:
    """The word triples of a release, held out at random, with every word and relation left in training."""
    vocabulary, triples = _numbered(sorted(word_triples(source, language)), symmetric=["synonymy"])
    triples = np.random.default_rng(0).permutation(triples)
    firsts = np.unique(triples + np.array([0, len(vocabulary.words), 0]), return_index=True)[1] // 3
    spare = np.setdiff1d(np.arange(len(triples)), firsts)
    valid, test = spare[-2 * min(HELD_OUT, len(triples) // 10) :].reshape(2, -1)
    return Graph(vocabulary, np.delete(triples, [*valid, *test], axis=0), triples[valid], triples[test])


def word_triples(source: Path, language: str) -> set[Triple]:
    """What the `triples` asset computes in SQL."""
    words: dict[int, list[str]] = {}
    edges = []
    for file, _, text in read_release(source, language).rows():
        with suppress(UnreadableLine):
            if SYNSET_FILE.fullmatch(file):
                synset = parse_synset(text)
                words.setdefault(synset.synset_id, sorted(synset.words))
            elif relation := RELATION_FILE.fullmatch(file):
                head, tails = parse_links(text)
                edges += [(head, relation[1], tail) for tail in tails]
    return {(a, "synonymy", b) for synonyms in words.values() for a, b in combinations(synonyms, 2)} | {
        (a, name, b) for head, name, tail in edges for a, b in product(words.get(head, []), words.get(tail, []))
    }


def _numbered(triples: Iterable[Iterable[str]], symmetric: list[str]) -> tuple[Vocabulary, Ids]:
    words: dict[str, int] = {}
    relations: dict[str, int] = {}
    ids = [
        (words.setdefault(h, len(words)), relations.setdefault(r, len(relations)), words.setdefault(t, len(words)))
        for h, r, t in triples
    ]
    return Vocabulary(list(words), list(relations), symmetric), np.array(ids)

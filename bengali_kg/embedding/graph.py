"""A graph as integer arrays, and the queries that its triples ask.

A triple (head, relation, tail) asks two queries: for the tail given the head, and for the head given the tail. Both
are written (word, slot), where slot r asks for the tails of relation r, and slot r + len(relations) for its heads. A
symmetric relation has no direction, so both of its queries use slot r.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    relations: list[str]
    symmetric: list[str]

    def save(self, folder: Path) -> None:
        (folder / "vocabulary.json").write_bytes(json.dumps(vars(self), ensure_ascii=False).encode())

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        return cls(**json.loads((folder / "vocabulary.json").read_bytes()))

    @property
    def slots(self) -> int:
        return 2 * len(self.relations)

    @property
    def head_slots(self) -> Ids:
        """For each relation, the slot that asks for its heads."""
        count = len(self.relations)
        return np.array([r if name in self.symmetric else r + count for r, name in enumerate(self.relations)])

    def queries(self, triples: Ids) -> tuple[Ids, Ids]:
        """(2n,) queries, each numbered word * slots + slot, and their answers: all tails, then all heads."""
        head, relation, tail = triples.T
        queries = np.concatenate([head * self.slots + relation, tail * self.slots + self.head_slots[relation]])
        return queries, np.concatenate([tail, head])

    def seen_in(self, triples: Ids) -> NDArray[np.bool_]:
        """(words,): whether each is in one of `triples`."""
        return np.bincount(triples[:, ::2].ravel(), minlength=len(self.words)) > 0

    def mirrored(self, triples: Ids) -> Ids:
        """`triples`, and those of a symmetric relation once more, the other way round."""
        symmetric = np.isin(self.relations, self.symmetric)[triples[:, 1]]
        return np.concatenate([triples, triples[symmetric, ::-1]])


class Split(NamedTuple):
    """(n, 3) triples to learn from, and those that are held out."""

    vocabulary: Vocabulary
    train: Ids
    test: Ids
    asked: int | None = None  # if only the tails of the first so many test triples are to be ranked

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder)
        np.save(folder / "train.npy", self.train.astype(np.int32))
        np.save(folder / "test.npy", self.test.astype(np.int32))

    @classmethod
    def load(cls, folder: Path) -> "Split":
        train, test = (np.load(folder / f"{part}.npy").astype(np.int64) for part in ("train", "test"))
        return cls(Vocabulary.load(folder), train, test)

    def questions(self, asking: Vocabulary | None = None) -> tuple[Ids, Ids]:
        """The queries that are to be ranked, and their answers."""
        queries, answers = (asking or self.vocabulary).queries(self.test)
        return queries[: self.asked], answers[: self.asked]

    def known(self, asking: Vocabulary | None = None) -> "Answers":
        """Every answer. Queries are numbered by `asking`, for a model that gives symmetric relations a direction."""
        return Answers.of(asking or self.vocabulary, self.vocabulary.mirrored(np.concatenate([self.train, self.test])))


class Answers(NamedTuple):
    """The distinct (query, word) pairs of some triples, in order."""

    query: Ids
    word: Ids

    @classmethod
    def of(cls, vocabulary: Vocabulary, triples: Ids) -> "Answers":
        return cls.distinct(*vocabulary.queries(triples), len(vocabulary.words))

    @classmethod
    def distinct(cls, queries: Ids, words: Ids, word_count: int) -> "Answers":
        pairs = np.sort(queries * word_count + words)
        return cls(*np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], word_count))

    def to(self, queries: Ids) -> tuple[Ids, Ids]:
        """Every answer to `queries`, as (position in `queries`, word)."""
        starts = np.searchsorted(self.query, queries)
        counts = np.searchsorted(self.query, queries, side="right") - starts
        return np.repeat(np.arange(len(queries)), counts), self.word[ranges(starts, counts)]


def ranges(starts: Ids, counts: Ids) -> Ids:
    """The ranges from each start, of each count, end to end."""
    return np.repeat(starts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())

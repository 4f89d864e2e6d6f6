"""Words with their senses, searched by spelling."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from bengali_kg.enrichment.sparse import largest, matrix, nearest, row_ids, row_sizes, unit_rows, with_values

RUNS, COLUMNS = (3, 4), 2**20  # the lengths of the runs of letters that are searched by, and the size of their hash
COMMON = 2000  # a run that more words have is slow to search by, and says little
FOUND = 20  # words, by their runs and again by their consonants


class Likeness(NamedTuple):
    """Each is (queries, words), from 0 to 1."""

    runs: csr_array  # the cosine of the runs of letters
    close: csr_array  # the share of the letters that the two close keys have in common
    loose: csr_array  # likewise


class Inventory:
    def __init__(self, words: pa.Table, senses: csr_array) -> None:
        """`senses` is (words, synsets), with each word's place in the synset. A word without any is never found."""
        self.words, self.senses = words, senses
        self._used = np.flatnonzero(row_sizes(senses))
        self._keys = words.select(["sound", "close", "loose", "skeleton"]).take(self._used)
        runs = _letter_runs(self._keys["loose"].to_pylist())
        counts = np.bincount(runs.indices, minlength=COLUMNS)
        self._rarity = np.log((len(self._used) + 2) / (counts + 1))
        self._by_run = self._weighted(runs).multiply(counts <= COMMON).T.tocsr()
        self._by_run.eliminate_zeros()

    def same(self, key: str, asked: pa.Table) -> csr_array:
        """(queries, words): 1 where the two have that key in common."""
        distinct = asked[key].unique()
        theirs = pc.index_in(self._keys[key], distinct).fill_null(-1).to_numpy()
        having = matrix(theirs[theirs >= 0], self._used[theirs >= 0], (len(distinct), len(self.words)))
        return having[pc.index_in(asked[key], distinct).to_numpy()]

    def alike(self, asked: pa.Table) -> Likeness:
        cosines = nearest(self._weighted(_letter_runs(asked["loose"].to_pylist())), self._by_run, FOUND, least=0.1)
        runs = matrix(row_ids(cosines), self._used[cosines.indices], (len(asked), len(self.words)), cosines.data)
        found = runs + largest(self._compared("loose", asked, self.same("skeleton", asked)), FOUND)
        return Likeness(runs, self._compared("close", asked, found), self._compared("loose", asked, found))

    def _weighted(self, runs: csr_array) -> csr_array:
        return unit_rows(with_values(runs, self._rarity[runs.indices]))

    def _compared(self, key: str, asked: pa.Table, pairs: csr_array) -> csr_array:
        ours, theirs = asked[key].take(row_ids(pairs)), self.words[key].take(pairs.indices)
        return with_values(pairs, cpdist(ours.to_numpy(), theirs.to_numpy(), scorer=Indel.normalized_similarity))


def _letter_runs(words: Sequence[str]) -> csr_array:
    """(words, COLUMNS): the hashed runs of letters that each word has, its two ends included."""
    letters = np.frombuffer("".join(f"^{word}$" for word in words).encode("utf-32-le"), np.uint32).astype(np.int64)
    owners = np.repeat(np.arange(len(words)), [len(word) + 2 for word in words])
    rows, columns, hashes = [], [], letters
    for size in range(2, max(RUNS) + 1):
        hashes = (hashes[:-1] * 1_000_003 + letters[size - 1 :]) % (2**31 - 1)
        if size in RUNS:
            within_a_word = owners[: len(hashes)] == owners[size - 1 :]
            rows.append(owners[: len(hashes)][within_a_word])
            columns.append(hashes[within_a_word] % COLUMNS)
    return matrix(np.concatenate(rows), np.concatenate(columns), (len(words), COLUMNS))

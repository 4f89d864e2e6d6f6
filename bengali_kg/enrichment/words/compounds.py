"""Words as two parts. হানা_দেওয়া is like আক্রমণ_করা, as far as each part is like the other's."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.sparse import largest, matrix, row_ids, values_of, with_values

SHORTEST, LONGEST = 2, 24  # letters in a first part
UNLIKE = 0.1  # how like each other any two parts are
KEPT = 60


class Splits(NamedTuple):
    """A row for each way to cut a word into two others."""

    owners: Ids  # the place of the word among those that were cut
    first: Ids
    last: Ids
    first_share: np.ndarray  # of the word's letters


class Compounds:
    def __init__(self, keys: pa.Array, parts: Ids, members: Ids, synonyms: csr_array) -> None:
        """`parts` are the words that may be one, and `synonyms` is (words, words), from 0 to 1."""
        self.keys, self.parts, self.size = keys, parts, len(keys)
        self.alike = (synonyms + matrix(parts, parts, synonyms.shape)).minimum(1)
        self.alike.sum_duplicates()  # so that threads can share it
        splits = self.splits(members)
        self.known = splits._replace(owners=members[splits.owners])
        each, shape = np.arange(len(splits.owners)), (self.size, len(splits.owners))
        self.by_first = matrix(splits.first, each, shape)
        self.wholes = self._parts(self.known, self.size).T.tocsr()

    def splits(self, words: Ids) -> Splits:
        keys = self.keys.take(words)
        lengths = pc.utf8_length(keys).to_numpy()
        cuts = {cut: np.flatnonzero(lengths >= cut + SHORTEST) for cut in range(SHORTEST, LONGEST + 1)}
        pieces = [pc.utf8_slice_codeunits(keys.take(long), 0, cut) for cut, long in cuts.items()]
        pieces += [pc.utf8_slice_codeunits(keys.take(long), cut) for cut, long in cuts.items()]
        found = pc.index_in(pa.concat_arrays(pieces), self.keys.take(self.parts)).fill_null(-1).to_numpy()
        (first, last), owners = found.reshape(2, -1), np.concatenate(list(cuts.values()))
        share = np.concatenate([cut / lengths[long] for cut, long in cuts.items()])
        whole = (first >= 0) & (last >= 0)
        return Splits(owners[whole], self.parts[first[whole]], self.parts[last[whole]], share[whole])

    def ties(self, words: Ids) -> dict[str, csr_array]:
        """Each is (queries, words)."""
        splits = self.splits(words)
        parts = self._parts(splits, len(words))
        return {
            "part": parts,
            "whole": self.wholes[words],
            "part_synonym": parts @ self.alike - parts,
            "parts_alike": self._parts_alike(splits, len(words)),
        }

    def _parts(self, splits: Splits, height: int) -> csr_array:
        shares = np.concatenate([splits.first_share, 1 - splits.first_share])
        return matrix(np.tile(splits.owners, 2), np.append(splits.first, splits.last), (height, self.size), shares**3)

    def _parts_alike(self, splits: Splits, height: int) -> csr_array:
        firsts = self.alike[splits.first] @ self.by_first  # (their splits, ours)
        theirs, ours = row_ids(firsts), firsts.indices
        lasts = values_of(self.alike, splits.last[theirs], self.known.last[ours])
        shorter = np.minimum(splits.first_share[theirs], self.known.first_share[ours])
        pairs = largest(with_values(firsts, firsts.data * np.maximum(lasts, UNLIKE * shorter**2)), KEPT)
        return matrix(splits.owners[row_ids(pairs)], self.known.owners[pairs.indices], (height, self.size), pairs.data)

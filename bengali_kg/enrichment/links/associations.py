"""Which tails go with the pieces of a head's text."""

import numpy as np
from scipy.sparse import csr_array, vstack

from bengali_kg.enrichment.sparse import nearest, shares

RARE = 0.3  # added to a piece's sum before it is divided into shares, so that a rare one has little say


class Associations:
    """For each piece, the likeliest tails of the heads that have it. They are found when it is first asked about."""

    def __init__(self, bags: csr_array, tails: csr_array, kept: int) -> None:
        """`bags` and `tails` have a row for each head. So many tails are `kept` for a piece."""
        self._heads, self._tails, self._kept = bags.T.tocsr(), tails, kept
        self._found = csr_array((0, tails.shape[1]), dtype=np.float32)
        self._rows = np.full(bags.shape[1], -1, np.int32)  # each piece's in `_found`

    def of(self, bags: csr_array, count: int) -> csr_array:
        """(bags, tails): the `count` strongest for each."""
        if len(new := np.flatnonzero(np.bincount(bags.indices[self._rows[bags.indices] < 0]))):
            self._rows[new] = self._found.shape[0] + np.arange(len(new))
            found = nearest(shares(self._heads[new], prior=RARE), self._tails, self._kept, 0)
            self._found = vstack([self._found, found], format="csr")
        by_row = csr_array((bags.data, self._rows[bags.indices], bags.indptr), (bags.shape[0], self._found.shape[0]))
        return nearest(by_row, self._found, count, 0)

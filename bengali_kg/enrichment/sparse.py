"""Row-wise operations on sparse matrices."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

Floats = NDArray[np.float32]


def matrix(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike = 1) -> csr_array:
    """Values in the same place are added."""
    places = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return csr_array((np.broadcast_to(np.asarray(values, np.float32), places[0].shape), places), shape=shape)


def row_sizes(rows: csr_array) -> NDArray[np.int64]:
    return np.diff(rows.indptr)


def row_ids(rows: csr_array) -> NDArray[np.int64]:
    """The row of each stored value."""
    return np.repeat(np.arange(rows.shape[0]), row_sizes(rows))


def with_values(rows: csr_array, values: ArrayLike) -> csr_array:
    return csr_array((np.asarray(values, np.float32), rows.indices, rows.indptr), shape=rows.shape)


def values_of(rows: csr_array, at_rows: NDArray[np.int64], columns: NDArray[np.int64]) -> Floats:
    """The values at some places. The column -1 gives 0."""
    if not (rows.nnz and columns.size):
        return np.zeros(columns.shape, np.float32)
    rows.sum_duplicates()  # which sorts each row, so that it is searched by halving
    return rows[at_rows, columns] * (columns >= 0)


def values_at(rows: csr_array, columns: NDArray[np.int64]) -> Floats:
    """The values of each row at its own `columns`."""
    return values_of(rows, np.arange(len(columns)).repeat(columns.shape[1]), columns.ravel()).reshape(columns.shape)


def share_values(rows: csr_array, prior: float) -> Floats:
    row = row_ids(rows)
    return rows.data / (np.bincount(row, rows.data)[row] + prior).astype(np.float32)


def shares(rows: csr_array, prior: float = 0) -> csr_array:
    """Each row over its sum. A prior keeps a row with little in it small."""
    return with_values(rows, share_values(rows, prior))


def unit_rows(rows: csr_array) -> csr_array:
    return shares(rows.power(2)).sqrt()


def largest(rows: csr_array, count: int) -> csr_array:
    """The `count` largest values of each row, all of which must be positive."""
    row, stored, _ = _top(rows, count)
    return matrix(row, rows.indices[stored], rows.shape, rows.data[stored])


def ranked_columns(rows: csr_array, count: int) -> NDArray[np.int64]:
    """(rows, count): the columns of those values, from the largest down, and -1 where there are no more."""
    row, stored, place = _top(rows, count)
    columns = np.full((rows.shape[0], count), -1)
    columns[row, place] = rows.indices[stored]
    return columns


def _top(rows: csr_array, count: int) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    row = row_ids(rows)
    # Positive floats sort as their bits do, so one integer sort orders by row and then by falling value.
    order, place = np.argsort((row << 32) - rows.data.view(np.int32)), np.arange(len(row)) - rows.indptr[row]
    return row[place < count], order[place < count], place[place < count]


def nearest(rows: csr_array, columns: csr_array, count: int, least: float, threads: int = 1) -> csr_array:
    """The `count` largest values above `least` in each row of `rows @ columns`, which is never held whole."""
    if not (rows.nnz and columns.nnz):
        return csr_array((rows.shape[0], columns.shape[1]), dtype=np.float32)
    is_filled = row_sizes(rows) > 0  # the library sets room aside for every row that it is given
    left = csr_matrix(
        (rows.data, rows.indices, rows.indptr[np.append(is_filled, True)]), (is_filled.sum(), rows.shape[1])
    )
    found = sp_matmul_topn(left, csr_matrix(columns), count, least, n_threads=threads)
    starts = found.indptr[np.cumulative_sum(is_filled, include_initial=True)]
    return csr_array((found.data, found.indices, starts), (rows.shape[0], columns.shape[1]))


def dots_at(rows: csr_array, others: csr_array, chosen: NDArray[np.int64]) -> Floats:
    """The dot product of each of `rows` with its own `chosen` rows of `others`."""
    used, places = np.unique(rows.indices), np.full(rows.shape[1], -1, np.int32)
    places[used] = np.arange(len(used))
    dense = np.zeros((rows.shape[0], len(used) + 1), np.float32)
    dense[row_ids(rows), places[rows.indices]] = rows.data
    theirs = others[chosen.ravel()]
    owners = np.repeat(np.arange(len(chosen)), np.diff(theirs.indptr[:: chosen.shape[1]]))
    return with_values(theirs, theirs.data * dense[owners, places[theirs.indices]]).sum(axis=1).reshape(chosen.shape)

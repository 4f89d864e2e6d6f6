"""Between tables of words and the integer arrays that models work on."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from bengali_kg.embedding.graph import Ids, Split, Vocabulary
from bengali_kg.wordnet.triples import SYNONYMY

COLUMNS = ("head", "relation", "tail")


def vocabulary_of(senses: pa.Table, triples: pa.Table) -> Vocabulary:
    words, relations = (sorted(column.unique().to_pylist()) for column in (senses["word"], triples["relation"]))
    return Vocabulary(words, relations, symmetric=[SYNONYMY])


def split_of(senses: pa.Table, triples: pa.Table, held_out: pa.Table) -> Split:
    """For testing on `held_out`, and training on all the other triples."""
    vocabulary = vocabulary_of(senses, triples)
    every, test = encode(vocabulary, triples), encode(vocabulary, held_out)
    shape = len(vocabulary.words), len(vocabulary.relations), len(vocabulary.words)
    tested = np.isin(np.ravel_multi_index(tuple(every.T), shape), np.ravel_multi_index(tuple(test.T), shape))
    return Split(vocabulary, every[~tested], test)


def triple_table(vocabulary: Vocabulary, triples: Ids, **columns: ArrayLike) -> pa.Table:
    """`triples` in words, with more columns beside them."""
    named = {name: names.take(ids) for name, names, ids in zip(COLUMNS, _names(vocabulary), triples.T, strict=True)}
    return pa.table(named | columns)


def rank_table(split: Split, ranks: NDArray[np.float64]) -> pa.Table:
    """Two rows for each test triple, given the ranks of all tails and then of all heads."""
    sides = np.repeat(["tail", "head"], len(split.test))
    trained, tested = (
        np.sort(part[:, [0, 2]]) @ [len(split.vocabulary.words), 1] for part in (split.train, split.test)
    )
    columns = {"side": sides, "rank": ranks, "words_linked": np.tile(np.isin(tested, trained), 2)}
    return triple_table(
        split.vocabulary,
        np.tile(split.test, (2, 1)),
        **columns,
        **dict.fromkeys(("head_id", "tail_id"), pa.nulls(len(sides))),
    )


def _names(vocabulary: Vocabulary) -> tuple[pa.Array, pa.Array, pa.Array]:
    words = pa.array(vocabulary.words)
    return words, pa.array(vocabulary.relations), words


def encode(vocabulary: Vocabulary, table: pa.Table) -> Ids:
    ids = [pc.index_in(table[name], names) for name, names in zip(COLUMNS, _names(vocabulary), strict=True)]
    return np.stack([column.to_numpy() for column in ids], axis=1, dtype=np.int64)

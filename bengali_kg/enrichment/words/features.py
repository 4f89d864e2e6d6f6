"""For a word: a shortlist of synsets, and what speaks for each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.sparse import Floats, largest, matrix, row_ids, row_sizes, values_of
from bengali_kg.enrichment.words.clues import LABELS
from bengali_kg.enrichment.words.index import Index
from bengali_kg.enrichment.words.ties import Tie, Ties

LENGTH = 30
CHUNK = 2000  # words whose features are held at a time
WEAK_TIE = 0.3  # added to the sum of a tie's votes, so that one with little in it has little say
ENDING = 2  # letters, by which a part of speech is guessed

type Columns = dict[str, np.ndarray]


class Shortlists(NamedTuple):
    """A row for each synset on the list of each word. A word's rows are together."""

    words: Ids
    synsets: Ids
    is_member: NDArray[np.bool_]
    features: dict[str, Floats]
    witnesses: dict[str, Ids]  # for each tie, the synset's word to which it is strongest, or -1

    def take(self, rows: np.ndarray) -> Shortlists:
        by_name = ({name: column[rows] for name, column in part.items()} for part in (self.features, self.witnesses))
        return Shortlists(self.words[rows], self.synsets[rows], self.is_member[rows], *by_name)


class Paths(NamedTuple):
    """Every way along a tie from a query, through a word, to a synset."""

    queries: Ids
    words: Ids
    synsets: Ids
    strengths: Floats
    votes: Floats  # the strength, shared among the word's senses

    @classmethod
    def along(cls, tie: Tie) -> Paths:
        senses = tie.to.senses[tie.strengths.indices]
        step = row_ids(senses)
        strengths = tie.strengths.data[step]
        votes = strengths / np.sqrt(row_sizes(senses)[step], dtype=np.float32)
        return cls(row_ids(tie.strengths)[step], tie.strengths.indices[step], senses.indices, strengths, votes)


class Features:
    def __init__(self, index: Index) -> None:
        self.index, self.ties = index, Ties(index)
        self.labels = index.clues.ones("labels")[: len(LABELS)].toarray().T  # (words, labels)
        self.parallel_sizes = index.parallel.senses.sign().sum(axis=0)

        endings = pc.utf8_slice_codeunits(index.clues.words["key"].combine_chunks(), -ENDING)
        self.endings = endings.dictionary_encode().indices.to_numpy()
        self.endings_by_pos = np.stack([np.bincount(self.endings, senses) for senses in index.senses_by_pos.T], axis=1)

    def shortlists(self, words: Ids) -> Iterator[Shortlists]:
        return map(self.of, word_chunks(words))

    def of(self, words: Ids, untranslated: bool = False) -> Shortlists:
        """A synset that has no other word of ours is left out, unless `untranslated` ones are wanted."""
        index, shape = self.index, (len(words), len(self.index))
        paths = {name: Paths.along(tie) for name, tie in self.ties.of(words).items()}
        promise = _promise(paths, shape)
        own = index.own.senses[words]
        others = index.sizes[promise.indices] - values_of(own, row_ids(promise), promise.indices)
        chosen = largest(_where(promise, untranslated | (others > 0)), LENGTH)
        queries, synsets = row_ids(chosen), chosen.indices.astype(np.int64)
        is_member = values_of(own, queries, synsets) > 0

        features: Columns = {"promise": chosen.data, "promise_against_best": _against_best(chosen.data, queries)}
        features["promise_of_parent"] = values_of(promise, queries, index.parent[synsets])
        witnesses, rows = {}, csr_array((np.arange(1, chosen.nnz + 1), chosen.indices, chosen.indptr), shape=shape)
        for name, found in paths.items():
            columns, witnesses[name] = _tally(found, rows, queries)
            features |= {f"{name}_{measure}": column for measure, column in columns.items()}
        features |= self._of_words(words[queries], index.pos[synsets])
        features |= self._of_cognates(witnesses["cognate_loose"], synsets)
        features["synset_size"] = (index.sizes[synsets] - is_member).clip(1)
        as_floats = {name: column.astype(np.float32) for name, column in features.items()}
        return Shortlists(words[queries], synsets, is_member, as_floats, witnesses)

    def _of_words(self, words: Ids, pos: Ids) -> Columns:
        labels, known = self.labels[words], self.index.clues.words
        ending = self.endings_by_pos[self.endings[words]] - self.index.senses_by_pos[words] + 1
        each = np.arange(len(words))
        return {
            "pos": pos,
            "pos_by_ending": ending[each, pos] / ending.sum(axis=1),
            "pos_by_dictionary": np.where(labels[each, pos] > 0, 1, -labels.any(axis=1).astype(int)),
            "length": pc.utf8_length(known["key"].take(words)).to_numpy(),
            "frequency": self.index.frequency[words],
            "meanings": row_sizes(self.ties.means)[words],
            "definition_length": row_sizes(self.ties.mentions)[words],
        }

    def _of_cognates(self, cognates: Ids, synsets: Ids) -> Columns:
        senses, found = self.index.parallel.senses, cognates >= 0
        place = np.zeros(len(cognates))
        place[found] = values_of(senses, cognates[found], synsets[found])
        return {
            "cognate_place": place,
            "cognate_senses": np.pad(row_sizes(senses), (0, 1))[cognates],
            "parallel_size": self.parallel_sizes[synsets],
        }


def word_chunks(words: Ids) -> list[Ids]:
    """At least one chunk, though it may be empty."""
    return np.split(words, range(CHUNK, len(words), CHUNK))


def _promise(paths: dict[str, Paths], shape: tuple[int, int]) -> csr_array:
    """(queries, synsets): each tie shares out one vote."""
    votes = [
        (
            found.queries,
            found.synsets,
            found.votes / (np.bincount(found.queries, found.votes) + WEAK_TIE)[found.queries],
        )
        for found in paths.values()
    ]
    queries, synsets, weights = map(np.concatenate, zip(*votes, strict=True))
    return matrix(queries, synsets, shape, weights)


def _tally(paths: Paths, rows: csr_array, queries: Ids) -> tuple[Columns, Ids]:
    """What a tie's paths add up to in each row, and the word on the strongest. `rows` numbers the rows from 1."""
    reached = values_of(rows, paths.queries, paths.synsets).astype(np.int64)
    size = len(queries) + 1  # the first gathers what is off the lists
    best, witness = np.zeros(size, np.float32), np.full(size, -1)
    np.maximum.at(best, reached, paths.strengths)
    strongest = paths.strengths == best[reached]
    witness[reached[strongest]] = paths.words[strongest]
    total, votes = (np.bincount(reached, weights, size)[1:] for weights in (paths.strengths, paths.votes))
    columns: Columns = {"best": best[1:], "total": total, "votes": votes, "against_best": _against_best(votes, queries)}
    return columns, witness[1:]


def _against_best(values: np.ndarray, queries: Ids) -> np.ndarray:
    """Each value over the greatest of the others on its list, as a share of the two."""
    first, second = np.zeros((2, queries.max(initial=0) + 1), values.dtype)
    np.maximum.at(first, queries, values)
    leads = values == first[queries]
    alone = np.bincount(queries, leads)[queries] == 1
    np.maximum.at(second, queries, np.where(leads & alone, 0, values))
    return values / (values + np.where(leads, second[queries], first[queries])).clip(1e-9)


def _where(rows: csr_array, kept: NDArray[np.bool_]) -> csr_array:
    return matrix(row_ids(rows)[kept], rows.indices[kept], rows.shape, rows.data[kept])

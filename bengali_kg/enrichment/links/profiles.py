"""What the synsets' text says about them. No edge goes into it, so every fold can share it.

A synset's *profile* is a set of sparse rows. A *bag* holds pieces of its text, weighted by TF-IDF. A *tie* points at
other synsets: those with the most similar bags, or those that a piece of its text names. A profile has only the rows
for which the wordnet has some text.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from safetensors.numpy import load_file, save
from scipy.sparse import csr_array, vstack

from bengali_kg.base.relational import query
from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.pieces import BAGS, MENTIONS, NEAR, Name, Pieces
from bengali_kg.enrichment.links.texts import OWN, PARALLEL, Sources, Text, texts_of
from bengali_kg.enrichment.sparse import Floats, matrix, nearest, row_ids, unit_rows, with_values
from bengali_kg.enrichment.threads import thread_count
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

NEIGHBOURS, LEAST_COSINE = 60, 0.03
COMMON = 1500  # a piece that more synsets have is slow to search by, and says little about which are nearest
NEAR_MEANING = Name("encoder", "near_gloss")
TIES = [*NEAR, *MENTIONS, NEAR_MEANING]
ROWS_AT_ONCE = 1000

_CSR = ("data", "indices", "indptr")
type Profile = dict[Name, csr_array]
type Encode = Callable[[pa.Table], Floats]  # gives a unit vector for each synset


@dataclass(frozen=True)
class Profiles:
    ids: Ids  # the synset in each row. They are in the order of a hash of their text, so that no id can break a tie
    pos: Ids
    pieces: dict[Name, Ids]  # the ascending hashes that name the columns of each bag
    rows: Profile
    vectors: Floats  # (synsets, dim) from a sentence encoder. Without one, dim is 0

    def __post_init__(self) -> None:
        for rows in self.rows.values():
            rows.sum_duplicates()  # so that threads can share them

    @classmethod
    def of(cls, synsets: pa.Table, sources: Sources, encode: Encode | None = None) -> Profiles:
        ordered = query("FROM synsets ORDER BY md5(concat(words::TEXT, gloss::TEXT, pos)), synset_id", synsets=synsets)
        texts, pos = texts_of(ordered, sources), _pos_of(ordered)
        vectors = encode(ordered) if encode else np.zeros((len(pos), 0), np.float32)
        profiles = cls(ordered["synset_id"].to_numpy(), pos, {}, {}, vectors)
        for name, pieces in BAGS.items():
            found = _hashed(texts[name.view], pieces)
            profiles.pieces[name] = np.unique(found[1])
            profiles.rows[name] = profiles._counts(name, *found, len(pos))
        profiles.rows.update({name: profiles._weighted(name, profiles.rows[name]) for name in BAGS})
        ties = profiles._ties(texts, profiles.rows, vectors, TIES)
        profiles.rows.update({name: _off_diagonal(tie) for name, tie in ties.items()})
        kept = {name: rows for name, rows in profiles.rows.items() if rows.nnz or name == Name(OWN, "words")}
        return replace(profiles, rows=kept)

    def updated(self, edited: pa.Table, sources: Sources, encode: Encode) -> Profiles:
        """With new rows for the `edited` synsets, which may be new ones. The others keep theirs."""
        ids, vectors = edited["synset_id"].to_numpy(), encode(edited)
        profile, is_new = self.profile_of_new(texts_of(edited, sources), vectors), ~np.isin(ids, self.ids)
        # Of the old rows followed by the edited ones, those that stay.
        places = len(self) + np.arange(len(ids))
        taken = np.concatenate([np.arange(len(self)), places[is_new]])
        taken[self.index(ids[~is_new])] = places[~is_new]
        rows = {name: vstack([old, profile[name]], format="csr")[taken] for name, old in self.rows.items()}
        for name in self.ties:
            rows[name].resize(len(taken), len(taken))
            _off_diagonal(rows[name])
        return Profiles(
            np.concatenate([self.ids, ids])[taken],
            np.concatenate([self.pos, _pos_of(edited)])[taken],
            self.pieces,
            rows,
            np.concatenate([self.vectors, vectors])[taken],
        )

    def save(self, folder: Path) -> None:
        arrays = {"ids": self.ids, "pos": self.pos, "vectors": self.vectors}
        arrays |= {_key(name, "pieces"): found for name, found in self.pieces.items()}
        arrays |= {_key(name, part): getattr(rows, part) for name, rows in self.rows.items() for part in _CSR}
        contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        (folder / "profiles.safetensors").write_bytes(save(contiguous))

    @classmethod
    def load(cls, folder: Path) -> Profiles:
        arrays = load_file(folder / "profiles.safetensors")
        pieces, size = {name: arrays[_key(name, "pieces")] for name in BAGS}, len(arrays["ids"])
        widths = {name: len(found) for name, found in pieces.items()} | dict.fromkeys(TIES, size)
        rows = {
            name: csr_array(tuple(arrays[_key(name, part)] for part in _CSR), shape=(size, width))
            for name, width in widths.items()
            if _key(name, "data") in arrays
        }
        return cls(arrays["ids"], arrays["pos"], pieces, rows, arrays["vectors"])

    def __len__(self) -> int:
        return len(self.ids)

    def index(self, synset_ids: Sequence[int] | Ids) -> Ids:
        return self._by_id[np.searchsorted(self.ids, np.asarray(synset_ids, np.int64), sorter=self._by_id)]

    def profile_of_new(self, texts: dict[str, list[Text]], vectors: Floats) -> Profile:
        """The profiles of synsets that the wordnet does not have."""
        bags = {
            name: self._weighted(name, self._counts(name, *_hashed(texts[name.view], pieces), len(vectors)))
            for name, pieces in BAGS.items()
            if name in self.rows
        }
        return bags | self._ties(texts, bags, vectors, self.ties)

    @cached_property
    def ties(self) -> list[Name]:
        return [name for name in TIES if name in self.rows]

    @cached_property
    def by_kind(self) -> dict[str, csr_array]:
        return by_kind(self.rows, len(self))

    @cached_property
    def ties_back(self) -> dict[str, csr_array]:
        return {kind: rows.T.tocsr() for kind, rows in self.by_kind.items()}

    @cached_property
    def _by_id(self) -> Ids:
        return np.argsort(self.ids)

    def _counts(self, name: Name, rows: Ids, hashes: Ids, weights: Floats, height: int) -> csr_array:
        known = self.pieces[name]
        columns = np.searchsorted(known, hashes)
        found = np.concatenate([known, [-1]])[columns] == hashes
        return matrix(rows[found], columns[found], (height, len(known)), weights[found])

    def _frequency(self, name: Name) -> Ids:
        return np.bincount(self.rows[name].indices, minlength=len(self.pieces[name]))

    def _weighted(self, name: Name, counts: csr_array) -> csr_array:
        rarity = np.log((1 + len(self)) / self._frequency(name)[counts.indices])
        return unit_rows(with_values(counts, np.sqrt(counts.data) * rarity))

    def _ties(self, texts: dict[str, list[Text]], bags: Profile, vectors: Floats, names: list[Name]) -> Profile:
        def tie(name: Name) -> csr_array:
            if name == NEAR_MEANING:
                return self._nearest_vectors(vectors)
            return self._nearest(NEAR[name], bags[NEAR[name]]) if name in NEAR else self._named(name, texts[name.view])

        return {name: tie(name) for name in names}

    def _named(self, name: Name, texts: list[Text]) -> csr_array:
        """A word with many senses says less about each, and a synset with many words less with each."""
        words = Name(PARALLEL if name.view == PARALLEL else OWN, "words")
        senses = with_values(self.rows[words], self._frequency(words)[self.rows[words].indices] ** -0.5).T.tocsr()
        rows, hashes, weights = _hashed(texts, MENTIONS[name])
        if not name.kind.startswith("gloss"):
            weights = weights / np.sqrt([max(1, len(text.words)) for text in texts], dtype=np.float32)[rows]
        return nearest(self._counts(words, rows, hashes, weights, len(texts)), senses, NEIGHBOURS + 1, least=0)

    def _nearest(self, name: Name, bag: csr_array) -> csr_array:
        if not bag.nnz:
            return csr_array((bag.shape[0], len(self)), dtype=np.float32)
        searchable = self.rows[name].copy()
        searchable.data[self._frequency(name)[searchable.indices] > COMMON] = 0
        searchable.eliminate_zeros()
        return nearest(bag, searchable.T.tocsr(), NEIGHBOURS + 1, LEAST_COSINE, thread_count())

    def _nearest_vectors(self, vectors: Floats) -> csr_array:
        count = min(NEIGHBOURS + 1, len(self)) if vectors.shape[1] else 0
        columns, cosines = np.empty((len(vectors), count), int), np.empty((len(vectors), count))
        for start in range(0, len(vectors) if count else 0, ROWS_AT_ONCE):
            every, rows = vectors[start : start + ROWS_AT_ONCE] @ self.vectors.T, slice(start, start + ROWS_AT_ONCE)
            columns[rows] = np.argpartition(every, -count)[:, -count:]
            cosines[rows] = np.take_along_axis(every, columns[rows], axis=1).clip(1e-3)
        return matrix(
            np.arange(len(vectors)).repeat(count), columns.ravel(), (len(vectors), len(self)), cosines.ravel()
        )


def by_kind(profile: Profile, width: int) -> dict[str, csr_array]:
    """The ties of all views together."""
    empty = csr_array((profile[Name(OWN, "words")].shape[0], width), dtype=np.float32)
    kinds = dict.fromkeys(name.kind for name in TIES)
    return {
        kind: sum((profile[name] for name in TIES if name.kind == kind and name in profile), empty) for kind in kinds
    }


class Heads(NamedTuple):
    """The heads of some queries."""

    itself: csr_array  # (queries, synsets). The row of a head that the wordnet does not have is empty
    in_graph: csr_array  # the same, without those that are to be described as if they were new
    pos: Ids
    profile: Profile
    vectors: Floats

    @classmethod
    def of(cls, profiles: Profiles, rows: Ids) -> Heads:
        itself = matrix(np.arange(len(rows)), rows, (len(rows), len(profiles)))
        profile = {name: every[rows] for name, every in profiles.rows.items()}
        return cls(itself, itself, profiles.pos[rows], profile, profiles.vectors[rows])

    def without(self, is_hidden: Callable[[Name], bool], heads: NDArray[np.bool_]) -> Heads:
        shown = _rows_of(~heads)
        return self._replace(
            profile={name: shown @ rows if is_hidden(name) else rows for name, rows in self.profile.items()}
        )

    def outside_the_graph(self, heads: NDArray[np.bool_]) -> Heads:
        return self._replace(in_graph=_rows_of(~heads) @ self.in_graph)


def _pos_of(synsets: pa.Table) -> Ids:
    return np.array([PARTS_OF_SPEECH.index(name) for name in synsets["pos"].to_pylist()])


def _rows_of(kept: NDArray[np.bool_]) -> csr_array:
    return matrix(np.flatnonzero(kept), np.flatnonzero(kept), (len(kept), len(kept)))


def _key(name: Name, part: str) -> str:
    return ".".join([*name, part])


def _hashed(texts: list[Text], pieces: Pieces) -> tuple[Ids, Ids, Floats]:
    """The row, the hash and the weight of every piece."""
    found = np.fromiter(
        ((row, zlib.crc32(piece.encode()), weight) for row, text in enumerate(texts) for piece, weight in pieces(text)),
        [("row", np.int64), ("hash", np.int64), ("weight", np.float32)],
    )
    return found["row"], found["hash"], found["weight"]


def _off_diagonal(tie: csr_array) -> csr_array:
    tie.data[row_ids(tie) == tie.indices] = 0
    tie.eliminate_zeros()
    return tie

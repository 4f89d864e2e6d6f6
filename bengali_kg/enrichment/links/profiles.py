"""What the synsets' text says about them. No edge goes into it, so every fold can share it.

A synset's *profile* is a set of sparse rows. A *bag* holds pieces of its text, weighted by TF-IDF. A *tie* points at
other synsets: those with the most similar bags, or those that a piece of its text names.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from safetensors.numpy import load_file, save
from scipy.sparse import csr_array, vstack

from bengali_kg.base.relational import query
from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.pieces import BAGS, MENTIONS, NEAR, TIES, Pieces, Text, texts_of, whole_words
from bengali_kg.enrichment.sparse import Floats, largest, matrix, row_ids, unit_rows, with_values
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

NEIGHBOURS = 40
COMMON = 1500  # a piece that more synsets have is slow to search by, and says little about which are nearest

_CSR = ("data", "indices", "indptr")
Profile = dict[str, csr_array]


@dataclass(frozen=True)
class Profiles:
    ids: Ids  # the synset in each row. They are in the order of a hash of their text, so that no id can break a tie
    pos: Ids
    pieces: dict[str, Ids]  # the ascending hashes that name the columns of each bag, and of `words`
    rows: Profile  # every synset's profile, and its `words`

    @classmethod
    def of(cls, synsets: pa.Table) -> Profiles:
        ordered = query("FROM synsets ORDER BY md5(concat(words::TEXT, gloss::TEXT, pos)), synset_id", synsets=synsets)
        texts = texts_of(ordered)
        pos = np.array([PARTS_OF_SPEECH.index(name) for name in ordered["pos"].to_pylist()])
        profiles = cls(ordered["synset_id"].to_numpy(), pos, {}, {})
        for name, pieces in (BAGS | {"words": whole_words}).items():
            found = _hashed(texts, pieces)
            profiles.pieces[name] = np.unique(found[1])
            profiles.rows[name] = profiles._counts(name, *found, len(texts))
        profiles.rows.update({name: profiles._weighted(name, profiles.rows[name]) for name in BAGS})
        ties = profiles._ties(texts, profiles.rows)
        profiles.rows.update({name: _off_diagonal(tie) for name, tie in ties.items()})
        return profiles

    def save(self, folder: Path) -> None:
        arrays = {"ids": self.ids, "pos": self.pos, **{f"{name}.pieces": found for name, found in self.pieces.items()}}
        arrays |= {f"{name}.{part}": getattr(rows, part) for name, rows in self.rows.items() for part in _CSR}
        (folder / "profiles.safetensors").write_bytes(
            save({name: np.ascontiguousarray(a) for name, a in arrays.items()})
        )

    @classmethod
    def load(cls, folder: Path) -> Profiles:
        arrays = load_file(folder / "profiles.safetensors")
        pieces, size = {name: arrays[f"{name}.pieces"] for name in [*BAGS, "words"]}, len(arrays["ids"])
        widths = dict.fromkeys(TIES, size) | {name: len(found) for name, found in pieces.items()}
        rows = {
            name: csr_array(tuple(arrays[f"{name}.{part}"] for part in _CSR), shape=(size, width))
            for name, width in widths.items()
        }
        return cls(arrays["ids"], arrays["pos"], pieces, rows)

    def __len__(self) -> int:
        return len(self.ids)

    def index(self, synset_ids: Sequence[int] | Ids) -> Ids:
        return self._by_id[np.searchsorted(self.ids, np.asarray(synset_ids, np.int64), sorter=self._by_id)]

    def profile_of_new(self, texts: list[Text]) -> Profile:
        """The profiles of synsets that the wordnet does not have."""
        bags = {
            name: self._weighted(name, self._counts(name, *_hashed(texts, BAGS[name]), len(texts))) for name in BAGS
        }
        return bags | self._ties(texts, bags)

    @cached_property
    def ties_back(self) -> Profile:
        return {name: self.rows[name].T.tocsr() for name in TIES}

    @cached_property
    def _by_id(self) -> Ids:
        return np.argsort(self.ids)

    def _counts(self, name: str, rows: Ids, hashes: Ids, weights: Floats, height: int) -> csr_array:
        known = self.pieces[name]
        columns = np.searchsorted(known, hashes)
        found = np.append(known, -1)[columns] == hashes
        return matrix(rows[found], columns[found], (height, len(known)), weights[found])

    def _frequency(self, name: str) -> Ids:
        return np.bincount(self.rows[name].indices, minlength=len(self.pieces[name]))

    def _weighted(self, name: str, counts: csr_array) -> csr_array:
        rarity = np.log((1 + len(self)) / self._frequency(name)[counts.indices])
        return unit_rows(with_values(counts, np.sqrt(counts.data) * rarity))

    def _ties(self, texts: list[Text], bags: Profile) -> Profile:
        ties = {name: self._nearest(bag, bags[bag]) for name, bag in NEAR.items()}
        # A word with many senses says less about each, and a synset with many words less with each.
        named = self.rows["words"]
        senses = with_values(named, self._frequency("words")[named.indices] ** -0.5).T.tocsr()
        words = np.array([max(1, len(text.words)) for text in texts])
        for name, pieces in MENTIONS.items():
            rows, hashes, weights = _hashed(texts, pieces)
            if not name.startswith("gloss"):
                weights = (weights / np.sqrt(words[rows])).astype(np.float32)
            ties[name] = largest(self._counts("words", rows, hashes, weights, len(texts)) @ senses, NEIGHBOURS)
        return ties

    def _nearest(self, name: str, bag: csr_array) -> csr_array:
        searchable = self.rows[name].copy()
        searchable.data[self._frequency(name)[searchable.indices] > COMMON] = 0
        searchable.eliminate_zeros()
        searchable, parts = searchable.T.tocsr(), []
        for start in range(0, bag.shape[0], 1000):
            cosines = bag[start : start + 1000] @ searchable
            cosines.data[cosines.data < 0.04] = 0
            cosines.eliminate_zeros()
            parts.append(largest(cosines, NEIGHBOURS + 1))
        return vstack(parts, format="csr")


class Heads(NamedTuple):
    """The heads of some queries. One that the wordnet does not have yet has an empty row in `itself`."""

    itself: csr_array  # (queries, synsets)
    pos: Ids
    profile: Profile

    @classmethod
    def of(cls, profiles: Profiles, rows: Ids) -> Heads:
        itself = matrix(np.arange(len(rows)), rows, (len(rows), len(profiles)))
        return cls(itself, profiles.pos[rows], {name: profiles.rows[name][rows] for name in [*BAGS, *TIES]})

    def without_gloss(self, hide: np.ndarray) -> Heads:
        shown = matrix(np.flatnonzero(~hide), np.flatnonzero(~hide), (len(hide), len(hide)))
        return self._replace(
            profile={name: shown @ rows if "gloss" in name else rows for name, rows in self.profile.items()}
        )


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

"""What the synsets' text says about them. No edge goes into it, so every fold can share it.

A synset's *profile* is a set of sparse rows. A *bag* holds pieces of its text, weighted by TF-IDF. A *tie* points at
other synsets: those with the most similar bags, or those that a piece of its text names.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from safetensors.numpy import load_file, save
from scipy.sparse import csr_array, vstack

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.sparse import Floats, largest, matrix, row_ids, unit_rows, with_values
from bengali_kg.relational import query
from bengali_kg.wordnet.lookup import MACROS
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

NEIGHBOURS = 40
COMMON = 1500  # a piece that more synsets have is slow to search by, and says little about which are nearest

_CSR = ("data", "indices", "indptr")
Profile = dict[str, csr_array]


class Text(NamedTuple):
    words: list[list[str]]  # each as its tokens
    gloss: list[str]


Pieces = Callable[[Text], Iterable[tuple[str, float]]]


def _spelling(text: Text) -> Iterator[tuple[str, float]]:
    for word in (f" {' '.join(tokens)} " for tokens in text.words):
        yield from ((word[i : i + n], 1) for n in (2, 3, 4, 5) for i in range(len(word) - n + 1))


def _endings(text: Text) -> Iterator[tuple[str, float]]:
    for word in ("^" + "".join(tokens) for tokens in text.words):
        yield from ((word[-n:], 1) for n in range(1, min(len(word), 10) + 1))


def _tokens(text: Text) -> Iterator[tuple[str, float]]:
    for tokens in text.words:
        yield from ((token, 1) for token in [*tokens, f"{tokens[-1]}$"])


def _gloss(text: Text) -> Iterator[tuple[str, float]]:
    padded = ["^", *text.gloss, "$"] if text.gloss else []
    yield from ((token, 1) for token in text.gloss)
    yield from ((f"{first} {second}", 0.5) for first, second in pairwise(padded))


def _words(text: Text) -> Iterator[tuple[str, float]]:
    return (("".join(tokens), 1) for tokens in text.words)


def _last_parts(text: Text) -> Iterator[tuple[str, float]]:
    return (("".join(tokens[i:]), 1) for tokens in text.words for i in range(1, len(tokens)))


def _first_parts(text: Text) -> Iterator[tuple[str, float]]:
    return ((token, 1) for tokens in text.words for token in tokens[:-1])


def _suffixes(text: Text) -> Iterator[tuple[str, float]]:
    return ((word[-n:], min(n / 6, 1) ** 2) for word, _ in _words(text) for n in range(2, len(word)))


def _stems(text: Text) -> Iterator[tuple[str, float]]:
    return ((word[:n], (n / len(word)) ** 2) for word, _ in _words(text) for n in range(2, len(word)))


def _gloss_phrases(gloss: list[str]) -> Iterator[tuple[str, int, float]]:
    """Runs of tokens, and tokens less what may be an inflection, with where they start."""
    for i, token in enumerate(gloss):
        yield from (("".join(gloss[i : i + n]), i, n) for n in (1, 2, 3) if i + n <= len(gloss))
        yield from ((token[:-n], i, 0.3) for n in (1, 2, 3) if len(token) - n >= 3)


def _gloss_opening(text: Text) -> Iterator[tuple[str, float]]:
    return ((phrase, weight / (1 + i / 2)) for phrase, i, weight in _gloss_phrases(text.gloss))


def _gloss_close(text: Text) -> Iterator[tuple[str, float]]:
    return ((phrase, weight / (len(text.gloss) - i)) for phrase, i, weight in _gloss_phrases(text.gloss))


BAGS: dict[str, Pieces] = {"spelling": _spelling, "endings": _endings, "tokens": _tokens, "gloss": _gloss}
NEAR = {"near_spelling": "spelling", "near_ending": "endings", "near_gloss": "gloss"}
MENTIONS: dict[str, Pieces] = {
    "same_word": _words,
    "last_part": _last_parts,
    "first_part": _first_parts,
    "suffix": _suffixes,
    "stem": _stems,
    "gloss_opening": _gloss_opening,
    "gloss_close": _gloss_close,
}
TIES = [*NEAR, *MENTIONS]


@dataclass(frozen=True)
class Lexicon:
    ids: Ids  # the synset in each row. They are in the order of a hash of their text, so that no id can break a tie
    pos: Ids
    pieces: dict[str, Ids]  # the ascending hashes that name the columns of each bag, and of `words`
    rows: Profile  # every synset's profile, and its `words`

    @classmethod
    def of(cls, synsets: pa.Table) -> "Lexicon":
        ordered = query("FROM synsets ORDER BY md5(concat(words::TEXT, gloss::TEXT, pos)), synset_id", synsets=synsets)
        texts = texts_of(ordered)
        pos = np.array([PARTS_OF_SPEECH.index(name) for name in ordered["pos"].to_pylist()])
        lexicon = cls(ordered["synset_id"].to_numpy(), pos, {}, {})
        for name, pieces in (BAGS | {"words": _words}).items():
            found = _hashed(texts, pieces)
            lexicon.pieces[name] = np.unique(found[1])
            lexicon.rows[name] = lexicon._counts(name, *found, len(texts))
        lexicon.rows.update({name: lexicon._weighted(name, lexicon.rows[name]) for name in BAGS})
        ties = lexicon._ties(texts, lexicon.rows)
        lexicon.rows.update({name: _off_diagonal(tie) for name, tie in ties.items()})
        return lexicon

    def save(self, folder: Path) -> None:
        arrays = {"ids": self.ids, "pos": self.pos, **{f"{name}.pieces": found for name, found in self.pieces.items()}}
        arrays |= {f"{name}.{part}": getattr(rows, part) for name, rows in self.rows.items() for part in _CSR}
        (folder / "lexicon.safetensors").write_bytes(
            save({name: np.ascontiguousarray(a) for name, a in arrays.items()})
        )

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        arrays = load_file(folder / "lexicon.safetensors")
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

    def profile_of_new(self, text: Text) -> Profile:
        """The profile of a synset that the wordnet does not have."""
        bags = {name: self._weighted(name, self._counts(name, *_hashed([text], BAGS[name]), 1)) for name in BAGS}
        return bags | self._ties([text], bags)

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
            weights = weights if name.startswith("gloss") else weights / np.sqrt(words[rows])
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
    def of(cls, lexicon: Lexicon, rows: Ids) -> "Heads":
        itself = matrix(np.arange(len(rows)), rows, (len(rows), len(lexicon)))
        return cls(itself, lexicon.pos[rows], {name: lexicon.rows[name][rows] for name in [*BAGS, *TIES]})

    def without_gloss(self, hide: np.ndarray) -> "Heads":
        shown = matrix(np.flatnonzero(~hide), np.flatnonzero(~hide), (len(hide), len(hide)))
        return self._replace(
            profile={name: shown @ rows if "gloss" in name else rows for name, rows in self.profile.items()}
        )


def texts_of(synsets: pa.Table) -> list[Text]:
    tokens = query(
        f"""{MACROS.replace("CREATE", "CREATE TEMP")};
        SELECT list_filter([lookup_tokens(word) FOR word IN words], lambda tokens: len(tokens) > 0) AS words,
            lookup_tokens(coalesce(gloss::TEXT, '')) AS gloss
        FROM synsets
        """,
        synsets=synsets,
    )
    return list(map(Text, *tokens.to_pydict().values()))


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

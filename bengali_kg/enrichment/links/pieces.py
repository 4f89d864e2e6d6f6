"""Cutting a synset's words and gloss into weighted pieces. Nothing here knows any one language."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import pyarrow as pa

from bengali_kg.base.relational import query
from bengali_kg.wordnet.lookup import TEMPORARY_MACROS


class Text(NamedTuple):
    words: list[list[str]]  # each as its tokens
    gloss: list[str]


def texts_of(synsets: pa.Table) -> list[Text]:
    tokens = query(
        f"""{TEMPORARY_MACROS};
        SELECT list_filter([lookup_tokens(word) FOR word IN words], lambda tokens: len(tokens) > 0) AS words,
            lookup_tokens(coalesce(gloss::TEXT, '')) AS gloss
        FROM synsets
        """,
        synsets=synsets,
    )
    return list(map(Text, *tokens.to_pydict().values(), strict=True))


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


def whole_words(text: Text) -> Iterator[tuple[str, float]]:
    return (("".join(tokens), 1) for tokens in text.words)


def _last_parts(text: Text) -> Iterator[tuple[str, float]]:
    return (("".join(tokens[i:]), 1) for tokens in text.words for i in range(1, len(tokens)))


def _first_parts(text: Text) -> Iterator[tuple[str, float]]:
    return ((token, 1) for tokens in text.words for token in tokens[:-1])


def _suffixes(text: Text) -> Iterator[tuple[str, float]]:
    return ((word[-n:], min(n / 6, 1) ** 2) for word, _ in whole_words(text) for n in range(2, len(word)))


def _stems(text: Text) -> Iterator[tuple[str, float]]:
    return ((word[:n], (n / len(word)) ** 2) for word, _ in whole_words(text) for n in range(2, len(word)))


def _gloss_phrases(gloss: list[str]) -> Iterator[tuple[str, int, float]]:
    """Runs of tokens, and tokens less what may be an inflection, with where they start."""
    for i, token in enumerate(gloss):
        yield from (("".join(gloss[i : i + n]), i, n) for n in (1, 2, 3) if i + n <= len(gloss))
        yield from ((token[:-n], i, 0.3) for n in (1, 2, 3) if len(token) - n >= 3)


def _gloss_opening(text: Text) -> Iterator[tuple[str, float]]:
    return ((phrase, weight / (1 + i / 2)) for phrase, i, weight in _gloss_phrases(text.gloss))


def _gloss_close(text: Text) -> Iterator[tuple[str, float]]:
    return ((phrase, weight / (len(text.gloss) - i)) for phrase, i, weight in _gloss_phrases(text.gloss))


# Synsets are compared by their bags.
BAGS: dict[str, Pieces] = {"spelling": _spelling, "endings": _endings, "tokens": _tokens, "gloss": _gloss}
NEAR = {"near_spelling": "spelling", "near_ending": "endings", "near_gloss": "gloss"}
# These pieces are looked up as words, and so point at other synsets.
MENTIONS: dict[str, Pieces] = {
    "same_word": whole_words,
    "last_part": _last_parts,
    "first_part": _first_parts,
    "suffix": _suffixes,
    "stem": _stems,
    "gloss_opening": _gloss_opening,
    "gloss_close": _gloss_close,
}
TIES = [*NEAR, *MENTIONS]

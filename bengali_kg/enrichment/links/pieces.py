"""Cutting a synset's words and gloss into weighted pieces. Nothing here knows any one language."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, dropwhile, pairwise, product, takewhile
from typing import NamedTuple

from bengali_kg.enrichment.links.texts import DICTIONARY, ONTOLOGY, OWN, PARALLEL, Text

SHORT, OPENING = 3, 6  # letters of what may be an article or a preposition, and words of a gloss
STEM = 4  # letters that the forms of a word have in common
Pieces = Callable[[Text], Iterable[tuple[str, float]]]


class Name(NamedTuple):
    view: str
    kind: str


NODES = Name(ONTOLOGY, "nodes")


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
    tokens = [*text.gloss, *chain(*text.words)] if text.gloss else []
    yield from ((token, 1) for token in tokens)
    yield from ((f"{token[:STEM]}-", 0.5) for token in tokens if len(token) >= STEM)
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


def _definition(text: Text) -> list[str]:
    """The gloss from its first real word on. In "A primer is a short sequence", that is "short"."""
    gloss = text.gloss
    for tokens, start in product(text.words, (0, 1)):
        if gloss[start : start + len(tokens)] == tokens and any(
            len(own) <= SHORT for own in gloss[start + len(tokens) :][:1]
        ):
            gloss = gloss[start + len(tokens) :]
    return list(dropwhile(lambda token: len(token) < SHORT, gloss))


def _gloss_opening(text: Text) -> Iterator[tuple[str, float]]:
    return ((phrase, weight / (1 + i / 2)) for phrase, i, weight in _gloss_phrases(_definition(text)))


def _gloss_head(text: Text) -> Iterator[tuple[str, float]]:
    """The words before the first short one. In English, the last of those is often the genus."""
    opening = list(takewhile(lambda token: len(token) >= SHORT, _definition(text)))[:OPENING]
    return ((phrase, weight / (len(opening) - i) ** 2) for phrase, i, weight in _gloss_phrases(opening))


def _gloss_first(text: Text) -> Iterator[tuple[str, float]]:
    return ((phrase, weight) for phrase, i, weight in _gloss_phrases(_definition(text)[:3]) if i == 0)


def _gloss_close(text: Text) -> Iterator[tuple[str, float]]:
    return ((phrase, weight / (len(text.gloss) - i)) for phrase, i, weight in _gloss_phrases(text.gloss))


def _closing_stems(text: Text) -> Iterator[tuple[str, float]]:
    """A Bengali definition ends in its genus, often with an ending, as in মাছবিশেষ."""
    return ((tokens[-1][:n], 1) for tokens in text.words for n in range(3, len(tokens[-1])))


_BAGS = {"spelling": _spelling, "endings": _endings, "tokens": _tokens, "gloss": _gloss, "words": whole_words}
_NEAR = {"near_spelling": "spelling", "near_ending": "endings", "near_gloss": "gloss"}
_MENTIONS = {
    "same_word": whole_words,
    "last_part": _last_parts,
    "first_part": _first_parts,
    "suffix": _suffixes,
    "stem": _stems,
    "gloss_opening": _gloss_opening,
    "gloss_head": _gloss_head,
    "gloss_first": _gloss_first,
    "gloss_close": _gloss_close,
}

# Each of these is named by its view and its kind. Synsets are compared by their bags.
BAGS: dict[Name, Pieces] = {
    **{Name(view, kind): pieces for view in (OWN, PARALLEL) for kind, pieces in _BAGS.items()},
    Name(DICTIONARY, "tokens"): _tokens,
    NODES: whole_words,
}
NEAR = {Name(view, kind): Name(view, bag) for view in (OWN, PARALLEL) for kind, bag in _NEAR.items()}
NEAR |= {Name(DICTIONARY, "near_gloss"): Name(DICTIONARY, "tokens")}
# These pieces are looked up as words, and so point at other synsets.
MENTIONS: dict[Name, Pieces] = {
    **{Name(view, kind): pieces for view in (OWN, PARALLEL) for kind, pieces in _MENTIONS.items()},
    Name(DICTIONARY, "same_word"): whole_words,
    Name(DICTIONARY, "last_part"): lambda text: chain(_last_parts(text), _closing_stems(text)),
    Name(DICTIONARY, "first_part"): _first_parts,
}

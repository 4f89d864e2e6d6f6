"""Faults in how a wordnet's words are written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bengali_kg.wordnet.spelling import lookup_key, standard_spelling, without_annotations, without_slips

_VOWEL, _SIGN, _LETTER = "[অ-ঔ]", "[\u09be-\u09cc\u09d7]", "[\u0980-\u09e3]"
_STRAY_NUKTA = "(?<![ডঢযজফ])\u09bc"
_MALFORMED = {
    "It has a mark with no letter before it": "(?:^|[_(-])[\u0981-\u0983\u09bc-\u09d7]",
    "It has two vowel signs in a row": f"{_SIGN}{{2}}",
    "It has a vowel sign on a vowel": f"{_VOWEL}{_SIGN}",
    "It has a vowel sign beside a hasanta": f"\u09cd{_SIGN}|{_SIGN}\u09cd",
    "It has a mark twice": "([\u0981-\u0983\u09bc\u09cd])\\1",
    "It has a mark before the vowel sign that it belongs after": f"[\u0981-\u0983]{_SIGN}",
    "It has a nukta on a letter that takes none": _STRAY_NUKTA,
    "It mixes Bengali with another script": f"{_LETTER}[A-Za-z\u0900-\u0963]|[A-Za-z\u0900-\u0963]{_LETTER}",
}
_STRAY = {
    "It has a homograph number": ";[0-9০-৯]+$",
    "It has a digit in a word": f"{_LETTER}[0-9০-৯]+{_LETTER}",
    "It has a bracket": r"[()\[\]{}]",
}
_PATTERNS = {"malformed_word": _MALFORMED, "stray_characters": _STRAY}
_ANY_FAULT = re.compile("|".join(pattern for patterns in _PATTERNS.values() for pattern in patterns.values()))


class WordFault(NamedTuple):
    kind: str
    word: str
    detail: str


def word_faults(words: list[str]) -> Iterator[WordFault]:
    """Those of one synset. A word has at most one, and of near-duplicates the best written has none."""
    best: dict[str, str] = {}
    for word in sorted(words, key=_how_unusual) if words[1:] else words:
        if fault := _fault_in(word):
            yield fault
        elif words[1:] and (twin := best.setdefault(lookup_key(word), word)) != word:
            yield WordFault("near_duplicate", word, f"{word} differs from {twin} only in how it is typed.")


def mended(word: str) -> str | None:
    """What a faulty word was meant to be, where that is plain."""
    guess = re.sub(_STRAY_NUKTA, "", without_slips(without_annotations(word)))
    return None if _fault_in(guess) else guess


def _fault_in(word: str) -> WordFault | None:
    if len(word) > 1 and _ANY_FAULT.search(word):  # a mark alone is the name of that mark
        for kind, patterns in _PATTERNS.items():
            for cause, pattern in patterns.items():
                if re.search(pattern, word):
                    return WordFault(kind, word, f"{cause}: {word}")
    return None


def _how_unusual(word: str) -> tuple[bool, bool]:
    return "-" in word, standard_spelling(word) != word

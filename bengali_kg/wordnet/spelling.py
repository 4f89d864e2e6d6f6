"""The keys under which words are found. Each is a list of rules, from which `lookup.py` also makes SQL.

Words with the same *lookup key* are the same word, however each was typed. Words with the same *spelling key* sound
alike: one may be another spelling of the other, or a different word, so they are named and never merged.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Rule(NamedTuple):
    pattern: str  # in the syntax that Python and RE2 share
    replacement: str


@dataclass(frozen=True)
class Folding:
    """Rules, and after them single characters to replace."""

    rules: tuple[Rule, ...]
    characters: dict[str, str]

    @cached_property
    def needed(self) -> str:
        """A pattern that most words don't match, and so need nothing done."""
        return "|".join([*(rule.pattern for rule in self.rules), f"[{''.join(self.characters)}]"])

    def __call__(self, word: str) -> str:
        if not re.search(self.needed, word):
            return word
        return _applied(self.rules, word).translate(str.maketrans(self.characters))


def _single(marks: str) -> Rule:
    """A mark that was typed twice is drawn on top of itself. RE2 has no back-references, and at most nine groups."""
    return Rule("|".join(f"({mark}){mark}+" for mark in marks), "".join(f"\\{n}" for n in range(1, len(marks) + 1)))


HASANTA, NUKTA, CHANDRABINDU = "\u09cd", "\u09bc", "\u0981"
VOWEL_SIGN = "[\u09be-\u09cc\u093e-\u094c]"  # Bengali's and Devanagari's
BENGALI_DIGITS, ASCII_DIGITS = "০১২৩৪৫৬৭৮৯", "0123456789"
_TO_BENGALI, _TO_ASCII = str.maketrans(ASCII_DIGITS, BENGALI_DIGITS), str.maketrans(BENGALI_DIGITS, ASCII_DIGITS)
_BENGALI = re.compile("[\u0980-\u09ff]")
_INVISIBLE = "\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
_SPACES = "\t-\r \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_DASHES = "\u2010-\u2015\u2212-"

SEPARATORS = Rule(f"[{_INVISIBLE}{_SPACES}_{_DASHES}]", "")
# What a wordnet writes beside a word: a homograph number as in ফাটা;১, or a hint in brackets.
_ANNOTATIONS = (
    Rule(r"(.)(?:;[0-9০-৯०-९]+|[¹²³⁴-⁹])$", r"\1"),
    Rule(r"^\(([^()]*)\)$", r"\1"),
    Rule(r"\([^()]*\)", ""),
)
_LAST_HASANTA = Rule("(.)[\u09cd\u094d]$", r"\1")

_PUNCTUATION = (
    Rule('^["“”]+(.)', r"\1"),
    Rule("([\u0900-\u09e3\u09f0]):", r"\1ঃ"),
    Rule('([^।॥৷|.,;:!?"“”])[।॥৷|.,;:!?"“”]+$', r"\1"),
)
_SLIPS = (
    # Marks in the order in which they are seen, and not in that in which they are stored.
    Rule(f"([\u0981\u0901])({VOWEL_SIGN}+)", r"\2\1"),
    Rule(f"({VOWEL_SIGN}+[\u0981\u0901]?)([\u09bc\u093c]|\u09cd[যরৰ])", r"\2\1"),
    _single("ািীুূৃেোৌ"),
    _single(f"ৈং{CHANDRABINDU}{NUKTA}{HASANTA}ुूेै"),
    # Letters that were put together from two others.
    *(Rule(*pair) for pair in [("াে", "ো"), ("ৗে", "ৌ"), ("অা", "আ"), (f"ব{NUKTA}", "র")]),
    *(Rule(*pair) for pair in [("ाे", "ो"), ("ाै", "ौ"), ("अा", "आ"), ("अो", "ओ"), ("अौ", "औ"), ("एे", "ऐ")]),
)
_LOOKUP_RULES = (
    *_PUNCTUATION,
    *_ANNOTATIONS,
    *_SLIPS,
    # IndoWordNet writes khanda ta as ta with a hasanta, which no Unicode form unifies.
    Rule(f"ৎ{HASANTA}?", f"ত{HASANTA}"),
    _LAST_HASANTA,
)
# Assamese ra is on many Bengali keyboards, and a visarga looks the same in either script.
_SAME_CHARACTERS = dict(zip(f"ৰः’‘ʼ{BENGALI_DIGITS}०१२३४५६७८९", f"রঃ'''{ASCII_DIGITS * 2}", strict=True))

_SPELLING_RULES = (
    Rule("ঙ্([কখগঘ])", r"ং\1"),
    Rule("(?:এ্যা|এ্য|য়্যা)", "অ্যা"),
    Rule(f"[ডঢ]{NUKTA}", "র"),
    Rule(f"য{NUKTA}", "y"),  # a letter of its own, unlike the য that sounds as জ
    Rule("র্(?:(ম)্ম|(য)্য|(ব)্ব|(ত)্ত|(দ)্দ|দ্(ধ)|(জ)্জ|(চ)্চ|(ক)্ক)", r"র্\1\2\3\4\5\6\7\8\9"),  # ধর্ম্ম, once usual
    Rule("্রি", "ৃ"),
    Rule("ত্ত্ব", "ত্ব"),
    Rule("(..)[োঃ]$", r"\1"),
    Rule(f"[{CHANDRABINDU}{NUKTA}']", ""),
)
_SAME_SOUNDS = dict(zip("ীূঈঊণশষঙয", "িুইউনসসংজ", strict=True))

LOOKUP, SPELLING = Folding(_LOOKUP_RULES, _SAME_CHARACTERS), Folding(_SPELLING_RULES, _SAME_SOUNDS)


def lookup_key(word: str) -> str:
    """What is left of a word without all that depends on how it was typed.

    >>> lookup_key("উৎসব।") == lookup_key("উত্সব")
    True
    """
    joined = unicodedata.normalize("NFC", _applied([SEPARATORS], word.lower()))
    return LOOKUP(joined)


def spelling_key(key: str) -> str:
    """Given a lookup key.

    >>> spelling_key("পাখী") == spelling_key("পাখি")
    True
    """
    return SPELLING(key)


def without_annotations(word: str) -> str:
    return re.sub("__+", "_", _applied(_ANNOTATIONS, word)).strip("_") or word


def without_slips(word: str) -> str:
    """With the letters that it looks as if it has.

    >>> without_slips("অ" + "া" + "ম")
    'আম'
    """
    return unicodedata.normalize("NFC", _applied(_SLIPS, word))


def standard_spelling(word: str) -> str:
    """A stored word as it stands in running text.

    >>> standard_spelling("(বড়)_উত্সব;১")
    'উৎসব'
    """
    bare = without_annotations(word)
    modern = re.sub(f"ত{HASANTA}(?![তথনবমযর])\u200d?", "ৎ", bare)  # before those letters it forms a conjunct
    return _applied([_LAST_HASANTA], modern.translate(_TO_BENGALI) if _BENGALI.search(word) else modern)


def usual_spellings(word: str) -> list[str]:
    """The other ways in which people write a stored word, for programs that look it up letter by letter.

    >>> usual_spellings("বিশ্ব-জগত্")
    ['বিশ্ব-জগৎ', 'বিশ্ব-জগত', 'বিশ্ব_জগৎ', 'বিশ্বজগৎ']
    """
    standard = standard_spelling(word)
    spellings = [
        standard,
        re.sub("ৎ$", "ত", standard),
        standard.translate(_TO_ASCII),
        re.sub(f"[{_INVISIBLE}]", "", word),
    ]
    if _BENGALI.search(word):
        spellings += [re.sub("[_-]", separator, standard) for separator in ("_", "")]
    return [spelling for spelling in dict.fromkeys(spellings) if spelling and spelling != word]


def _applied(rules: Iterable[Rule], word: str) -> str:
    for pattern, replacement in rules:
        word = re.sub(pattern, replacement, word)
    return word

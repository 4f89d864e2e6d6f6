"""A thesaurus, with a group of synonyms in each row, and a word list, with a word and perhaps its count."""

import re
from typing import NamedTuple

from bengali_kg.lexicons.rows import Row, Unreadable, word_in

_COUNT = r"\d[\d,]*(?:\.\d+)?(?:[eE][-+]?\d\d?)?"
_COUNT_LAST, _COUNT_FIRST = (
    re.compile(rf"(?P<word>.+?) (?P<count>{_COUNT})"),
    re.compile(rf"(?P<count>{_COUNT}) (?P<word>.+)"),
)
MAX_GROUP = 200


class Group(NamedTuple):
    words: list[str]


class Listed(NamedTuple):
    word: str
    occurrences: float | None


def read_group(row: Row, earlier: Group | None) -> Group:
    cells = [cell for place, cell in enumerate(row.cells) if place != row.columns.get("pos")]
    parts = [part for cell in cells for part in re.split(r"[,;|=]|:\s", cell) if any(map(str.isalpha, part))]
    words = list(dict.fromkeys(map(word_in, parts)))
    if not 2 <= len(words) <= MAX_GROUP:
        raise Unreadable(f"a group needs from 2 to {MAX_GROUP} different words")
    return Group(words)


def read_listed(row: Row, earlier: Listed | None) -> Listed:
    if row.columns:
        word, count = row.cell("word"), row.cell("count")
    else:
        word, count = _word_and_count([cell for cell in row.cells if cell])
    if count and not re.fullmatch(_COUNT, count):
        raise Unreadable("the count is not a number")
    return Listed(word_in(word), float(count.replace(",", "")) if count else None)


def _word_and_count(cells: list[str]) -> tuple[str, str]:
    """In either order. Where there is a number on each side of the word, the first is its rank."""
    if len(cells) == 1 and (found := _COUNT_LAST.fullmatch(cells[0]) or _COUNT_FIRST.fullmatch(cells[0])):
        return found["word"], found["count"]
    counts = [cell for cell in cells if re.fullmatch(_COUNT, cell)]
    if len(words := [cell for cell in cells if cell not in counts]) > 1:
        raise Unreadable("expected one word, and perhaps its count")
    return "".join(words), "".join(counts[-1:])

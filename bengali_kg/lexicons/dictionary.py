"""A dictionary: in each row a word, a meaning, and perhaps a part of speech and the number of the sense."""

import re
import unicodedata
from typing import NamedTuple

from bengali_kg.lexicons.labels import part_of_speech
from bengali_kg.lexicons.rows import Row, Unreadable, word_in

COLUMNS = {"word", "meaning"}
MAX_MEANING = 2000  # characters
_HOMOGRAPH = re.compile(r"(.*?[^\W\d_¹²³⁴-⁹]\W*?)[\s;(\[]*([\d¹²³⁴-⁹]{1,2})[)\]\u200c]?")
_NUMBER = re.compile(r"\W*(\d{1,9})\W*")
_OPENING_LABEL = re.compile(r"(\([^()]+\)|\[[^\]]+\]|\S+\.)\s+(.+)")


class Entry(NamedTuple):
    word: str
    homograph: int | None
    sense: int | None
    pos: str | None
    meaning: str


def read_entry(row: Row, earlier: Entry | None) -> Entry:
    """Dictionaries give a word's part of speech once, so a row without one takes that of the `earlier` row."""
    written, label, sense, meaning = _by_header(row) if row.columns else _by_content(row.cells)
    word, homograph = _without_number(word_in(written))
    meaning = " ".join(unicodedata.normalize("NFC", meaning).split())
    if not label and (opening := _OPENING_LABEL.fullmatch(meaning)) and part_of_speech(opening[1]):
        label, meaning = opening.groups()
    if not any(map(str.isalpha, meaning)):
        raise Unreadable("the row has no meaning")
    if len(meaning) > MAX_MEANING:
        raise Unreadable(f"a meaning may have {MAX_MEANING:,} characters")
    goes_on = earlier and not label and (earlier.word, earlier.homograph) == (word, homograph)
    number = _NUMBER.fullmatch(sense)
    pos = earlier.pos if earlier and goes_on else part_of_speech(label)
    return Entry(word, homograph, int(number[1]) if number else None, pos, meaning)


def _by_header(row: Row) -> tuple[str, str, str, str]:
    return row.cell("word"), row.cell("pos"), row.cell("sense"), row.cell("meaning")


def _by_content(cells: list[str]) -> tuple[str, str, str, str]:
    """The word comes first, unless the rows are numbered. What is neither a number nor a label is the meaning."""
    word, *others = cells[1:] if cells[1:] and _NUMBER.fullmatch(cells[0]) else cells
    numbers = [cell for cell in others if _NUMBER.fullmatch(cell)]
    texts = [cell for cell in others if cell and cell not in numbers]
    labels = [cell for cell in texts if part_of_speech(cell)][: len(texts) - 1][:1]
    return word, "".join(labels), "".join(numbers[:1]), ", ".join(cell for cell in texts if cell not in labels)


def _without_number(word: str) -> tuple[str, int | None]:
    """সম ২, সম² and সম (2) are all the second সম. B12 is a word."""
    found = _HOMOGRAPH.fullmatch(word)
    if not found or (word.isascii() and word.isalnum()):
        return word, None
    return found[1], int(unicodedata.normalize("NFKC", found[2]))

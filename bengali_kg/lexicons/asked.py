"""The words that a user asks to have placed, each perhaps with its part of speech and a gloss."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from bengali_kg.base.errors import UserError, listed
from bengali_kg.lexicons.labels import part_of_speech
from bengali_kg.lexicons.rows import Row, Unreadable, read_rows, word_in
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

MAX_WORDS, MAX_GLOSS = 20_000, 2000


class Asked(NamedTuple):
    word: str
    pos: str | None = None
    gloss: str | None = None


def read_asked(path: Path) -> list[Asked]:
    return _checked({f"Row {row.line} of {path.name}": _cells(row) for row in read_rows(path, {"word"})})


def asked_of(words: Iterable[str | Mapping[str, object]]) -> list[Asked]:
    """Given words, or records of `word` and perhaps `pos` and `gloss`. What is not text, such as NaN, is left out."""
    records = ({"word": item} if isinstance(item, str) else item for item in words)
    texts = ([own if isinstance(own := record.get(name), str) else "" for name in Asked._fields] for record in records)
    return _checked({f"Item {number}": cells for number, cells in enumerate(texts, start=1)})


def _cells(row: Row) -> list[str]:
    if row.columns:
        return [row.cell("word"), row.cell("pos"), row.cell("meaning")]
    word, *others = [cell for cell in row.cells if any(map(str.isalpha, cell))] or [""]
    label = next((cell for cell in others if part_of_speech(cell)), "")
    return [word, label, ", ".join(cell for cell in others if cell != label)]


def _checked(rows: dict[str, list[str]]) -> list[Asked]:
    if len(rows) > MAX_WORDS:
        raise UserError(f"{len(rows):,} words are over the limit of {MAX_WORDS:,}. Split the list.")
    found, problems = [], []
    for place, (word, label, gloss) in rows.items():
        try:
            if label and part_of_speech(label) not in PARTS_OF_SPEECH:
                raise Unreadable(f"the part of speech {label!r} is not one of {', '.join(PARTS_OF_SPEECH)}")
            if len(gloss) > MAX_GLOSS:
                raise Unreadable(f"a gloss may have {MAX_GLOSS:,} characters")
            found.append(Asked(word_in(word), part_of_speech(label), gloss.strip() or None))
        except Unreadable as reason:
            problems.append(f"{place}: {reason}.")
    if problems:
        raise UserError(listed("No word was placed.", problems))
    if not found:
        raise UserError("The list has no words.")
    return list(dict.fromkeys(found))

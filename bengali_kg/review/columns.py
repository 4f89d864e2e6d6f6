"""The layout of a review sheet, which writing and reading share."""

import re
from pathlib import Path

from bengali_kg.base.errors import UserError

CHOICES = ("accept", "reject", "unsure", "is a root")
TO_FILL_IN = ("verdict", "better_target", "note")
SENTENCES = ("link", "proposal")  # the first column: of a sheet of links, and of any other
OF_AN_EDIT = ("edit", "new_tail_id", "word", "new_word", "pos", "gloss")
OF_AN_END = ("id", "pos", "words", "gloss", "hypernyms", "children")
KNOWN = {
    *(*SENTENCES, *TO_FILL_IN, *OF_AN_EDIT, "relation", "confidence", "evidence", "data"),
    *("frequency", "parallel_words"),
    *(f"{end}_{part}" for end in ("head", "tail") for part in OF_AN_END),
}


def suffix_of(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in (".xlsx", ".csv", ".tsv"):
        raise UserError(f"A review sheet is an .xlsx, a .csv or a .tsv file, and {path.name} is none of those.")
    return suffix


def as_name(text: str) -> str:
    """`Better target` as `better_target`."""
    return "_".join(re.findall(r"[^\W_]+", text.lower()))

"""The rows of a table or a list, whatever parts its cells, and the columns that its header names."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bengali_kg.base.errors import UserError
from bengali_kg.base.grids import read_text, worksheets
from bengali_kg.base.text import from_csv

MAX_BYTES, MAX_ROWS = 50_000_000, 2_000_000
MAX_WORD = 200  # characters
TITLE_ROWS = 10  # a header is looked for among so many
_SAMPLED_LINES = 500
_SEPARATOR = re.compile(r"\t|[,;|=:]| [-–—] ")
_NAMES = {
    "word": "word words headword lemma entry term token শব্দ মূলশব্দ শীর্ষশব্দ ভুক্তি",
    "meaning": "meaning meanings definition definitions gloss অর্থ মানে সংজ্ঞা",
    "pos": "pos part_of_speech word_class পদ পদপরিচয়",
    "sense": "sense number sense_number সংখ্যা ক্রম",
    "count": "count frequency freq occurrences গণনা",
    "synonyms": "synonym synonyms প্রতিশব্দ সমার্থক_শব্দ",
}
_COLUMNS = {unicodedata.normalize("NFC", name): column for column, names in _NAMES.items() for name in names.split()}


class Unreadable(ValueError):
    """The message is the reason that `rejected_rows` gives."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    columns: Mapping[str, int]  # the place of each that the header names; empty without one

    def cell(self, column: str) -> str:
        place = self.columns.get(column, len(self.cells))
        return self.cells[place] if place < len(self.cells) else ""


def read_rows(path: Path, needed: set[str]) -> list[Row]:
    """Those that are not empty. A header has the `needed` columns; it is left out, with any title above it."""
    require_fit(path)
    grids = [grid.rows for grid in worksheets(path)] if path.suffix.lower() == ".xlsx" else [_split(read_text(path))]
    if sum(map(len, grids)) > MAX_ROWS:
        raise UserError(f"{path} is over the limit of {MAX_ROWS:,} rows. Split it, and give each part.")
    return [row for grid in grids for row in _under_header(grid, needed)]


def require_fit(path: Path) -> None:
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES:,} bytes. Split it, and give each part.")


def word_in(cell: str) -> str:
    word = " ".join(unicodedata.normalize("NFC", cell).split())
    if not any(map(str.isalpha, word)):
        raise Unreadable("the row has no word")
    if len(word) > MAX_WORD:
        raise Unreadable(f"a word may have {MAX_WORD} characters")
    return word


def _under_header(grid: dict[int, list[str]], needed: set[str]) -> Iterator[Row]:
    header, columns = 0, {}
    for number, cells in islice(grid.items(), TITLE_ROWS):
        names = [_column(cell) for cell in cells]
        # One Bengali name alone, such as শব্দ, is a word like any other.
        if needed <= set(names) and (len(set(names) - {None}) > 1 or "".join(cells).isascii()):
            header, columns = number, {name: names.index(name) for name in names if name}
            break
    return (Row(number, cells, columns) for number, cells in grid.items() if number > header)


def _column(cell: str) -> str | None:
    name = re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", cell).lower().partition("(")[0].strip())
    return _COLUMNS.get(name)


def _split(text: str) -> dict[int, list[str]]:
    if "\0" in text:
        raise UserError("The file is not UTF-8, and may be UTF-16. Save it as CSV UTF-8, or as .xlsx.")
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    records = _records(lines, _separator(lines))
    return {number: cells for number, record in records if any(cells := list(map(from_csv, record)))}


def _separator(lines: list[str]) -> str:
    """A meaning may have commas and colons, and a word has none, so it is the one that comes first in most lines."""
    sample = list(islice(filter(str.strip, lines), _SAMPLED_LINES))
    firsts = Counter("\t" if "\t" in line else found[0] for line in sample if (found := _SEPARATOR.search(line)))
    return max(firsts, key=firsts.__getitem__, default="\t")


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator not in "\t,;|":  # word: meaning
        yield from enumerate((line.split(separator, 1) for line in lines), start=1)
        return
    start = 0
    while start < len(lines):
        cells, length = lines[start].split(separator), 1
        if '"' in lines[start]:
            rest = (f"{lines[number]}\n" for number in range(start, len(lines)))
            reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
            with suppress(csv.Error):  # then its quotes are part of the text
                cells, length = next(reader), reader.line_num
        yield start + 1, cells
        start += length

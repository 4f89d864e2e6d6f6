"""Finding a review sheet's header and rows. Whatever was typed and can't be read is refused, or else named."""

import re
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from bengali_kg.base.errors import UserError
from bengali_kg.base.grids import Grid, has_comments, read_text, splittings, worksheets
from bengali_kg.review.columns import KNOWN, SENTENCES, TO_FILL_IN, as_name, suffix_of

OF_LINKS = ("head_id", "relation", "tail_id", "verdict")
HEADERS = (OF_LINKS, ("head_id", "word", "verdict"), ("edit", "verdict"))  # a header has all the columns of one
_OTHER_NAMES = {"synset_id": "head_id", "parent_id": "tail_id", "words": "word"}
_TELLING_WORDS = {"verdict": "verdict", "better_target": "better", "note": r"\bnotes?\b|comment|remark|মন্তব্য"}
_LOST_WORD = re.compile(r"(?<![\w?])\?\?")


class Row(NamedTuple):
    place: str  # for messages
    cells: dict[str, str]


class Sheet(NamedTuple):
    rows: list[Row]
    unread: list[str]  # the parts of the file that hold something, and are not among the rows


class Header(NamedTuple):
    number: int
    names: list[str]


def read_sheet(path: Path) -> Sheet:
    """The rows under each header, wherever that is, with their cells by column name."""
    is_xlsx = suffix_of(path) == ".xlsx"
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    text = "" if is_xlsx else read_text(path)
    grids = worksheets(path) if is_xlsx else list(islice(filter(_header_of, splittings(text)), 1))
    if not any(headers := list(map(_header_of, grids))):
        raise UserError(f"{path} has no header row with the columns {', '.join(OF_LINKS)}.")

    sheet = Sheet([], ["the comments on cells"] if is_xlsx and has_comments(path) else [])
    for grid, header in zip(grids, headers, strict=True):
        if grid.fault:
            raise UserError(f"{path} can't be read. {grid.fault}")
        if header:
            sheet.rows.extend(_rows(grid, header))
            sheet.unread.extend(_unread_columns(grid, header))
        elif any(map(_looks_like_a_row, grid.rows.values())):
            raise UserError(f"The sheet {grid.name} has rows with ids, but no header row. Copy the header there.")
        elif grid.rows:
            sheet.unread.append(f"the sheet {grid.name}")
    if text and text.isascii():
        _refuse_lost_characters(sheet.rows)
    return sheet


def _header_of(grid: Grid) -> Header | None:
    for number, cells in grid.rows.items():
        names, place = _column_names(cells), _place(grid, number)
        if any(set(needed) <= set(names) for needed in HEADERS):
            if twice := [name for name in sorted(KNOWN) if names.count(name) > 1]:
                raise UserError(f"{place} has the column {twice[0]} twice. Rename the one that does not count.")
            return Header(number, names)
        if len(lacking := set(OF_LINKS) - set(names)) == 1:
            raise UserError(f"{place} is a header without the column {lacking.pop()}.")
    return None


def _column_names(cells: list[str]) -> list[str]:
    """A column that has been renamed, such as `note (মন্তব্য)`, is known by a word in its name."""
    written = list(map(as_name, cells))

    def meant(cell: str, name: str) -> str:
        told = (column for column, word in _TELLING_WORDS.items() if re.search(word, cell.lower().replace("_", " ")))
        column = name if name in KNOWN else _OTHER_NAMES.get(name) or next(told, name)
        return name if column in written else column

    return list(map(meant, cells, written, strict=True))


def _rows(grid: Grid, header: Header) -> list[Row]:
    """A sort can take the header down among the rows. Those above it then differ from a title by having an id."""
    rows = []
    for number, cells in grid.rows.items():
        named = dict(zip(header.names, cells, strict=False))
        named |= {
            name: named[other] for other, name in _OTHER_NAMES.items() if named.get(other) and not named.get(name)
        }
        has_id = any(named.get(end, "").isdecimal() for end in ("head_id", "tail_id")) and _looks_like_a_row(cells)
        if cells != grid.rows[header.number] and (number > header.number or has_id):
            rows.append(Row(_place(grid, number), named))
    return rows


def _looks_like_a_row(cells: list[str]) -> bool:
    return any(map(str.isdecimal, cells)) and len(list(filter(None, cells))) > 2


def _unread_columns(grid: Grid, header: Header) -> list[str]:
    titles = grid.rows[header.number]
    filled = {
        f"the column {title or f'number {position}, which has no name'}": None
        for number, cells in grid.rows.items()
        if number > header.number and cells != titles
        for position, (name, title, cell) in enumerate(zip_longest(header.names, titles, cells), start=1)
        if cell and name not in KNOWN and name not in _OTHER_NAMES
    }
    is_ours = any(name in header.names for name in SENTENCES)
    if filled and is_ours and (lacking := [name for name in TO_FILL_IN if name not in header.names]):
        raise UserError(
            f"{_place(grid, header.number)} has no column {lacking[0]}, and {next(iter(filled))} would not be read. "
            f"If that is {lacking[0]}, give it that name again. If not, add an empty {lacking[0]}."
        )
    return list(filled)


def _refuse_lost_characters(rows: list[Row]) -> None:
    """Saving as ANSI leaves a question mark for each tick, cross and Bengali letter."""
    for place, cells in rows:
        if lost := [cell for cell in cells.values() if cell == "?" or _LOST_WORD.search(cell)]:
            raise UserError(
                f"{place} has {lost[0]!r}, so it seems that the file is not UTF-8 and has lost characters. Save the "
                "original as CSV UTF-8, or as .xlsx. If a question mark is meant, write unsure."
            )


def _place(grid: Grid, number: int) -> str:
    return f"Row {number} of the sheet {grid.name}" if grid.name else f"Row {number}"

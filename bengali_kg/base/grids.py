"""The cells of an .xlsx, .csv or .tsv file, as text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from bengali_kg.base.errors import UserError
from bengali_kg.base.text import from_csv

MAX_BYTES = 200_000_000  # unpacked
MAX_CELLS = 30_000_000  # of a worksheet, from A1 to its last value, since calamine holds the empty ones too
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')


class Grid(NamedTuple):
    name: str  # of the worksheet, if the file has several
    rows: dict[int, list[str]]  # those that are not empty, by number
    fault: str = ""  # that ended the reading


def worksheets(path: Path) -> list[Grid]:
    try:
        _require_bounded_worksheets(path)
        with CalamineWorkbook.from_path(path) as book:
            names = book.sheet_names
            return [
                Grid(name if names[1:] else "", _rows_of(book.get_sheet_by_name(name, load_merged_cells=True)))
                for name in names
            ]
    except (zipfile.BadZipFile, CalamineError) as error:
        raise UserError(f"{path} is not a whole .xlsx file ({error}). Save it again as one.") from error


def has_comments(path: Path) -> bool:
    """Those that float beside the cells of an .xlsx file."""
    with zipfile.ZipFile(path) as archive:
        return any("comment" in name.lower() for name in archive.namelist())


def read_text(path: Path) -> str:
    """With its BOM, if it has one."""
    _require_bounded(path, path.stat().st_size)
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8. Save it as CSV UTF-8, or as .xlsx.") from error


def splittings(text: str) -> Iterator[Grid]:
    """The text as each separator splits it. Only the right one gives a header."""
    for separator in ",;\t|":
        lines, rows, number = io.StringIO(text.removeprefix("\ufeff"), newline=""), {}, 0
        try:
            for number, row in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1):
                if any(cells := [from_csv(cell) for cell in row]):
                    rows[number] = cells
        except csv.Error as error:
            yield Grid("", rows, f"Row {number + 1} has a stray or unclosed quote ({error}).")
        else:
            yield Grid("", rows)


def _rows_of(sheet: CalamineSheet) -> dict[int, list[str]]:
    every = enumerate(sheet.to_python(skip_empty_area=False), start=1)
    rows = {number: cells for number, row in every if row.count("") < len(row) and any(cells := list(map(_text, row)))}
    # A cell that is merged over several rows speaks for each of them.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        if merged := rows.get(top + 1, [])[column : column + 1]:
            for number in rows.keys() & range(top + 2, min(bottom + 1, max(rows)) + 1):
                rows[number][column] = merged[0]
    return rows


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _require_bounded_worksheets(path: Path) -> None:
    from openpyxl.utils import column_index_from_string

    with zipfile.ZipFile(path) as archive:
        _require_bounded(path, sum(info.file_size for info in archive.infolist()))
        for name in archive.namelist():
            if "worksheets/" in name and (cells := _FILLED_CELL.findall(archive.read(name))):
                row = max(int(number) for _, number in cells)
                column = max({letters.decode() for letters, _ in cells}, key=column_index_from_string)
                if row * column_index_from_string(column) > MAX_CELLS:
                    raise UserError(
                        f"{path} has values as far as row {row:,} and column {column}, which is over the limit of "
                        f"{MAX_CELLS:,} cells. Delete any that have strayed there."
                    )


def _require_bounded(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES:,} bytes.")

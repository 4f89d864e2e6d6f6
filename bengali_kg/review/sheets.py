"""Review sheets as .xlsx and .csv files."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import replacing
from bengali_kg.base.text import for_xml

CHOICES = ("accept", "reject", "unsure", "is a root")
TO_FILL_IN = ("verdict", "better_target", "note")
REQUIRED = ("head_id", "relation", "tail_id", "verdict")
MAX_BYTES = 200_000_000  # unpacked
_WIDTHS = {"link": 42, "evidence": 60, "words": 26, "gloss": 36, "hypernyms": 40, "children": 28, "note": 24}
_ALIASES = {"notes": "note", "comment": "note", "comments": "note", "better": "better_target"}
_LINE_POINTS = 15
_FORMULA = re.compile(r"'*\s*[=+\-@]")


class Row(NamedTuple):
    place: str  # for messages
    cells: dict[str, str]


def write_sheet(path: Path, rows: list[dict[str, Any]]) -> None:
    write = _write_xlsx if _is_xlsx(path) else _write_csv
    if path.exists():
        raise UserError(f"{path} exists, and may hold somebody's verdicts. Choose another name.")
    with replacing(path) as draft:
        write(draft, rows)


def read_sheet(path: Path) -> list[Row]:
    """The rows under the header, wherever that is, with their cells by column name."""
    xlsx = _is_xlsx(path)
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    found = [
        rows for name, grid in (_xlsx_grids if xlsx else _csv_grids)(path) if (rows := _rows(name, grid)) is not None
    ]
    if not found:
        raise UserError(f"{path} has no header row with the columns {', '.join(REQUIRED)}.")
    return [row for rows in found for row in rows]


def _is_xlsx(path: Path) -> bool:
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise UserError(f"A review sheet is an .xlsx or a .csv file, and {path.name} is neither.")
    return path.suffix.lower() == ".xlsx"


def _write_csv(path: Path, rows: list[dict[str, Any]]) -> None:
    # The BOM tells Excel that this is UTF-8, and the apostrophe that a cell is no formula.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(rows[0])
        for row in rows:
            writer.writerow(f"'{cell}" if _FORMULA.match(str(cell)) else cell for cell in row.values())


def _write_xlsx(path: Path, rows: list[dict[str, Any]]) -> None:
    book = Workbook()
    sheet, names = book.active, list(rows[0])
    sheet.title, sheet.freeze_panes = "review", "C2"
    for values in [names, *(row.values() for row in rows)]:
        sheet.append([for_xml(value) if isinstance(value, str) else value for value in values])
    # Nirmala UI is the font with which Windows shapes Indian scripts.
    plain, bold, wrapped = (
        Font(name="Nirmala UI"),
        Font(name="Nirmala UI", bold=True),
        Alignment(horizontal="left", vertical="top", wrap_text=True),
    )
    for name, (header, *cells) in zip(names, sheet.iter_cols(), strict=True):
        header.font = bold
        sheet.column_dimensions[header.column_letter].width = _width(name)
        for cell in cells:
            cell.font, cell.alignment = plain, wrapped
            if isinstance(cell.value, str):
                cell.data_type = "s"  # never a formula
            if name in TO_FILL_IN:
                cell.fill, cell.number_format = PatternFill("solid", fgColor="FFF8DC"), "@"
        if name == "verdict":
            choices = DataValidation("list", formula1=f'"{",".join(CHOICES)}"', allow_blank=True)
            choices.add(f"{cells[0].coordinate}:{cells[-1].coordinate}")
            sheet.add_data_validation(choices)
    for number, row in enumerate(rows, start=2):  # not every program fits a row to its wrapped text
        lines = max(len(str(value)) // _width(name) for name, value in row.items()) + 2
        sheet.row_dimensions[number].height = _LINE_POINTS * min(lines, 12)
    sheet.auto_filter.ref = sheet.dimensions
    book.save(path)


def _width(column: str) -> int:
    return _WIDTHS.get(column.rpartition("_")[2], 14)


Grid = list[list[str]]


def _xlsx_grids(path: Path) -> Iterator[tuple[str, Grid]]:
    try:
        with zipfile.ZipFile(path) as archive:
            _require_bounded(path, sum(info.file_size for info in archive.infolist()))
        book = load_workbook(path, data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise UserError(f"{path} is not a whole .xlsx file ({error}). Save it again as one.") from error
    for sheet in book.worksheets:
        grid = [["" if value is None else str(value) for value in row] for row in sheet.iter_rows(values_only=True)]
        yield f" of the sheet {sheet.title}" if len(book.worksheets) > 1 else "", grid


def _csv_grids(path: Path) -> Iterator[tuple[str, Grid]]:
    """The file as each separator splits it. Only the right one gives the header."""
    _require_bounded(path, path.stat().st_size)
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8. Save it as CSV UTF-8, or as .xlsx.") from error
    for separator in ",;\t|":
        grid: Grid = []
        try:
            for row in csv.reader(
                io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
            ):
                grid.append([cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in row])
        except csv.Error as error:
            if _rows("", grid) is not None:
                raise UserError(f"Row {len(grid) + 1} of {path} has a stray or unclosed quote ({error}).") from error
        yield "", grid


def _require_bounded(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES:,} bytes for a review sheet.")


def _rows(sheet: str, grid: Grid) -> list[Row] | None:
    for above, header in enumerate(grid):
        names = ["_".join(re.findall(r"[^\W_]+", cell.lower())) for cell in header]
        names = [name if _ALIASES.get(name, name) in names else _ALIASES[name] for name in names]
        if (lacking := set(REQUIRED) - set(names)) and len(lacking) == 1:
            raise UserError(f"Row {above + 1}{sheet} is a header without the column {lacking.pop()}.")
        if not lacking:
            if twice := [name for name in (*REQUIRED, *TO_FILL_IN) if names.count(name) > 1]:
                raise UserError(
                    f"Row {above + 1}{sheet} has the column {twice[0]} twice. Rename the one that does not count."
                )
            return [
                Row(f"Row {number}{sheet}", dict(zip(names, map(str.strip, row), strict=False)))
                for number, row in enumerate(grid[above + 1 :], start=above + 2)
                if row != header
            ]
    return None

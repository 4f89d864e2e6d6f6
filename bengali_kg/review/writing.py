"""Writing a review sheet."""

import csv
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import replacing
from bengali_kg.base.text import for_csv, for_xml
from bengali_kg.review.columns import CHOICES, TO_FILL_IN, suffix_of

_WIDTHS = {
    "link": 42,
    "proposal": 42,
    "evidence": 60,
    "words": 26,
    "gloss": 36,
    "hypernyms": 40,
    "children": 28,
    "note": 24,
}
_LINE_POINTS = 15


def write_sheet(path: Path, rows: list[dict[str, Any]]) -> None:
    suffix = suffix_of(path)
    if path.exists():
        raise UserError(f"{path} exists, and may hold somebody's verdicts. Choose another name.")
    with replacing(path) as draft:
        if suffix == ".xlsx":
            _write_xlsx(draft, rows)
        else:
            _write_csv(draft, rows, separator="\t" if suffix == ".tsv" else ",")


def _write_csv(path: Path, rows: list[dict[str, Any]], separator: str) -> None:
    # The BOM tells Excel that this is UTF-8, and the apostrophe that a cell is no formula.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(rows[0])
        for row in rows:
            writer.writerow(map(for_csv, row.values()))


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

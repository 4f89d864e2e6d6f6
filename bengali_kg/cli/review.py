"""`bengali-kg review`: sheets for lexicographers, and their verdicts."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bengali_kg.base.errors import UserError
from bengali_kg.cli.options import DEFAULT_WAREHOUSE, PartOfSpeech, WarehouseOption
from bengali_kg.warehouse.api import Warehouse

if TYPE_CHECKING:
    from bengali_kg.review.synsets import Wordnet
    from bengali_kg.review.verdicts import Verdict

app = typer.Typer(help="Have lexicographers check the suggestions.", no_args_is_help=True)

Sheet = Annotated[Path, typer.Argument(help="An .xlsx or a .csv file.")]
Reviewer = Annotated[str, typer.Option(help="Whose verdicts these are. A reviewer can revise their own.")]


@app.command("export")
def export_sheet(
    file: Sheet,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The most rows.")] = 200,
    relation: Annotated[str | None, typer.Option(help="Only this relation.")] = None,
    pos: Annotated[PartOfSpeech | None, typer.Option(help="Only heads of this part of speech.")] = None,
    under: Annotated[
        str | None, typer.Option(metavar="WORD", help="Only what is, or would be, below this word.")
    ] = None,
    part: Annotated[str, typer.Option(metavar="K/N", help="One of N parts that share no head, such as 1/3.")] = "1/1",
    flagged: Annotated[
        bool, typer.Option("--flagged", help="Instead, decided links whose words have changed.")
    ] = False,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Write a sheet of the most confident undecided proposals."""
    from bengali_kg.review.batch import Batch, sheet_rows
    from bengali_kg.review.sheets import write_sheet
    from bengali_kg.review.synsets import Wordnet
    from bengali_kg.warehouse.views import connect, holds_sample
    from bengali_kg.wordnet.sample import SAMPLE_NOTICE

    store = Warehouse(warehouse).store()
    current = store.current()
    current.one("synsets" if flagged else "suggestions")
    with connect(store) as connection:
        rows = sheet_rows(Wordnet(connection), Batch(limit, relation, pos, under, part, flagged))
    if not rows:
        raise UserError("Nothing in this batch awaits review, so no sheet was written.")
    sample = holds_sample(current)
    write_sheet(file, [row | {"data": "model-written sample"} for row in rows] if sample else rows)
    print(f"Wrote {len(rows):,} rows to {file}.", *[SAMPLE_NOTICE] * sample)


@app.command("import")
def import_sheet(file: Sheet, reviewer: Reviewer, warehouse: WarehouseOption = DEFAULT_WAREHOUSE) -> None:
    """Take a sheet's verdicts in: all of them or, if a row has a problem, none."""
    from bengali_kg.review.sheets import read_sheet
    from bengali_kg.review.verdicts import read_verdicts

    _decide(Warehouse(warehouse), reviewer, lambda wordnet: read_verdicts(wordnet, read_sheet(file)))


@app.command()
def accept_repairs(reviewer: Reviewer, warehouse: WarehouseOption = DEFAULT_WAREHOUSE) -> None:
    """Accept the repair of every missing inverse in `findings`."""
    from bengali_kg.review.recording import repairs

    Warehouse(warehouse).store().current().one("findings")
    _decide(Warehouse(warehouse), reviewer, repairs)


def _decide(warehouse: Warehouse, reviewer: str, read: Callable[[Wordnet], dict[str, Verdict]]) -> None:
    from bengali_kg.report.file import refresh_report
    from bengali_kg.review.recording import record
    from bengali_kg.review.synsets import Wordnet
    from bengali_kg.warehouse.catalogue import refresh_catalogue
    from bengali_kg.warehouse.decisions import standing
    from bengali_kg.warehouse.views import connect

    store = warehouse.store()
    with connect(store) as connection:
        verdicts = read(Wordnet(connection))
    new = record(store, reviewer, verdicts)
    refresh_catalogue(store, lambda warning: print(warning, file=sys.stderr))
    with connect(store) as connection:
        print(f"Read {len(verdicts):,} verdicts, of which {new:,} are new or revised. {standing(connection)}")
    if new:
        from bengali_kg.pipeline.launch import announce_decisions

        refresh_report(store)
        with suppress(UserError):  # the verdicts are safe, and the next run tells Dagster of them
            announce_decisions(warehouse, f"{new:,} verdicts were imported.")

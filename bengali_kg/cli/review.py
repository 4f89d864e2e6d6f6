"""`bengali-kg review`: the workbench and sheets for lexicographers, and their verdicts."""

import platform
from pathlib import Path
from typing import Annotated, Literal

import typer

from bengali_kg.base.errors import UserError
from bengali_kg.cli.options import DEFAULT_WAREHOUSE, PartOfSpeech, WarehouseOption
from bengali_kg.warehouse.api import Warehouse

app = typer.Typer(help="Have lexicographers check the suggestions, and edit the wordnet.", no_args_is_help=True)

Sheet = Annotated[Path, typer.Argument(help="An .xlsx, a .csv or a .tsv file.")]
Reviewer = Annotated[str, typer.Option(help="Whose verdicts these are. A reviewer can revise their own.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The workbench's port.")]
PORT = 8400


@app.command()
def serve(
    port: Port = PORT,
    reviewer: Annotated[str, typer.Option(help="Your name. Without it, the page asks.")] = "",
    double: Annotated[bool, typer.Option("--double", help="Give each item to two reviewers.")] = False,
    team: Annotated[
        bool, typer.Option("--team", help="Serve other machines, to those who have a secret link.")
    ] = False,
    host: Annotated[str | None, typer.Option(help="With --team, the address to listen on. By default, all.")] = None,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Review, browse and edit in a web page."""
    from bengali_kg.workbench import server

    if host and not team:
        raise UserError("--host needs --team, since without secret links anyone who reaches the page could edit.")
    server.serve(Warehouse(warehouse), host or ("0.0.0.0" if team else "127.0.0.1"), port, team, 1 + double, reviewer)


@app.command()
def invite(
    reviewer: Annotated[str, typer.Argument(help="The name under which their verdicts are kept.")],
    adjudicator: Annotated[bool, typer.Option("--adjudicator", help="They may overrule others in disputes.")] = False,
    address: Annotated[str | None, typer.Option(metavar="URL", help="Where they reach the workbench.")] = None,
    port: Port = PORT,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Print a reviewer's secret link for `serve --team`. Any earlier link of theirs stops working."""
    from bengali_kg.workbench import invitations

    secret = invitations.invite(Warehouse(warehouse).store().root, reviewer, adjudicator)
    print(f"{(address or f'http://{platform.node()}:{port}').rstrip('/')}/#key={secret}")


@app.command()
def revoke(
    reviewer: Annotated[str, typer.Argument(help="Whose link.")], warehouse: WarehouseOption = DEFAULT_WAREHOUSE
) -> None:
    """End a reviewer's secret link. Their verdicts stay."""
    from bengali_kg.workbench import invitations

    invitations.revoke(Warehouse(warehouse).store().root, reviewer)
    print("The link no longer works.")


@app.command("export")
def export_sheet(
    file: Sheet,
    kind: Annotated[
        Literal["links", "words", "moves", "findings", "disputed", "flagged"],
        typer.Option(
            help="Suggested links, words or moves, repairs of faults, or decided edits that need another look."
        ),
    ] = "links",
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The most rows.")] = 200,
    relation: Annotated[str | None, typer.Option(help="Only this relation.")] = None,
    pos: Annotated[PartOfSpeech | None, typer.Option(help="Only heads of this part of speech.")] = None,
    under: Annotated[
        str | None, typer.Option(metavar="WORD", help="Only what is, or would be, below this word.")
    ] = None,
    part: Annotated[str, typer.Option(metavar="K/N", help="One of N parts that share no head, such as 1/3.")] = "1/1",
    flagged: Annotated[bool, typer.Option("--flagged", help="Short for --kind flagged.")] = False,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Write a sheet of what awaits review."""
    from bengali_kg.cli import reviewing
    from bengali_kg.review.batch import Batch

    reviewing.export(
        Warehouse(warehouse), file, Batch("flagged" if flagged else kind, limit, relation, pos, under, part)
    )


@app.command("import")
def import_sheet(
    file: Sheet,
    reviewer: Reviewer,
    adjudicator: Annotated[bool, typer.Option("--adjudicator", help="These verdicts overrule all others.")] = False,
    revise: Annotated[
        bool, typer.Option("--revise", help="Also take rows that go back to a verdict which you have since changed.")
    ] = False,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Take a sheet's verdicts and edits in: all of them or, if a row has a problem, none."""
    from bengali_kg.cli import reviewing

    reviewing.import_sheet(Warehouse(warehouse), file, reviewer, adjudicator, revise)


@app.command()
def accept_repairs(reviewer: Reviewer, warehouse: WarehouseOption = DEFAULT_WAREHOUSE) -> None:
    """Accept the repair of every missing inverse."""
    from bengali_kg.cli import reviewing

    reviewing.accept_inverses(Warehouse(warehouse), reviewer)


@app.command()
def status(warehouse: WarehouseOption = DEFAULT_WAREHOUSE) -> None:
    """Show what is done and left, how far reviewers agree, and the last imports."""
    from bengali_kg.cli import reviewing

    reviewing.print_status(Warehouse(warehouse))


@app.command()
def withdraw(
    keys: Annotated[list[str], typer.Argument(metavar="KEY...", help="The key of an import, or of one verdict.")],
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Take back an import or a verdict. The log keeps it, and it no longer counts."""
    from bengali_kg.cli import reviewing

    reviewing.withdraw(Warehouse(warehouse), keys)


@app.command()
def merge(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="Another warehouse, or its decisions.jsonl.")],
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Add the verdicts of other logs, in any order and as often as you like."""
    from bengali_kg.cli import reviewing

    reviewing.merge(Warehouse(warehouse), logs)


@app.command()
def set_aside(warehouse: WarehouseOption = DEFAULT_WAREHOUSE) -> None:
    """Move the log's damaged lines to a file of their own, to go on without them."""
    from bengali_kg.cli import reviewing

    reviewing.set_damaged_aside(Warehouse(warehouse))

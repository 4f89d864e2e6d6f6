"""`bengali-kg export`: the wordnet with its accepted links."""

from pathlib import Path
from typing import Annotated

import typer

from bengali_kg.cli.options import DEFAULT_WAREHOUSE, WarehouseOption
from bengali_kg.warehouse.api import Warehouse

app = typer.Typer(help="Write the wordnet with its accepted links.", no_args_is_help=True)

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")]


@app.command()
def iwn(folder: Folder, warehouse: WarehouseOption = DEFAULT_WAREHOUSE) -> None:
    """In pyiwn's layout, which pyiwn and --source load."""
    from bengali_kg.review.exports import export_iwn

    print(export_iwn(Warehouse(warehouse).store(), folder))


@app.command()
def lmf(folder: Folder, warehouse: WarehouseOption = DEFAULT_WAREHOUSE) -> None:
    """As WN-LMF 1.4: a base lexicon, and an extension with the accepted links."""
    from bengali_kg.review.exports import export_lmf

    print(export_lmf(Warehouse(warehouse).store(), folder))

"""What the commands have in common."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bengali_kg.warehouse.api import ENVIRONMENT_VARIABLE

WarehouseOption = Annotated[
    Path,
    typer.Option("--warehouse", envvar=ENVIRONMENT_VARIABLE, metavar="DIR", help="The folder that holds the results."),
]
DEFAULT_WAREHOUSE = Path("warehouse")
PartOfSpeech = Literal["noun", "verb", "adjective", "adverb"]

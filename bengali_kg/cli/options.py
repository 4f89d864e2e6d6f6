"""What the commands have in common."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer

from bengali_kg.embedding.recipes import MODELS
from bengali_kg.warehouse.api import ENVIRONMENT_VARIABLE

WarehouseOption = Annotated[
    Path,
    typer.Option("--warehouse", envvar=ENVIRONMENT_VARIABLE, metavar="DIR", help="The folder that holds the results."),
]
DEFAULT_WAREHOUSE = Path("warehouse")
PartOfSpeech = Literal["noun", "verb", "adjective", "adverb"]
ModelName = StrEnum("ModelName", MODELS)  # type: ignore[misc]

Source = Annotated[
    str | None,
    typer.Option(help="sample, indowordnet, pyiwn, a folder, a .tar.gz or .zip, or a URL. It is remembered."),
]
Language = Annotated[str | None, typer.Option(help="Any language that the source has. It is remembered.")]
Engine = Annotated[Literal["torch", "dglke"] | None, typer.Option(help="What trains the models.")]
Recipe = Annotated[str | None, typer.Option(help="tuned, paper, or a recipe in the warehouse's settings.toml.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A setting for this run, such as complex.epochs=5. Repeatable."),
]
Device = Annotated[Literal["auto", "cpu", "cuda"] | None, typer.Option(help="Where to train and rank.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the tasks on this Dask scheduler's workers.")
]


def assigned(**flags: str | None) -> list[str]:
    """The flags that were given, as `--set` would take them."""
    return [f"{key}={value}" for key, value in flags.items() if value is not None]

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
Format = Literal["table", "csv", "json"]
ModelName = StrEnum("ModelName", MODELS)  # type: ignore[misc]

Source = Annotated[
    str | None,
    typer.Option(help="sample, indowordnet, pyiwn, a folder, a .tar.gz or .zip, WN-LMF, or a URL. It is remembered."),
]
Language = Annotated[str | None, typer.Option(help="Any language that the source has. It is remembered.")]
Lexicon = Annotated[str | None, typer.Option(metavar="ID", help="Which lexicon of a WN-LMF file. It is remembered.")]
Parallel = Annotated[
    list[str] | None,
    typer.Option(
        metavar="LANGUAGE[=SOURCE]",
        help="A language with the same synset ids; by default Hindi, and '' for none. Repeatable, and remembered.",
    ),
]
_LEXICON = "Repeatable, and remembered; '' forgets them."
Dictionary = Annotated[
    list[str] | None, typer.Option(metavar="FILE", help=f"A table of words and meanings. {_LEXICON}")
]
Thesaurus = Annotated[list[str] | None, typer.Option(metavar="FILE", help=f"Synonyms, a group a line. {_LEXICON}")]
WordList = Annotated[
    list[str] | None, typer.Option(metavar="FILE", help=f"A word a line, perhaps with a count. {_LEXICON}")
]
Encoder = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help="A sentence-transformers name or folder, for links. Remembered; '' for none."),
]
Engine = Annotated[Literal["torch", "dglke"] | None, typer.Option(help="What trains the models.")]
Recipe = Annotated[str | None, typer.Option(help="tuned, thorough, paper, or a recipe in settings.toml.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A setting for this run, such as complex.epochs=5. Repeatable."),
]
Device = Annotated[Literal["auto", "cpu", "cuda"] | None, typer.Option(help="Where to train and rank.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the tasks on this Dask scheduler's workers.")
]


def assigned(**flags: str | list[str] | None) -> list[str]:
    """The flags that were given, as `--set` would take them."""
    lists = {key: [given] if isinstance(given, str) else given or [] for key, given in flags.items()}
    return [f"{key}={value}" for key, values in lists.items() for value in values]

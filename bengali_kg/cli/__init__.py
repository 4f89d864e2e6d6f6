"""The `bengali-kg` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import io
import sys
from typing import Annotated, Literal

import typer

from bengali_kg.cli import export, review
from bengali_kg.cli.options import DEFAULT_WAREHOUSE, PartOfSpeech, WarehouseOption
from bengali_kg.errors import UserError
from bengali_kg.warehouse.api import Warehouse

app = typer.Typer(
    help="The Bengali WordNet as a knowledge graph: embeddings, their evaluation, and the links that it lacks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.add_typer(review.app, name="review")
app.add_typer(export.app, name="export")


@app.command()
def run(
    source: Annotated[
        str | None,
        typer.Option(help="sample, indowordnet, pyiwn, a folder, a .tar.gz or .zip, or a URL. It is remembered."),
    ] = None,
    language: Annotated[str | None, typer.Option(help="Any language that the source has. It is remembered.")] = None,
    select: Annotated[
        list[str] | None, typer.Option(metavar="ASSET", help="Build only this and what it needs. Repeatable.")
    ] = None,
    engine: Annotated[str | None, typer.Option(help="What trains the models: torch.")] = None,
    recipe: Annotated[str | None, typer.Option(help="tuned, or a recipe in the warehouse's settings.toml.")] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="A setting for this run, such as complex.epochs=5. Repeatable."
        ),
    ] = None,
    device: Annotated[Literal["auto", "cpu", "cuda"] | None, typer.Option(help="Where to train and rank.")] = None,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Materialise the assets through Dagster, and print the summary."""
    from bengali_kg.cli.running import run_pipeline

    flags = {"source": source, "language": language, "engine": engine, "recipe": recipe, "device": device}
    given = [f"{key}={value}" for key, value in flags.items() if value is not None]
    run_pipeline(Warehouse(warehouse), select or [], [*(assignments or []), *given])


@app.command()
def ui(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port, on this machine only.")] = 3000,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Serve the Dagster UI for the warehouse."""
    from bengali_kg.pipeline.launch import serve

    serve(Warehouse(warehouse), port)


@app.command()
def sql(
    query: Annotated[str | None, typer.Argument(help="DuckDB SQL. Without it, the views are listed.")] = None,
    output: Annotated[Literal["table", "csv", "json"], typer.Option("--format", help="How to print it.")] = "table",
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Query the warehouse."""
    from bengali_kg.cli.querying import print_query

    print_query(Warehouse(warehouse), query, output)


@app.command()
def suggest(
    word: Annotated[str, typer.Argument(help="A word of the wordnet, however it is typed, or a new one.")],
    pos: Annotated[PartOfSpeech | None, typer.Option(help="Its part of speech.")] = None,
    gloss: Annotated[str | None, typer.Option(help="A definition. With it, even a known word is a new sense.")] = None,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Show a word's links and proposals, or place a new word."""
    from bengali_kg.cli.suggesting import print_suggestions

    print_suggestions(Warehouse(warehouse), word, pos, gloss)


def main() -> None:
    # Imports make a million objects that all stay. Searching them for garbage would take a fifth of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")  # whatever the locale
    try:
        app(prog_name="bengali-kg")
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")

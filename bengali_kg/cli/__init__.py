"""The `bengali-kg` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import io
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from bengali_kg.base.errors import UserError, explain
from bengali_kg.cli import export, options, review
from bengali_kg.cli.options import DEFAULT_WAREHOUSE, PartOfSpeech, WarehouseOption
from bengali_kg.warehouse.api import Warehouse

app = typer.Typer(
    help="The Bengali WordNet as a knowledge graph: the words and links that it lacks, and embeddings.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.add_typer(review.app, name="review")
app.add_typer(export.app, name="export")


@app.command()
def propose(
    source: options.Source = None,
    language: options.Language = None,
    lexicon: options.Lexicon = None,
    parallel: options.Parallel = None,
    dictionary: options.Dictionary = None,
    thesaurus: options.Thesaurus = None,
    word_list: options.WordList = None,
    encoder: options.Encoder = None,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Find the words and links that the wordnet lacks, and do nothing else."""
    from bengali_kg.cli.running import run_proposals

    flags = options.assigned(source=source, language=language, lexicon=lexicon, parallel=parallel, encoder=encoder)
    flags += options.assigned(dictionary=dictionary, thesaurus=thesaurus, word_list=word_list)
    run_proposals(Warehouse(warehouse), flags)


@app.command()
def run(
    source: options.Source = None,
    language: options.Language = None,
    lexicon: options.Lexicon = None,
    parallel: options.Parallel = None,
    dictionary: options.Dictionary = None,
    thesaurus: options.Thesaurus = None,
    word_list: options.WordList = None,
    encoder: options.Encoder = None,
    select: Annotated[
        list[str] | None, typer.Option(metavar="ASSET", help="Build only this and what it needs. Repeatable.")
    ] = None,
    accept_release: Annotated[
        bool, typer.Option("--accept-release", help="Take a release that is mostly unreadable or has lost much.")
    ] = False,
    keep_release: Annotated[
        bool, typer.Option("--keep-release", help="Build on the release that the warehouse has, and look for no other.")
    ] = False,
    engine: options.Engine = None,
    recipe: options.Recipe = None,
    assignments: options.Assignments = None,
    device: options.Device = None,
    scheduler: options.Scheduler = None,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Propose, train and evaluate: materialise every asset, and print the summary."""
    from bengali_kg.cli.running import run_pipeline

    flags = options.assigned(
        source=source, language=language, engine=engine, recipe=recipe, device=device, scheduler=scheduler
    )
    flags += options.assigned(lexicon=lexicon, parallel=parallel, encoder=encoder)
    flags += options.assigned(dictionary=dictionary, thesaurus=thesaurus, word_list=word_list)
    flags += ["accept_release=true"] * accept_release + ["keep_release=true"] * keep_release
    run_pipeline(Warehouse(warehouse), select or [], [*(assignments or []), *flags])


@app.command()
def search(
    grid: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=V1,V2", help="Values to try, in the place of the paper's grid. Repeatable."),
    ] = None,
    model: Annotated[
        list[options.ModelName] | None, typer.Option(help="Search for this model only. Repeatable.")
    ] = None,
    adopt: Annotated[
        str | None, typer.Option(metavar="NAME", help="Make the winners the warehouse's recipe, under this name.")
    ] = None,
    source: options.Source = None,
    language: options.Language = None,
    engine: options.Engine = None,
    recipe: options.Recipe = None,
    assignments: options.Assignments = None,
    device: options.Device = None,
    scheduler: options.Scheduler = None,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Try a grid of recipes on the validation triples."""
    from bengali_kg.cli.running import search_recipes

    flags = options.assigned(
        source=source, language=language, engine=engine, recipe=recipe, device=device, scheduler=scheduler
    )
    axes = [f"grid.{axis.strip()}" for axis in grid or []]
    models = [name.value for name in options.ModelName if not model or name in model]
    search_recipes(Warehouse(warehouse), models, [*(assignments or []), *axes, *flags], adopt)


@app.command("install-dglke")
def install_dglke(warehouse: WarehouseOption = DEFAULT_WAREHOUSE) -> None:
    """Set up the DGL-KE engine, for every warehouse."""
    from bengali_kg.embedding import overlay

    state = "is now installed" if overlay.install_dglke() else "was already installed"
    print(f"DGL-KE {state} in {overlay.overlay()}. Train with it: bengali-kg run --engine dglke")


@app.command()
def ui(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port, on this machine only.")] = 3000,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Serve the Dagster UI, and rebuild on a schedule when the source changes."""
    from bengali_kg.pipeline.launch import serve

    serve(Warehouse(warehouse), port)


@app.command()
def sql(
    query: Annotated[str | None, typer.Argument(help="DuckDB SQL. Without it, the views are listed.")] = None,
    output: Annotated[options.Format, typer.Option("--format", help="How to print it.")] = "table",
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Query the warehouse."""
    from bengali_kg.cli.querying import print_query

    print_query(Warehouse(warehouse), query, output)


@app.command()
def suggest(
    word: Annotated[
        str | None, typer.Argument(help="A word of the wordnet, however it is typed, or a new one.")
    ] = None,
    pos: Annotated[PartOfSpeech | None, typer.Option(help="Its part of speech.")] = None,
    gloss: Annotated[str | None, typer.Option(help="A definition. With it, even a known word is a new sense.")] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="WORDS", help="A list or a sheet of word, and perhaps pos and gloss.")
    ] = None,
    output: Annotated[options.Format, typer.Option("--format", help="How to print the places for --file.")] = "table",
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """Show a word's links and proposals, or place a new word or a list of them."""
    if file and word is None and not (pos or gloss):
        from bengali_kg.cli.placing import print_places

        print_places(Warehouse(warehouse), file, output)
    elif word is not None and not file and output == "table":
        from bengali_kg.cli.suggesting import print_suggestions

        print_suggestions(Warehouse(warehouse), word, pos, gloss)
    else:
        raise UserError("Give either a word, perhaps with --pos and --gloss, or --file, perhaps with --format.")


@app.command()
def prune(warehouse: WarehouseOption = DEFAULT_WAREHOUSE) -> None:
    """Delete old artifacts, downloads and Dagster's old runs. Current results, decisions and history stay."""
    from bengali_kg.cli.pruning import prune_warehouse

    prune_warehouse(Warehouse(warehouse))


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # no Bengali word or path would get through
        os.execve(sys.executable, [sys.executable, "-Xutf8", *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})
    # Imports make a million objects that all stay. Searching them for garbage would take a fifth of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")  # whatever the locale
    try:
        app(prog_name="bengali-kg")
    except (UserError, OSError) as error:
        sys.exit(f"Error: {explain(error)}")
    except RuntimeError as error:
        if str(error) != "Query interrupted":  # which is how DuckDB passes Ctrl-C on
            raise
        sys.exit(128 + signal.SIGINT)

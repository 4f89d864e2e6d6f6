"""`bengali-kg export`: the wordnet, the triples and the embeddings, for other programs."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bengali_kg.cli.options import DEFAULT_WAREHOUSE, ModelName, WarehouseOption
from bengali_kg.warehouse.api import Warehouse

app = typer.Typer(help="Write the wordnet, the triples or the embeddings for other programs.", no_args_is_help=True)

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")]


@app.command()
def iwn(folder: Folder, warehouse: WarehouseOption = DEFAULT_WAREHOUSE) -> None:
    """The edited wordnet in pyiwn's layout, and a list of the changes."""
    from bengali_kg.export.wordnet import export_iwn

    print(export_iwn(Warehouse(warehouse).store(), folder))


@app.command()
def lmf(folder: Folder, warehouse: WarehouseOption = DEFAULT_WAREHOUSE) -> None:
    """WN-LMF 1.4: the wordnet, an extension with the additions, the edited whole, and a list of the changes."""
    from bengali_kg.export.wordnet import export_lmf

    print(export_lmf(Warehouse(warehouse).store(), folder))


@app.command()
def tsv(folder: Folder, warehouse: WarehouseOption = DEFAULT_WAREHOUSE) -> None:
    """The triples, and each fold's train, valid and test files, for PyKEEN and DGL-KE."""
    from bengali_kg.export.tsv import write_tsv

    protocols = write_tsv(Warehouse(warehouse).store(), folder)
    folds = f"and the folds of {' and '.join(protocols)}" if protocols else "but no folds: `bengali-kg run` makes them"
    _say(warehouse, f"Wrote {folder / 'triples.tsv'}, {folds}.")


@app.command()
def word2vec(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="Binary if it ends in .bin, and otherwise text.")],
    model: Annotated[ModelName, typer.Option(help="Whose vectors.")] = ModelName["complex"],
    fold: Annotated[int, typer.Option(help="The fold that it was trained for.")] = 1,
    recipe: Annotated[str, typer.Option(help="As evaluation_summary names it.")] = "tuned",
    engine: Annotated[Literal["torch", "dglke"], typer.Option(help="What trained it.")] = "torch",
    protocol: Annotated[Literal["paper", "leak_free"], typer.Option(help="What was held out of it.")] = "paper",
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
) -> None:
    """A model's word vectors, for gensim and the like."""
    from bengali_kg.export.word2vec import write_word2vec

    trained = Warehouse(warehouse).model(model.value, fold=fold, recipe=recipe, engine=engine, protocol=protocol)
    write_word2vec(trained, file)
    _say(warehouse, f"Wrote the vectors of {trained.seen.sum():,} words to {file}.")


def _say(warehouse: Path, message: str) -> None:
    from bengali_kg.warehouse.views import holds_sample
    from bengali_kg.wordnet.sample import SAMPLE_NOTICE

    print(message, *[SAMPLE_NOTICE] * holds_sample(Warehouse(warehouse).store().current()))

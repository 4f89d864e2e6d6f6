"""Score changes to a recipe on the validation set, never on a test set. This is how `tuned` was chosen."""

import argparse
import time
from functools import partial

import numpy as np
import pyarrow as pa

from bengali_kg import Warehouse
from bengali_kg.embedding.devices import local_executor, resolve_device
from bengali_kg.embedding.graph import Split
from bengali_kg.embedding.ranking import filtered_ranks
from bengali_kg.embedding.training import train
from bengali_kg.evaluation.encoding import fold_splits
from bengali_kg.recipes import MODELS
from bengali_kg.settings import load_settings, parse_assignments


def validation_split(warehouse: Warehouse) -> Split:
    with warehouse.connect() as connection:
        senses, triples, held_out = (connection.table(n).to_arrow_table() for n in ("senses", "triples", "validation"))
    return fold_splits(senses, triples, held_out.append_column("fold", pa.repeat(0, len(held_out))))[0]


def trial(warehouse: Warehouse, split: Split, model: str, device: str, changes: str) -> str:
    name, recipe = load_settings(warehouse.path, parse_assignments(filter(None, changes.split(",")))).recipe_for(model)
    start = time.perf_counter()
    trained, _ = train(model, recipe, split.vocabulary, split.train, device)
    seconds, ranks = time.perf_counter() - start, filtered_ranks(trained, split, device)
    return f"MRR {np.mean(1 / ranks):.3f}  Hits@1 {np.mean(ranks <= 1):.3f}  {seconds:5.1f} s  {model} {name}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("changes", nargs="*", default=[""], help="one trial each, such as dim=128,epochs=8")
    parser.add_argument("--model", choices=MODELS, default="complex")
    parser.add_argument("--warehouse", help="one that has been built as far as folds")
    arguments = parser.parse_args()
    warehouse, device = Warehouse(arguments.warehouse), resolve_device("auto")
    with local_executor(device) as executor:
        run = partial(trial, warehouse, validation_split(warehouse), arguments.model, device)
        for line in executor.map(run, arguments.changes):
            print(line, flush=True)

"""The DGL-KE engine: the real `dglke` program trains in a child process, and its vectors become our model."""

import math
import re
import tempfile
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

from bengali_kg.embedding.graph import Ids, Vocabulary
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.overlay import run_dglke
from bengali_kg.embedding.recipe import DglkeRecipe
from bengali_kg.embedding.scoring import SCORINGS

NAMES = {"distmult": "DistMult", "complex": "ComplEx"}
REPORTS = 20  # lines of progress in an epoch, at most
LOSS = re.compile(r"\[proc 0\]\[Train\]\((\d+)/(\d+)\) average loss: (\S+)")


def train_dglke(
    name: str,
    recipe: DglkeRecipe,
    vocabulary: Vocabulary,
    triples: Ids,
    device: str = "cpu",
    progress: Callable[[float], None] = lambda done: None,
) -> tuple[Model, list[float]]:
    """A model of `triples`, and each epoch's mean loss."""
    losses: dict[int, list[float]] = {}
    done = 0.0
    with tempfile.TemporaryDirectory(prefix="dglke-") as folder:
        with closing(dglke_output(Path(folder), name, recipe, vocabulary, triples, device)) as lines:
            for line in lines:
                if found := LOSS.match(line):
                    step, steps = int(found[1]) - 1, int(found[2])
                    losses.setdefault(step * recipe.epochs // steps, []).append(float(found[3]))
                    done = step / steps
                progress(done)
        model = read_model(Path(folder), name, recipe, vocabulary, triples)
    return model, [float(np.mean(epoch)) for epoch in losses.values()]


def dglke_output(
    folder: Path,
    name: str,
    recipe: DglkeRecipe,
    vocabulary: Vocabulary,
    triples: Ids,
    device: str,
    processes: int = 1,
    test: Ids | None = None,
    *more: str,
) -> Generator[str, None, None]:
    """Train in `folder`, and yield what DGL-KE prints. With `test`, it then ranks those triples by itself."""
    # It knows no symmetric relations, so it gets them in both directions.
    files = {"entities": np.arange(len(vocabulary.words)), "relations": np.arange(len(vocabulary.relations))}
    files |= {"train": vocabulary.mirrored(triples)} | ({} if test is None else {"valid": test[:1], "test": test})
    for file, ids in files.items():
        np.savetxt(folder / file, ids, "%d", "\t")

    # It hangs unless it can fill a batch, and cut that into parts of as many triples as there are negatives.
    share = len(files["train"]) // processes
    negatives = min(recipe.negatives, share, len(vocabulary.words) // 2 or 1)
    batch_size = max(1, min(recipe.batch_size, share) // negatives) * negatives
    if batch_size == len(vocabulary.words) > negatives:  # it would take that batch for an evaluation
        batch_size -= negatives
    steps = math.ceil(share / batch_size)
    options = {
        "data_path": ".",
        "save_path": ".",
        "dataset": "wordnet",
        "format": "udd_hrt",
        "model_name": NAMES[name],
        "hidden_dim": recipe.dim,
        "batch_size": batch_size,
        "neg_sample_size": negatives,
        "max_step": steps * recipe.epochs,
        "log_interval": min(math.ceil(steps / REPORTS), 50),
        "lr": recipe.learning_rate,
        "regularization_coef": recipe.regularisation,
        "adversarial_temperature": recipe.temperature,
        "gamma": recipe.init_scale * math.sqrt(3) * recipe.dim - 2,  # it starts within ±(gamma + 2) / dim
        "num_proc": processes,
        "gpu": torch.cuda.current_device() if device == "cuda" else -1,
    }
    flags = {"neg_adversarial_sampling": recipe.temperature, "neg_deg_sample": recipe.batch_negatives}
    arguments = [f"--{key}={value}" for key, value in options.items()] + [f"--{key}" for key in flags if flags[key]]
    return run_dglke(folder, recipe.seed, [*arguments, *more, "--data_files", *files], one_thread=device == "cpu")


def read_model(folder: Path, name: str, recipe: DglkeRecipe, vocabulary: Vocabulary, triples: Ids) -> Model:
    words, relations = (
        torch.from_numpy(np.load(next(folder.glob(f"*/*_{kind}.npy")))) for kind in ("entity", "relation")
    )
    if name == "complex":  # its rows are [real | imaginary], and ours alternate
        words, relations = (torch.stack(rows.chunk(2, dim=1), dim=-1).flatten(1) for rows in (words, relations))
    directed = replace(vocabulary, symmetric=[])
    return Model.trained(name, asdict(recipe), directed, triples, words, SCORINGS[name].both_ways(relations))

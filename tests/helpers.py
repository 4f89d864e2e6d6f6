import os
import shutil
import signal
import struct
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from bengali_kg import Warehouse
from bengali_kg.embedding.graph import Split, Vocabulary
from bengali_kg.embedding.recipes import RECIPES
from bengali_kg.pipeline.assets import STEPS
from bengali_kg.pipeline.computing import make
from bengali_kg.pipeline.run import Run, open_run
from bengali_kg.wordnet.parse import parse_source
from bengali_kg.wordnet.release import read_release

QUICK = {
    "epochs": 1,
    "dim": 8,
    "negatives": 16,
    "batch_size": 2048,
    "test_size": 200,
    "predictions": 3,
    "device": "cpu",
}
SMALL_RECIPE = replace(
    RECIPES["tuned"]["torch"]["complex"], dim=32, batch_size=32, negatives=12, answers=2, epochs=3, precision="fp32"
)
SMALL_PAPER_RECIPE = replace(RECIPES["paper"]["torch"]["complex"], dim=32, batches=4, negatives=6, epochs=3)
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")
COMMAND = [sys.executable, "-m", "bengali_kg"]


def bengali_kg(*arguments, cwd=None, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "BENGALI_KG_WAREHOUSE"}
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=inherited | environment, capture_output=True, encoding="utf-8")


class Recorder:
    def __init__(self):
        self.warnings = []

    def progress(self, task, done):
        pass

    def note(self, message):
        pass

    def warn(self, message):
        self.warnings.append(message)


def new_run(root, reporter=None, **settings):
    return Run(root, settings, reporter or Recorder())


def run_steps(root, *names, reporter=None, models=(), **settings):
    """A run of the named steps, without Dagster. As on the command line, its source is remembered."""
    with open_run(root, {"remember_source": True, **settings}, reporter or Recorder()) as run:
        run.models = list(models)
        for name in names:
            make(run, STEPS[name])
        run.staging.commit()
    return run


def build_all(root, reporter=None, **settings):
    """All but the ranker, and what stands on it."""
    graph = ("source", "triples", "folds", "edge_folds", "split")
    results = ("model", "ranks", "metrics", "evaluation_summary", "predicted_triples")
    return run_steps(root, *graph, *results, reporter=reporter, **settings)


def computed(run):
    """How many artifacts of each name the run had to compute."""
    return Counter(artifact.name for artifact in run.store.current().artifacts if artifact.key in run.computed)


def write_release(folder, synsets, language="bengali", **relations):
    """A release of the given lines. `hypernymy_noun=...` is the file hypernymy.noun."""
    files = {f"synset_relations/{'.'.join(name.rsplit('_', 1))}": text for name, text in relations.items()}
    for name, text in {f"synsets/all.{language}": synsets, **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def pack(folder, kind="gztar"):
    return Path(shutil.make_archive(str(folder), kind, folder.parent, folder.name))


def heed_ctrl_c():
    """For a child process: a shell starts background jobs, such as CI's, with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def wait_for(condition, process):
    """Until `process` brings `condition` about. The bound only keeps a broken one from hanging the tests."""
    for _ in range(1500):
        if condition():
            return
        assert process.poll() is None
        time.sleep(0.2)
    pytest.fail("It never happened.")


def query(root, sql, *parameters):
    with Warehouse(root).connect() as connection:
        return connection.execute(sql, parameters).fetchall()


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))


def parse(folder, language="bengali"):
    return parse_source(read_release(folder, language).lines())


def rows(table):
    return [tuple(row.values()) for row in table.to_pylist()]


def random_split(seed=0, words=30, triples=200):
    """A graph whose `below` mostly inverts `above`, whose `same` is symmetric, and whose last word is in no triple."""
    random = np.random.default_rng(seed)
    drawn = random.integers([words - 1, 3, words - 1], size=(triples, 3))
    above = drawn[drawn[:, 1] == 0]
    drawn = np.concatenate([drawn[drawn[:, 1] != 1], above[:, ::-1] + [0, 1, 0]])
    drawn = random.permutation(np.unique(drawn, axis=0))
    vocabulary = Vocabulary([f"w{i}" for i in range(words)], ["above", "below", "same"], ["same"])
    return Split(vocabulary, drawn[len(drawn) // 5 :], drawn[: len(drawn) // 5])


def brute_force_ranks(split, score):
    """Ranks by sorting, given `score(side, head, relation, tail)`: those of all tails, then of all heads."""
    known = {tuple(triple) for triple in [*split.train.tolist(), *split.test.tolist()]}
    known |= {(t, r, h) for h, r, t in known if split.vocabulary.relations[r] in split.vocabulary.symmetric}
    ranks = []
    for side in ("tail", "head"):
        for h, r, t in split.test.tolist():
            rivals = [(h, r, w) if side == "tail" else (w, r, t) for w in range(len(split.vocabulary.words))]
            target = score(side, h, r, t)
            ordered = sorted([target, *(score(side, *rival) for rival in rivals if rival not in known)], reverse=True)
            ranks.append(np.mean([place for place, value in enumerate(ordered, 1) if value == target]))
    return ranks


def read_word2vec(path):
    """As distance.c of the original word2vec reads: a word up to a space, and then its floats."""
    with path.open("rb") as file:
        count, dim = map(int, file.readline().split())
        vectors = {}
        for _ in range(count):
            word = b"".join(iter(lambda: file.read(1), b" ")).lstrip(b"\n").decode()
            floats = struct.unpack(f"<{dim}f", file.read(4 * dim)) if path.suffix == ".bin" else file.readline().split()
            vectors[word] = [np.float32(number) for number in floats]
        assert file.read() in (b"", b"\n")
        return vectors


def link(head, tail, edit="add link", **cells):
    """A row of a review sheet, on hypernymy."""
    return {"edit": edit, "head_id": head, "relation": "hypernymy", "tail_id": tail, **cells}


def change(edit, synset_id=None, **cells):
    return {"edit": edit, "head_id": synset_id, **cells}

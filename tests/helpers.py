import os
import shutil
import signal
import struct
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from bengali_kg import Warehouse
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

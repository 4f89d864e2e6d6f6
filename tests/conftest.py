import csv
import os
import pickle
import shutil
import time
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock
from hypothesis import settings
from playwright.sync_api import sync_playwright

from bengali_kg import Warehouse
from bengali_kg.base.errors import UserError
from bengali_kg.cli import app
from bengali_kg.embedding.overlay import require_dglke
from bengali_kg.wordnet.sample import SAMPLE
from tests.browser import launch
from tests.helpers import QUICK, bengali_kg, build_all, pack, run_steps
from tests.host import Host

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("BENGALI_KG_TEST_DATA")
    if not folder:
        pytest.skip("BENGALI_KG_TEST_DATA does not name a folder of real wordnets")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def dglke():
    try:
        require_dglke()
    except UserError as error:
        pytest.skip(str(error))


# For a module, since Playwright keeps an event loop running, beside which Dagster can't run one of its own.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, launch(playwright) as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    """An error in a script of the page fails the test."""
    with browser.new_context() as context:
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
        assert not errors


@pytest.fixture
def sample_copy(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "iwn_data")


@pytest.fixture
def with_moves(complete, monkeypatch):
    """The sample has no such fault, so even a weak belief is made to count."""
    monkeypatch.setattr("bengali_kg.enrichment.links.moves.NEARER", 0.05)
    shutil.rmtree(complete / "artifacts/moves")
    run_steps(complete, "moves")


@pytest.fixture
def host(sample_copy):
    yield (server := Host(pack(sample_copy).read_bytes()))
    server.stop()


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that downloads would have waited."""
    clock = SimpleNamespace(sleep=(waited := []).append, monotonic=time.monotonic)
    monkeypatch.setattr("bengali_kg.wordnet.download.time", clock)
    return waited


@pytest.fixture(scope="session")
def default_run(tmp_path_factory):
    """A bare `bengali-kg run` in an empty folder: its warehouse, which tests must not change, and its output."""
    base, folder = tmp_path_factory.getbasetemp(), tmp_path_factory.mktemp("default")
    shared = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "first_run"
    with FileLock(shared.with_suffix(".lock")):  # one worker makes it, and the others take a copy
        if shared.exists():
            shutil.copytree(shared, folder, dirs_exist_ok=True)
        else:
            (folder / "result").write_bytes(pickle.dumps((folder, bengali_kg("run", cwd=folder))))
            shutil.copytree(folder, shared)
    made_in, result = pickle.loads((folder / "result").read_bytes())
    assert result.returncode == 0, result.stderr
    result.stdout = result.stdout.replace(made_in.as_uri(), folder.as_uri())
    Warehouse(folder / "warehouse").store()  # which renews the paths in a copy
    return folder / "warehouse", result


@pytest.fixture(scope="session")
def _quickly_built(tmp_path_factory):
    return build_all(tmp_path_factory.mktemp("quick"), **QUICK).store.root


@pytest.fixture
def built(_quickly_built, tmp_path):
    """A warehouse of the test's own, built from the sample with the QUICK settings."""
    return shutil.copytree(_quickly_built, tmp_path / "warehouse")


@pytest.fixture
def complete(default_run, tmp_path):
    """A copy of the default run's warehouse, which has the ranker and its suggestions too."""
    return shutil.copytree(default_run[0], tmp_path / "warehouse")


@pytest.fixture
def command(complete, capsys):
    """Runs a command on `complete` in this process, and returns what it printed."""

    def run(*arguments):
        app([*map(str, arguments), "--warehouse", str(complete)], standalone_mode=False)
        return capsys.readouterr().out

    return run


@pytest.fixture
def submit(command, tmp_path, monkeypatch):
    """Imports a sheet of the given rows, each a dict of cells. A row without a verdict is accepted.

    To save time, it tells neither Dagster nor warehouse.duckdb. `decide` does.
    """
    monkeypatch.setattr("bengali_kg.pipeline.announcing.announce_decisions", lambda *_: None)
    monkeypatch.setattr("bengali_kg.pipeline.spreading.refresh_catalogue", lambda *_: None)
    names = (f"sheet{number}.csv" for number in count())

    def run(reviewer, *rows, options=(), name=None):
        rows = [{"edit": "", "verdict": "accept"} | row for row in rows]
        with (tmp_path / (name or next(names))).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list({column: None for row in rows for column in row}))
            writer.writeheader()
            writer.writerows(rows)
        return command("review", "import", file.name, "--reviewer", reviewer, *options)

    return run


@pytest.fixture
def sheet(command, tmp_path):
    """Exports a sheet, and returns its rows."""

    def export(*options):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        command("review", "export", path, *options)
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))

    return export


@pytest.fixture
def decide(command, tmp_path):
    """Imports rows of (head_id, tail_id, verdict, better_target, note) on hypernymy."""

    def run(reviewer, *verdicts):
        with (tmp_path / "verdicts.csv").open("w", encoding="utf-8", newline="") as file:
            header = ["relation", "head_id", "tail_id", "verdict", "better_target", "note"]
            csv.writer(file).writerows([header, *(["hypernymy", *row] for row in verdicts)])
        return command("review", "import", file.name, "--reviewer", reviewer)

    return run

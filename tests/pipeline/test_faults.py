import errno
import resource
import shutil
import signal
import subprocess
import sys
from itertools import count

import dagster as dg
import duckdb
import pytest

from bengali_kg import UserError, Warehouse
from bengali_kg.embedding.model import Model
from bengali_kg.pipeline.instance import open_instance
from bengali_kg.pipeline.launch import materialise
from bengali_kg.warehouse.catalogue import refresh_catalogue
from bengali_kg.warehouse.store import Store
from tests.helpers import (
    COMMAND,
    QUICK,
    Recorder,
    bengali_kg,
    build_all,
    edit,
    heed_ctrl_c,
    query,
    run_steps,
    wait_for,
)

OPTIONS = [f"--set={key}={value}" for key, value in (QUICK | {"workers": 2}).items()]
# Every write becomes visible by a rename, so a kill before each of them tries every state that a kill can leave.
UPDATE = """
import os, pathlib, sys, types
from bengali_kg.pipeline import assets, computing, run

warehouse, source, fuse = pathlib.Path(sys.argv[1]), sys.argv[2], iter(range(int(sys.argv[3]), -1, -1))
sys.addaudithook(lambda event, _: event == "os.rename" and not next(fuse) and os.kill(os.getpid(), 9))
with run.open_run(warehouse, {"source": source}, types.SimpleNamespace(warn=lambda message: None)) as update:
    computing.make(update, assets.STEPS["source"])
    update.staging.commit()
"""
STATE = "SELECT (SELECT count(*) FROM senses WHERE word = 'বিদ্যমানতা'), (SELECT count(*) FROM evaluation_summary)"


def digests(warehouse, name):
    return {found.address: found.digest for found in Store(warehouse).current().all(name)}


def test_a_kill_at_any_point_of_an_update_leaves_one_whole_release(built, sample_copy, tmp_path):
    edit(sample_copy / "synsets/all.bengali", "সত্তা\t", "সত্তা,বিদ্যমানতা\t")
    for renames in count():
        warehouse = shutil.copytree(built, tmp_path / str(renames))
        refresh_catalogue(Store(warehouse), pytest.fail)
        ended = subprocess.run([sys.executable, "-B", "-c", UPDATE, warehouse, sample_copy, str(renames)]).returncode
        assert (state := query(warehouse, STATE)) in ([(0, 12)], [(1, 0)])
        with duckdb.connect(warehouse / "warehouse.duckdb", read_only=True) as connection:
            assert connection.execute(STATE).fetchall() in (state, [(0, 0)])
        run_steps(warehouse, "source", source=str(sample_copy))
        refresh_catalogue(Store(warehouse), pytest.fail)
        with duckdb.connect(warehouse / "warehouse.duckdb", read_only=True) as connection:
            assert connection.execute(STATE).fetchall() == [(1, 0)]
        assert query(warehouse, "SELECT release, word FROM change_history WHERE kind = 'word'") == [(2, "বিদ্যমানতা")]
        if ended != -signal.SIGKILL:
            break
    assert (ended, renames > 10) == (0, True)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_after_an_ending_the_finished_folds_are_kept_and_the_results_are_the_same(built, tmp_path, ending):
    warehouse = tmp_path / "interrupted"
    command = [
        *COMMAND,
        "run",
        "--warehouse",
        warehouse,
        "--select=predicted_triples",
        *OPTIONS,
        "--set=hole.epochs=9999",
    ]
    with subprocess.Popen(command, preexec_fn=heed_ctrl_c) as run:
        try:
            wait_for(lambda: len(digests(warehouse, "model")) == 6, run)
        finally:
            run.send_signal(ending)
    assert run.returncode != 0
    assert query(warehouse, "SELECT count(*) FROM runs") == [(6,)]
    build_all(warehouse, **QUICK)
    assert query(warehouse, "SELECT count(*) FROM runs") == [(18,)]
    assert digests(warehouse, "metrics") == digests(built, "metrics")


def test_a_full_disk_is_named_and_loses_nothing(built, monkeypatch):
    def save(model, folder):
        (folder / "model.safetensors").write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    before, settings = sorted(built.glob("artifacts/model/*")), QUICK | {"seed": 1}
    with monkeypatch.context() as patch:
        patch.setattr(Model, "save", save)
        with pytest.raises(UserError, match="disk is full"):
            materialise(Warehouse(built), ["hole"], settings, Recorder())
    assert sorted(built.glob("artifacts/model/*")) == before
    assert query(built, "SELECT count(*) FROM evaluation_summary") == [(12,)]
    materialise(Warehouse(built), ["hole"], settings, Recorder())
    assert len(digests(built, "model")) == 18 + 6


def test_no_room_for_dagsters_history_is_named_and_the_next_run_works(built):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    arguments = ["run", "--select=triples", "--warehouse", built]
    failed = subprocess.run([*COMMAND, *arguments], preexec_fn=limit, capture_output=True, text=True)
    assert failed.stderr.startswith("Error: Dagster can't keep")
    assert bengali_kg(*arguments).returncode == 0


@pytest.mark.parametrize(
    ("file", "advice"), [("manifest.json", "delete that file"), ("dagster_home/history/runs.db", "move that folder")]
)
def test_a_damaged_file_gets_advice_and_no_traceback(built, file, advice):
    (built / file).parent.mkdir(parents=True, exist_ok=True)
    (built / file).write_text("oops" * 100)
    [line] = bengali_kg("run", "--warehouse", built).stderr.splitlines()
    assert advice in line


def test_two_first_runs_at_once_train_each_fold_once(built, tmp_path):
    command = [*COMMAND, "run", "--warehouse", tmp_path / "shared", "--select=predicted_triples", *OPTIONS]
    runs = [subprocess.Popen(command) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert query(tmp_path / "shared", "SELECT count(*) FROM runs") == [(18,)]
    assert digests(tmp_path / "shared", "predicted_triples") == digests(built, "predicted_triples")


def test_a_bad_release_fails_its_check_in_dagster_and_the_flag_accepts_it(built, sample_copy):
    materialise(Warehouse(built), ["source"], {"source": str(sample_copy)}, Recorder())
    (sample_copy / "synset_relations/hypernymy.noun").unlink()
    with pytest.raises(UserError, match="--accept-release"):
        materialise(Warehouse(built), ["triples"], {}, Recorder())
    with open_instance(built) as instance:
        check = dg.AssetCheckKey(dg.AssetKey("source"), "release_complete")
        assert not instance.get_latest_asset_check_evaluation_record(check).evaluation.passed
    assert (
        "Accepted the release" in bengali_kg("run", "--select=source", "--accept-release", "--warehouse", built).stderr
    )
    assert query(built, "SELECT count(*) FROM evaluation_summary") == [(0,)]

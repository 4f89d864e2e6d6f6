import shutil

import duckdb
import pytest

from bengali_kg import Warehouse
from bengali_kg.base.files import draft_of
from bengali_kg.pipeline.launch import materialise
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.upkeep import sweep
from tests.helpers import QUICK, Recorder, bengali_kg, build_all, computed, query, run_steps


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_the_current_and_the_previous_generation_are_kept(built):
    for size in (100, 50):
        build_all(built, **QUICK | {"test_size": size})
        assert len(list(built.glob("artifacts/folds/*"))) == 2
        assert len(list(built.glob("artifacts/model/*"))) == 18 + 9
    build_all(built, **QUICK | {"test_size": 50})
    assert not computed(build_all(built, **QUICK | {"test_size": 100}))


def test_a_run_sweeps_what_a_killed_one_left_and_nothing_of_the_users(built):
    (draft := draft_of(built / "artifacts/model/x")).mkdir()
    (orphan := built / "artifacts/model" / ("0" * 24)).mkdir()
    (mine := built / "artifacts/model/mine").mkdir()
    materialise(Warehouse(built), ["synsets"], QUICK, Recorder())
    assert [path.exists() for path in (draft, orphan, mine)] == [False, False, True]


@pytest.mark.parametrize("lost", ["manifest.json", "artifacts/folds"])
def test_a_sweep_after_a_loss_keeps_the_models(built, lost):
    (built / lost).rename(built.parent / "lost")
    sweep(Store(built))
    run_steps(built, "source")
    assert "model" not in computed(build_all(built, **QUICK))


def test_prune_keeps_the_results_the_decisions_and_the_history(complete, command, host, tmp_path):
    (tmp_path / "verdicts.csv").write_text("head_id,relation,tail_id,verdict\n900010,hypernymy,900009,accept\n")
    command("review", "import", tmp_path / "verdicts.csv", "--reviewer", "a")
    for url in (host.url + "&old", host.url):
        run_steps(complete, "source", source=url)
    history, results = files(complete / "history"), query(complete, "FROM evaluation_summary")
    assert len(list(complete.glob("artifacts/source/*"))) == 2
    assert "Freed 0." in command("prune")
    assert len(list(complete.glob("artifacts/source/*"))) == 1
    assert len(files(complete / "downloads")) == 2
    assert (files(complete / "history"), query(complete, "FROM evaluation_summary")) == (history, results)
    assert query(complete, "SELECT head_id FROM accepted_links") == [(900010,)]


def test_damage_of_the_same_size_is_noticed_and_mended(built):
    store, reporter = Store(built), Recorder()
    file = store.folder(store.current().one("triples")) / "table.parquet"
    file.write_bytes((original := file.read_bytes())[::-1])
    materialise(Warehouse(built), ["triples"], QUICK, reporter)
    assert reporter.warnings == ["Damaged files were found, and will be computed again: triples."]
    assert file.read_bytes() == original


def test_a_damaged_snapshot_is_kept_and_blocks_nothing_after_a_run(built):
    (built / "history/metric_history/1.parquet").write_bytes(b"oops")
    materialise(Warehouse(built), ["triples"], QUICK, reporter := Recorder())
    assert "Restore it" in reporter.warnings[0]
    assert list(files(built / "history/metric_history").values()) == [b"oops"]
    assert query(built, "SELECT count(*) FROM evaluation_summary") == [(12,)]


@pytest.mark.parametrize("name", ["warehouse.duckdb", ".catalogue.json"])
def test_a_damaged_catalogue_is_made_again(built, name):
    build_all(built, **QUICK)
    (built / name).write_bytes(b"oops")
    build_all(built, **QUICK)
    with duckdb.connect(built / "warehouse.duckdb") as connection:
        assert connection.execute("SELECT count(*) FROM folds").fetchall() == [(600,)]


@pytest.mark.parametrize(
    "arguments", [["sql", "FROM links_of('গরু')"], ["suggest", "গরু"], ["run"], ["prune"]], ids=lambda given: given[0]
)
def test_a_moved_warehouse_works_after_any_command_in_an_ascii_locale(complete, arguments):
    Warehouse(complete).store()
    moved = shutil.move(complete, complete.with_name('it\'s a "বাংলা" folder'))
    result = bengali_kg(*arguments, "--warehouse", moved, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert result.returncode == 0, result.stderr
    assert "পশু" in result.stdout or arguments[0] in ("run", "prune")
    with duckdb.connect(moved / "warehouse.duckdb") as connection:
        assert connection.execute("SELECT count(*) FROM folds").fetchall() > [(0,)]


def test_runs_that_replace_only_the_folds_leave_the_last_models_on_disk(built):
    for seed in (1, 2):
        run_steps(built, "folds", "edge_folds", **QUICK, split_seed=seed)
    assert "model" not in computed(build_all(built, **QUICK))

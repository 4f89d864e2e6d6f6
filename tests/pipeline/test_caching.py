import shutil
from functools import partial

import pyarrow.parquet as pq
import pytest

from bengali_kg import UserError
from bengali_kg.embedding.devices import Hardware
from bengali_kg.pipeline.assets import STEPS
from bengali_kg.pipeline.computing import cached
from bengali_kg.pipeline.planning import calls_of
from tests.helpers import QUICK, Recorder, build_all, computed, edit, new_run, query, run_steps


def test_a_second_run_computes_nothing(built):
    assert not computed(build_all(built, **QUICK))
    assert query(built, "SELECT count(*), count(mrr) FROM runs") == [(18, 18)]


def test_editing_a_gloss_retrains_nothing(built, sample_copy):
    edit(sample_copy / "synsets/all.bengali", "অস্তিত্ব আছে", "অস্তিত্ব থাকে")
    run = build_all(built, source=str(sample_copy), **QUICK)
    assert computed(run)["synsets"] == 1
    assert not {"triples", "folds", "training_edges", "model", "predicted_triples"} & set(computed(run))
    assert query(built, "SELECT gloss LIKE '%থাকে' FROM synsets WHERE synset_id = 900000") == [(True,)]
    assert query(built, "SELECT count(*) FROM evaluation_summary") == [(12,)]


def test_changing_one_model_retrains_only_it_and_keeps_the_old_result_beside(built):
    run = build_all(built, **QUICK, complex={"seed": 5})
    assert computed(run) == {"model": 6, "ranks": 6, "metrics": 6, "evaluation_summary": 2, "predicted_triples": 1}
    recipes = query(
        built, "SELECT DISTINCT recipe LIKE '%seed=5' FROM evaluation_summary WHERE model = 'complex' ORDER BY 1"
    )
    assert recipes == [(False,), (True,)]


def test_results_of_old_data_are_hidden_at_once_and_return_with_it(built, sample_copy):
    edit(sample_copy / "synsets/all.bengali", "সত্তা\t", "সত্তা,বিদ্যমানতা\t")
    run_steps(built, "source", source=str(sample_copy))
    for view in ("triples", "folds", "ranks", "metrics", "evaluation_summary", "predicted_triples"):
        assert query(built, f"SELECT count(*) FROM {view}") == [(0,)]
    with pytest.raises(UserError, match="no current"):
        run_steps(built, "ranks")
    assert computed(build_all(built, **QUICK))["model"] == 18
    assert computed(build_all(built, source="sample", **QUICK)) == {"changes": 1}
    assert query(built, "SELECT count(*), count(DISTINCT release) FROM runs") == [(36, 2)]


@pytest.mark.parametrize("other", ["device", "precision"])
def test_the_key_of_a_model_covers_its_device_and_precision(built, other):
    here, found = Hardware.here()._replace(cards=0), []
    another = here._replace(cards=1) if other == "device" else here._replace(native_bf16=not here.native_bf16)
    for hardware in (here, another):
        run = new_run(built, **QUICK | {"device": "auto"})
        run.workers.hardware = hardware
        found.append({bool(cached(run, call)) for call in calls_of(run, STEPS["model"])})
    assert found == [{True}, {False}]


def test_a_table_that_is_written_another_way_repeats_no_training(built, monkeypatch):
    before = new_run(built).store.current().one("triples")
    monkeypatch.setattr(pq, "write_table", partial(pq.write_table, compression="gzip", row_group_size=1000))
    for name in ("source", "synsets", "senses", "edges", "triples", "folds", "training_edges"):
        shutil.rmtree(built / "artifacts" / name)
    run = build_all(built, **QUICK)
    assert run.store.current().one("triples").checksum != before.checksum
    assert not {"split", "model", "ranks"} & set(computed(run))


def test_runs_has_the_metrics_of_a_models_latest_ranking(built, monkeypatch):
    shutil.rmtree(built / "artifacts/ranks")
    monkeypatch.setattr("bengali_kg.embedding.blocks.Sieve", lambda *arguments: None)
    monkeypatch.setattr("bengali_kg.embedding.ranking._count_rivals", lambda *others, into: into.fill_(3))
    build_all(built, **QUICK)
    assert query(built, "SELECT count(*), min(mrr), max(mrr) FROM runs") == [(18, 0.25, 0.25)]


def test_a_damaged_fold_is_rebuilt_alone_to_the_same_bytes(built):
    store = new_run(built).store
    file = store.folder(store.current().one("model", protocol="paper", model="hole", fold=2)) / "model.safetensors"
    original = file.read_bytes()
    file.write_bytes(original[:-4] + b"oops")
    run = build_all(built, **QUICK, workers=1)
    assert (computed(run)["model"], computed(run)["ranks"]) == (1, 0)
    assert file.read_bytes() == original


@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_bytes(b"")])
def test_a_lost_table_is_hidden_and_then_rebuilt(built, damage):
    store = new_run(built).store
    damage(store.folder(store.current().one("folds")) / "table.parquet")
    assert query(built, "SELECT count(*) FROM ranks WHERE protocol = 'paper'") == [(0,)]
    assert set(computed(build_all(built, **QUICK))) == {"folds", "validation", "evaluation_summary"}
    assert query(built, "SELECT count(*) FROM evaluation_summary") == [(12,)]


@pytest.mark.parametrize("changed", ["recipe", "code"])
def test_results_that_their_name_no_longer_stands_for_are_withdrawn(built, monkeypatch, changed):
    (built / "settings.toml").write_text("[recipes.mine]\nseed = 1\n")
    build_all(built, **QUICK, recipe="mine")
    mine = "SELECT count(*) FROM evaluation_summary WHERE recipe LIKE 'mine%'"
    assert not build_all(built, **QUICK).reporter.warnings
    assert query(built, mine) == [(6,)]
    if changed == "recipe":
        edit(built / "settings.toml", "seed = 1", "seed = 2")
    else:
        monkeypatch.setitem(vars(STEPS["model"].makers[0]), "code", "newer")
    [warning] = build_all(built, **QUICK).reporter.warnings
    assert "Withdrew the results of mine" in warning
    assert query(built, mine) == [(0,)]


def test_two_warehouses_get_the_same_bytes(built, tmp_path):
    first, second = (
        {found.address: found.digest for found in run.store.current().artifacts if found.name != "evaluation_summary"}
        for run in (new_run(built), build_all(tmp_path / "other", **QUICK, workers=3))
    )
    assert first == second  # the summary holds timings


def test_an_interrupted_run_keeps_its_finished_folds(built):
    class Impatient(Recorder):
        def progress(self, task, done):
            if task.startswith("model: paper distmult fold 2") and done == 1:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_all(built, Impatient(), **QUICK, seed=1, workers=1)
    assert computed(build_all(built, **QUICK, seed=1))["model"] == 16

import pytest

from bengali_kg import UserError
from bengali_kg.build import models, ranks, releases
from bengali_kg.embedding.devices import Hardware
from tests.helpers import QUICK, Recorder, build_all, computed, edit, new_build, query


def test_a_second_run_computes_nothing(built):
    assert not computed(build_all(built, **QUICK))
    assert query(built, "SELECT count(*), count(mrr) FROM runs") == [(18, 18)]


def test_editing_a_gloss_retrains_nothing(built, sample_copy):
    edit(sample_copy / "synsets/all.bengali", "অস্তিত্ব আছে", "অস্তিত্ব থাকে")
    build = build_all(built, source=str(sample_copy), **QUICK)
    assert computed(build)["synsets"] == 1
    assert not {"triples", "folds", "training_edges", "model", "predicted_triples"} & set(computed(build))
    assert query(built, "SELECT gloss LIKE '%থাকে' FROM synsets WHERE synset_id = 900000") == [(True,)]
    assert query(built, "SELECT count(*) FROM evaluation_summary") == [(12,)]


def test_changing_one_model_retrains_only_it_and_keeps_the_old_result_beside(built):
    build = build_all(built, **QUICK, complex={"seed": 5})
    assert computed(build) == {"model": 6, "ranks": 6, "metrics": 6, "evaluation_summary": 2, "predicted_triples": 1}
    recipes = query(
        built, "SELECT DISTINCT recipe LIKE '%seed=5' FROM evaluation_summary WHERE model = 'complex' ORDER BY 1"
    )
    assert recipes == [(False,), (True,)]


def test_results_of_old_data_are_hidden_at_once_and_return_with_it(built, sample_copy):
    edit(sample_copy / "synsets/all.bengali", "সত্তা\t", "সত্তা,বিদ্যমানতা\t")
    releases.wordnet(new_build(built, source=str(sample_copy)))
    for view in ("triples", "folds", "ranks", "metrics", "evaluation_summary", "predicted_triples"):
        assert query(built, f"SELECT count(*) FROM {view}") == [(0,)]
    with pytest.raises(UserError, match="no current"):
        ranks.ranks(new_build(built))
    assert computed(build_all(built, **QUICK))["model"] == 18
    assert computed(build_all(built, source="sample", **QUICK)) == {"changes": 1}
    assert query(built, "SELECT count(*), count(DISTINCT release) FROM runs") == [(36, 2)]


@pytest.mark.parametrize("other", ["device", "precision"])
def test_the_key_of_a_model_covers_its_device_and_precision(built, monkeypatch, other):
    plans, here = [], Hardware.here()._replace(cards=0)
    for hardware in (
        here,
        here._replace(cards=1) if other == "device" else here._replace(native_bf16=not here.native_bf16),
    ):
        build = new_build(built, **QUICK | {"device": "auto"})
        build.workers.hardware = hardware
        monkeypatch.setattr(build, "in_parallel", lambda planned, *_: plans.extend(planned))
        models.models(build, ["hole"])
    assert [build.store.find(plan) is not None for plan in plans] == [True] * 6 + [False] * 6


def test_a_damaged_fold_is_rebuilt_alone_to_the_same_bytes(built):
    store = new_build(built).store
    file = store.folder(store.current().one("model", protocol="paper", model="hole", fold=2)) / "model.safetensors"
    original = file.read_bytes()
    file.write_bytes(original[:-4] + b"oops")
    build = build_all(built, **QUICK, workers=1)
    assert (computed(build)["model"], computed(build)["ranks"]) == (1, 0)
    assert file.read_bytes() == original


@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_bytes(b"")])
def test_a_lost_table_is_hidden_and_then_rebuilt(built, damage):
    store = new_build(built).store
    damage(store.folder(store.current().one("folds")) / "table.parquet")
    assert query(built, "SELECT count(*) FROM ranks WHERE protocol = 'paper'") == [(0,)]
    assert set(computed(build_all(built, **QUICK))) == {"folds", "validation"}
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
        monkeypatch.setattr(models, "training_code", lambda: "newer")
    [warning] = build_all(built, **QUICK).reporter.warnings
    assert "Withdrew the results of mine" in warning
    assert query(built, mine) == [(0,)]


def test_two_warehouses_get_the_same_bytes(built, tmp_path):
    first, second = (
        {found.slot: found.digest for found in build.store.current().artifacts if found.name != "evaluation_summary"}
        for build in (new_build(built), build_all(tmp_path / "other", **QUICK, workers=3))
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

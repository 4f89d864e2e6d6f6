import pytest

from bengali_kg import UserError, Warehouse
from bengali_kg.build import graph, models
from tests.helpers import QUICK, Recorder, build_all, computed, new_build


def query(root, sql):
    with Warehouse(root).connect() as connection:
        return connection.sql(sql).fetchall()


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))


def test_a_second_run_computes_nothing(built):
    assert not computed(build_all(built, **QUICK))
    assert query(built, "SELECT count(*), count(mrr) FROM runs") == [(9, 9)]


def test_editing_a_gloss_retrains_nothing(built, sample_copy):
    edit(sample_copy / "synsets/all.bengali", "অস্তিত্ব আছে", "অস্তিত্ব থাকে")
    build = build_all(built, source=str(sample_copy), **QUICK)
    assert set(computed(build)) == {"source", "synsets", "senses", "edges", "rejected_rows"}
    assert query(built, "SELECT gloss LIKE '%থাকে' FROM synsets WHERE synset_id = 900000") == [(True,)]
    assert query(built, "SELECT count(*) FROM evaluation_summary") == [(5,)]


def test_changing_one_model_retrains_only_it_and_keeps_the_old_result_beside(built):
    build = build_all(built, **QUICK, complex={"seed": 5})
    assert computed(build) == {"model": 3, "ranks": 3, "metrics": 3, "evaluation_summary": 1, "predicted_triples": 1}
    recipes = query(built, "SELECT recipe LIKE '%seed=5' FROM evaluation_summary WHERE model = 'complex' ORDER BY 1")
    assert recipes == [(False,), (True,)]


def test_results_of_old_data_are_hidden_at_once_and_return_with_it(built, sample_copy):
    edit(sample_copy / "synsets/all.bengali", "সত্তা\t", "সত্তা,বিদ্যমানতা\t")
    graph.wordnet(new_build(built, source=str(sample_copy)))
    for view in ("triples", "folds", "ranks", "metrics", "evaluation_summary", "predicted_triples"):
        assert query(built, f"SELECT count(*) FROM {view}") == [(0,)]
    with pytest.raises(UserError, match="no current"):
        models.ranks(new_build(built))
    assert computed(build_all(built, **QUICK))["model"] == 9
    assert not computed(build_all(built, source="sample", **QUICK))
    assert query(built, "SELECT count(*), count(DISTINCT release) FROM runs") == [(18, 2)]


def test_the_key_of_a_model_covers_its_device(built, monkeypatch):
    plans = []
    for device in ("cpu", "cuda"):
        build = new_build(built, **QUICK)
        build.device = device
        monkeypatch.setattr(build, "in_parallel", lambda planned, *_: plans.extend(planned))
        models.models(build, ["hole"])
    assert [build.store.find(plan) is not None for plan in plans] == [True] * 3 + [False] * 3


def test_a_damaged_fold_is_rebuilt_alone_to_the_same_bytes(built):
    store = new_build(built).store
    file = store.folder(store.current().one("model", model="hole", fold=2)) / "model.safetensors"
    original = file.read_bytes()
    file.write_bytes(original[:-4] + b"oops")
    build = build_all(built, **QUICK, workers=1)
    assert (computed(build)["model"], computed(build)["ranks"]) == (1, 0)
    assert file.read_bytes() == original


def test_two_warehouses_get_the_same_bytes(built, tmp_path):
    first, second = (
        {found.slot: found.digest for found in build.store.current().artifacts if found.name != "evaluation_summary"}
        for build in (new_build(built), build_all(tmp_path / "other", **QUICK, workers=3))
    )
    assert first == second  # the summary holds timings


def test_an_interrupted_run_keeps_its_finished_folds(built):
    class Impatient(Recorder):
        def progress(self, task, done):
            if (task, done) == ("train distmult, fold 2", 1):
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_all(built, Impatient(), **QUICK, seed=1, workers=1)
    assert computed(build_all(built, **QUICK, seed=1))["model"] == 7

import dagster as dg
import numpy as np
import pytest

from bengali_kg import UserError
from bengali_kg.evaluation import search as trying
from bengali_kg.pipeline.definitions import defs
from bengali_kg.pipeline.instance import open_instance
from bengali_kg.pipeline.search import try_grid
from bengali_kg.settings.grid import candidates, searching
from bengali_kg.settings.layers import load_settings
from tests.helpers import QUICK, Recorder, bengali_kg, computed, new_run, query

GRID = {"grid": {"learning_rate": [1e-6, 0.3, 1e30], "dim": [4, 8]}}


def test_the_default_is_the_papers_grid_without_margins_for_nll(tmp_path):
    tried = candidates(searching(load_settings(tmp_path, {})), "complex")
    assert len(tried) == len({choice.recipe for choice in tried}) == 4 * (2 * 3 + 1) * 4
    assert {"paper", "paper+learning_rate=0.01,loss=nll,regularisation=0.0"} <= {choice.name for choice in tried}


def test_trials_score_the_validation_triples_and_no_others(built, monkeypatch):
    splits = []
    run_trial = trying.run_trial

    def spy(name, recipe, split, *rest, **named):
        splits.append(split)
        return run_trial(name, recipe, split, *rest, **named)

    monkeypatch.setattr("bengali_kg.pipeline.assets.models.run_trial", spy)
    try_grid(new_run(built, **QUICK, grid={"dim": [4]}), ["hole"])
    [(vocabulary, train, test, _)] = splits
    scored = [(vocabulary.words[h], vocabulary.relations[r], vocabulary.words[t]) for h, r, t in test]
    assert sorted(scored) == sorted(query(built, "SELECT head, relation, tail FROM validation"))
    assert len(np.unique(np.concatenate([train, test]), axis=0)) == len(train) + len(test)


def test_an_interrupted_search_goes_on_and_a_diverged_trial_comes_last(built):
    class Impatient(Recorder):
        def progress(self, task, done):
            if done == 1:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        try_grid(new_run(built, Impatient(), **QUICK | {"epochs": 3}, **GRID, workers=1), ["complex"])
    trials = try_grid(run := new_run(built, **QUICK | {"epochs": 3}, **GRID), ["complex"])["complex"]
    assert computed(run) == {"trials": 5}
    assert [trial.facts["settings"]["learning_rate"] for trial in trials] == [0.3, 0.3, 1e-6, 1e-6, 1e30, 1e30]
    assert query(built, "SELECT count(*), count(mrr), max(settings.dim::INT) FROM trials") == [(6, 4, 8)]
    assert query(built, "SELECT count(*), count(mrr) FROM runs WHERE protocol = 'search'") == [(6, 0)]


def test_the_winner_becomes_the_recipe_from_the_command_line(built):
    (built / "settings.toml").write_text("# mine\n" + (built / "settings.toml").read_text())
    options = ["--grid", "learning_rate=0.000001,0.3", "--model=hole", "--set=dim=8", "--warehouse", built]
    first, second = bengali_kg("search", *options), bengali_kg("search", *options, "--adopt=best")
    assert "tuned+dim=8,learning_rate=0.3" in first.stdout
    assert "now the recipe best" in second.stdout
    name, _, recipe = load_settings(built, {}).recipe_for("hole")
    assert (name, recipe.dim, recipe.learning_rate) == ("best", 8, 0.3)
    assert (built / "settings.toml").read_text().startswith("# mine")
    assert query(built, "SELECT count(*) FROM runs WHERE protocol = 'search'") == [(2,)]
    with pytest.raises(UserError, match="best is for torch"):
        load_settings(built, {"engine": "dglke"})
    with open_instance(built) as instance:
        assert (instance.get_runs()[0].job_name, instance.get_runs()[0].is_success) == ("search", True)


@pytest.mark.parametrize(
    ("file", "grid", "message"),
    [
        ("dim = 6", {"dim": [4]}, "sets dim for every recipe"),
        ("[recipes.best]\ndim = 2", {"dim": [4]}, "another recipe 'best'"),
        ("", {"learning_rate": [1e30], "epochs": [3]}, "Every trial of hole diverged"),
        ("", {"loss": ["nll"]}, "no setting of hole in tuned"),
        ("", {"seed": list(range(100)), "epochs": list(range(1, 100))}, "over the limit"),
    ],
)
def test_a_search_that_cant_be_made_or_adopted_says_why_and_leaves_the_settings(built, file, grid, message):
    (built / "settings.toml").write_text(file)
    with pytest.raises(UserError, match=message):
        try_grid(new_run(built, **QUICK, grid=grid), ["hole"], adopt_as="best")
    assert (built / "settings.toml").read_text() == file


def test_the_launchpad_takes_a_typed_grid():
    job = defs().resolve_job_def("search")
    assert dg.validate_run_config(job, {"resources": {"settings": {"config": {"grid": {"loss": ["nll"]}}}}})
    with pytest.raises(dg.DagsterInvalidConfigError):
        dg.validate_run_config(job, {"resources": {"settings": {"config": {"grid": {"dim": ["a"]}}}}})

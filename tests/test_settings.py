import pytest

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.recipes import RECIPES
from bengali_kg.settings.layers import load_settings, parse_assignments


def settings(folder, file="", *assignments):
    (folder / "settings.toml").write_bytes(file.encode())
    return load_settings(folder, parse_assignments(assignments))


def test_a_changed_recipe_has_a_name_of_its_own(tmp_path):
    changed = settings(tmp_path, "", "complex.epochs=2", "complex.dim = 8", "hole.seed=0")
    assert changed.recipe_for("complex")[0] == "tuned+dim=8,epochs=2"
    assert changed.recipe_for("hole") == ("tuned", "torch", RECIPES["tuned"]["torch"]["hole"])


def test_a_run_outranks_the_file_and_a_model_outranks_the_rest(tmp_path):
    file = "\ufeffdim = 4\r\n[hole]\r\nepochs = 50\r\ndim = 6\r\n"
    chosen = settings(tmp_path, file, "epochs=2", "complex.epochs=3")
    recipes = [chosen.recipe_for(model).recipe for model in ("distmult", "complex", "hole")]
    assert [(recipe.dim, recipe.epochs) for recipe in recipes] == [(4, 2), (4, 3), (6, 2)]


def test_a_named_recipe(tmp_path):
    file = "[recipes.wide]\ndim = 256\n[recipes.wide.hole]\nepochs = 2"
    name, _, recipe = settings(tmp_path, file, "recipe=wide", "seed=1").recipe_for("hole")
    assert (name, recipe.dim, recipe.epochs) == ("wide+seed=1", 256, 2)


def test_hole_stays_on_torch_and_each_engine_takes_the_changes_that_it_has(tmp_path):
    chosen = settings(tmp_path, "", "engine=dglke", "epochs=2", "answers=1", "temperature=0")
    assert chosen.recipe_for("complex")[:2] == ("tuned+epochs=2,temperature=0.0", "dglke")
    assert chosen.recipe_for("hole")[:2] == ("tuned+answers=1,epochs=2", "torch")


def test_a_lasting_change_does_not_bar_a_recipe_that_lacks_it(tmp_path):
    assert settings(tmp_path, "answers = 1", "recipe=paper").recipe_for("hole").name == "paper"


@pytest.mark.parametrize(
    ("file", "assignment", "message"),
    [
        ("", "epochs", "KEY=VALUE"),
        ("", "epochs=0", "epochs = '0'.*greater"),
        ("", "dim=7", "multiple of 2"),
        ("", "learning_rate=inf", "finite"),
        ("", "hole.epoch=1", "no 'hole.epoch'; there are:.*epochs"),
        ("", "recipe=best", "no recipe 'best'.*tuned"),
        ("", "recipes.mine.dim=2", "only in the warehouse's settings.toml"),
        ("", "loss=nll", "loss is no setting of distmult in tuned on torch"),
        ("[recipes.mine]\nbase = 'paper'\nanswers = 2", "recipe=mine", "answers is no setting"),
        ("engine = 'dglke'", "recipe=paper", "Use --engine torch"),
        ("", "grid.dim=4,7", "grid.dim.1 = '7'"),
        ("epochs = ", "seed=1", "not valid TOML"),
        ("hole = 3", "seed=1", "settings.toml: hole"),
        ("[recipes.tuned]\ndim = 2", "seed=1", "built-in name"),
    ],
)
def test_a_mistake_is_named(tmp_path, file, assignment, message):
    with pytest.raises(UserError, match=message):
        settings(tmp_path, file, assignment)


@pytest.mark.parametrize(
    ("triples", "changes", "name", "epochs"),
    [
        (400_000, {}, "tuned", 11),
        (1_100_000, {}, "tuned", 5),
        (40_000_000, {}, "tuned", 2),
        (1_100_000, {"epochs": 11}, "tuned+epochs=11", 11),
        (1_100_000, {"recipe": "paper"}, "paper", 10),
    ],
)
def test_a_large_graph_gets_fewer_epochs_unless_they_are_set(tmp_path, triples, changes, name, epochs):
    choice = load_settings(tmp_path, changes).for_graph(triples).recipe_for("complex")
    assert (choice.name, choice.recipe.epochs) == (name, epochs)


def test_the_leak_free_protocol_has_its_own_tuning_and_takes_what_is_set(tmp_path):
    plain, changed = (
        load_settings(tmp_path, changes).for_graph(1000, is_leak_free=True).recipe_for("hole")
        for changes in ({}, {"epochs": 11})
    )
    assert (plain.name, plain.recipe.epochs, plain.recipe.negatives) == ("tuned", 5, 128)
    assert (changed.name, changed.recipe.epochs, changed.recipe.negatives) == ("tuned+epochs=11", 11, 128)
    assert load_settings(tmp_path, {"epochs": 11}).recipe_for("hole").name == changed.name


def test_a_stored_recipe_called_thorough_is_still_its_users(tmp_path):
    (tmp_path / "settings.toml").write_text('recipe = "thorough"\n[recipes.thorough]\nepochs = 50\n')
    recipe = load_settings(tmp_path, {}).recipe_for("hole").recipe
    assert (recipe.epochs, recipe.dim) == (50, 128)

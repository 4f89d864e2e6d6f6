import ast
import re
from pathlib import Path

import pytest

from bengali_kg import Warehouse
from bengali_kg.embedding.recipes import RECIPES
from bengali_kg.settings.layers import load_settings
from bengali_kg.settings.model import RecipeChanges

ROOT = Path(__file__).parents[1]
TEXT = "\n".join(page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))])


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", TEXT, re.DOTALL)


@pytest.mark.parametrize("query", examples("sql"), ids=lambda query: query[:30])
def test_sql_examples_find_rows(default_run, query):
    assert not Warehouse(default_run[0]).sql(query).empty


@pytest.mark.parametrize("program", examples("python"), ids=lambda program: program[35:60])
def test_python_examples_run(complete, program, monkeypatch):
    monkeypatch.setenv("BENGALI_KG_WAREHOUSE", str(complete))
    *steps, last = ast.parse(program).body
    exec(ast.unparse(steps), names := {})
    assert len(eval(ast.unparse(last), names))  # each ends with what it is meant to show


def test_the_settings_example_loads(tmp_path):
    (tmp_path / "settings.toml").write_text(examples("toml")[0])
    assert load_settings(tmp_path, {"recipe": "wide"}).recipe_for("distmult").recipe.epochs == 20


@pytest.mark.parametrize("name", sorted(RecipeChanges.model_fields))
def test_the_documented_recipes_are_the_built_in_ones(name):
    recipes = [RECIPES[recipe][engine]["complex"] for recipe in RECIPES for engine in RECIPES[recipe]]
    cells = [str(vars(recipe).get(name, "–")).lower() for recipe in recipes]
    assert f"| `{name}` | {' | '.join(cells)} |" in TEXT


def test_the_example_of_edits_is_imported(command, tmp_path):
    (tmp_path / "mine.csv").write_text(examples("csv")[0], "utf-8")
    assert "Edits: 3 applied" in command("review", "import", tmp_path / "mine.csv", "--reviewer=a")

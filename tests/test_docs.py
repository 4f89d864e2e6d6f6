import re
from dataclasses import asdict
from pathlib import Path

import pytest

from bengali_kg import Warehouse
from bengali_kg.recipes import RECIPES
from bengali_kg.settings import load_settings

ROOT = Path(__file__).parents[1]
TEXT = "\n".join(page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))])


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", TEXT, re.DOTALL)


@pytest.mark.parametrize("query", examples("sql"), ids=lambda query: query[:30])
def test_sql_examples_find_rows(default_run, query):
    assert not Warehouse(default_run[0]).sql(query).empty


@pytest.mark.parametrize("program", examples("python"), ids=lambda program: program[35:60])
def test_python_examples_run(default_run, program, monkeypatch):
    monkeypatch.setenv("BENGALI_KG_WAREHOUSE", str(default_run[0]))
    exec(program, names := {})
    assert names["model"].seen.any()


def test_the_settings_example_loads(tmp_path):
    (tmp_path / "settings.toml").write_text(examples("toml")[0])
    assert load_settings(tmp_path, {"recipe": "wide"}).recipe_for("distmult")[1].epochs == 20


def test_the_documented_recipe_is_the_built_in_one():
    for name, value in asdict(RECIPES["tuned"]["complex"]).items():
        assert f"| `{name}` | {str(value).lower()} |" in TEXT

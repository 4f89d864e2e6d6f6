import shutil
from pathlib import Path

import pytest
from openpyxl import load_workbook

from bengali_kg import Warehouse
from bengali_kg.settings.layers import load_settings
from tests.helpers import bengali_kg, query

HISTORY = ("decision_log", "decisions", "releases", "runs", "change_history", "suggestion_history")


@pytest.fixture
def complete(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("ced3849.tar.xz"), tmp_path)
    return tmp_path / "warehouse"


def history(warehouse):
    return {view: query(warehouse, f"FROM {view}") for view in HISTORY}


def test_it_opens_whole(complete, command):
    name, _, recipe = load_settings(complete, {}).recipe_for("hole")
    assert (name, recipe.dim, recipe.epochs) == ("best", 8, 2)
    assert query(complete, "SELECT reviewer, verdict, note, disputed FROM decisions") == [
        ("a", "accept", "ঠিক আছে", False),
        ("a", "accept", None, True),
        ("b", "reject", None, True),
    ]
    assert query(complete, "SELECT release, word FROM change_history WHERE kind = 'word'") == [(2, "বিদ্যমানতা")]
    assert query(complete, "SELECT release, count(*) FROM metric_history GROUP BY ALL ORDER BY ALL") == [
        (1, 11),
        (2, 11),
    ]
    assert query(complete, "SELECT count(*), count(mrr) FROM runs") == [(58, 42)]
    assert len(query(complete, "FROM evaluation_summary")) == 11
    assert Warehouse(complete).model("hole", recipe="best").tails("গরু", "hypernymy", k=1)
    assert "Proposed" in command("suggest", "মাগুর মাছ")


def test_its_sheet_is_imported_and_a_run_loses_nothing(complete, command):
    book = load_workbook(sheet := complete.with_name("sheet.xlsx"))
    book.active["B2"] = "reject"
    book.save(sheet)
    assert "1 are new" in command("review", "import", sheet, "--reviewer=a")
    assert "out of date" in (complete / "report.html").read_text("utf-8")

    before, settings = history(complete), load_settings(complete, {})
    assert bengali_kg("run", "--keep-release", "--warehouse", complete).returncode == 0
    assert "out of date" not in (complete / "report.html").read_text("utf-8")
    assert load_settings(complete, {}) == settings
    after = history(complete)
    proposed = [{row[:4] for row in rows.pop("suggestion_history")} for rows in (before, after)]
    assert proposed[0] <= proposed[1]
    assert all(row in after[view] for view in before for row in before[view])
    assert len(after["releases"]) == 2

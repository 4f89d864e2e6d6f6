"""An edit that can change a result changes its key, and one that can't does not."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from bengali_kg.pipeline.code import ROOT
from tests.helpers import bengali_kg, edit

VERSIONS = """
import importlib.metadata as installed, json, sys
real = installed.version
installed.version = lambda name: "0" if name in sys.argv else real(name)
from bengali_kg.pipeline.assets import STEPS
print(json.dumps({step.name: step.code for step in STEPS.values()}))
"""
TRAINED = {"model", "trials"}


def versions(folder, *upgraded):
    return json.loads(subprocess.check_output([sys.executable, "-c", VERSIONS, *upgraded], cwd=folder))


@pytest.fixture(scope="module")
def before():
    return versions(ROOT)


@pytest.fixture
def package(tmp_path):
    return shutil.copytree(ROOT / "bengali_kg", tmp_path / "bengali_kg")


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        ("pipeline/assets/graph.py", '"fold") == fold', '"fold") != fold', {"split"}),
        (
            "pipeline/assets/evaluation.py",
            "tail_ranks(baseline, base_synsets, training",
            "tail_ranks(baseline, base_synsets, test",
            {"ranks"},
        ),
        ("evaluation/synsets.py", "relation || ' ' || pos", "relation", {"ranks"}),
        ("embedding/softmax/loss.py", "EXCLUDED = -1e4", "EXCLUDED = -1", TRAINED),
        ("embedding/softmax/trainer.py", "pace=1 - done", "pace=1", TRAINED),
        ("embedding/ranking.py", "ranks[order] = 1 +", "ranks[order] = 2 +", {"ranks", "trials"}),
        ("wordnet/lines.py", "the synset has no words", "no words", {"source"}),
        ("wordnet/wording.py", "is a kind of", "is a sort of", {"report", "suggestions", "word_suggestions"}),
        ("warehouse/tables.py", '"held_out", INTEGER, "Test', '"held_out", REAL, "Test', {"leakage"}),
        ("warehouse/tables.py", '"A word."', '"One word."', set()),
        ("embedding/recipe.py", "Passes over", "Rounds over", set()),
        ("embedding/model.py", "Lower learning_rate", "Use a lower learning_rate", set()),
        ("embedding/model.py", "min(k, int", "max(k, int", set()),
        ("embedding/overlay.py", "DGL-KE failed with", "DGL-KE ended with", set()),
        ("embedding/devices.py", "no NVIDIA driver is installed", "there is no driver", set()),
        ("embedding/training.py", "The training loop.", "Training.", set()),
    ],
)
def test_an_edit_changes_the_versions_of_what_it_can_affect(before, package, file, old, new, changed):
    edit(package / file, old, new)
    after = versions(package.parent)
    assert {name for name in before if before[name] != after[name]} == changed


@pytest.mark.parametrize(("library", "retrains"), [("duckdb", False), ("pyarrow", False), ("torch", True)])
def test_only_a_numeric_library_repeats_a_training(before, library, retrains):
    after = versions(ROOT, library)
    assert after != before
    assert {before[name] != after[name] for name in [*TRAINED, "link_scorer"]} == {retrains}


def test_suggest_feeds_no_new_features_to_an_old_ranker(complete, package):
    edit(package / "enrichment/links/signals.py", "tie.data**6", "tie.data**4")
    assert "Fit it again" in bengali_kg("suggest", "পাবদা মাছ", "--warehouse", complete, cwd=package.parent).stderr
    assert "Proposed" in bengali_kg("suggest", "মাগুর মাছ", "--warehouse", complete, cwd=package.parent).stdout


def test_the_documented_way_to_add_a_table_works(package):
    schema, function = re.findall(r"```py\n(.*?)```", (ROOT / "docs/contributing.md").read_text("utf-8"), re.DOTALL)
    edit(package / "warehouse/tables.py", "# Keep this last", f"{schema}\n# Keep this last")
    with (package / "pipeline/assets/graph.py").open("a") as file:
        file.write(function)
    assert bengali_kg("run", "--select=polysemy", cwd=package.parent).stderr == ""
    found = bengali_kg("sql", "SELECT senses FROM polysemy WHERE word = 'গরু'", "--format=csv", cwd=package.parent)
    assert found.stdout == "senses\n1\n"

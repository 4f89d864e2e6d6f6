import os
from concurrent.futures import CancelledError
from dataclasses import replace

import numpy as np
import psutil
import pytest

from bengali_kg import UserError, Warehouse
from bengali_kg.embedding import overlay
from bengali_kg.embedding.dglke import dglke_output, read_model
from bengali_kg.embedding.ranking import filtered_ranks
from bengali_kg.embedding.recipes import RECIPES
from bengali_kg.embedding.training import train
from bengali_kg.report.summary import summarise_results
from tests.graphs import random_split
from tests.helpers import bengali_kg, run_steps

RECIPE = replace(RECIPES["tuned"]["dglke"]["complex"], dim=32, epochs=100)  # its batch is larger than the graph
SPLIT = random_split()
VOCABULARY, TRIPLES, *_ = SPLIT


def test_the_engine_trains_the_sample_beside_torch(dglke, complete):
    options = ["--engine=dglke", "--select=complex", "--select=hole", "--warehouse", complete]
    result, warehouse = bengali_kg("run", *options), Warehouse(complete)
    assert result.stderr == "DGL-KE has no hole, so torch trains it.\n"
    run_steps(complete, "ranks", "metrics", "evaluation_summary")
    assert "tuned on dglke" in str(summarise_results(warehouse.store()))
    mrr = warehouse.sql("FROM evaluation_summary WHERE protocol = 'paper'").set_index(["engine", "model"]).mrr
    assert set(mrr["dglke"].index) == {"complex"} < set(mrr["torch"].index)
    assert mrr["dglke"].min() > 0.5 > mrr["none"].popularity
    [losses, *_] = warehouse.sql("FROM runs WHERE engine = 'dglke'").losses
    assert len(losses) == warehouse.model("complex", engine="dglke").settings["epochs"]
    assert losses[-1] < losses[0]


def test_our_model_ranks_as_dglke_does_with_its_own_vectors(dglke, tmp_path):
    """Unfiltered, since its filter is wrong. It counts a target among its own rivals, so its ranks are 1 higher."""
    directed = replace(VOCABULARY, symmetric=[])
    lines = dglke_output(
        tmp_path,
        "complex",
        replace(RECIPE, epochs=20),
        directed,
        TRIPLES,
        "cpu",
        1,
        SPLIT.test,
        "--test",
        "--no_eval_filter",
    )
    [theirs] = [float(line.split()[-1]) for line in lines if "average MR:" in line]
    model = read_model(tmp_path, "complex", RECIPE, VOCABULARY, np.array([[word, 0, word] for word in range(30)]))
    alone = [SPLIT._replace(train=triple[None], test=triple[None], vocabulary=directed) for triple in SPLIT.test]
    assert np.mean([filtered_ranks(model, split) for split in alone]) == pytest.approx(theirs - 0.5, abs=0.5)


def test_a_batch_as_large_as_the_vocabulary(dglke):
    _, losses = train("complex", replace(RECIPE, batch_size=30, negatives=10), VOCABULARY, TRIPLES)
    assert losses[-1] < losses[0]


def test_the_seed_decides_the_bytes(dglke):
    first, again = (train("distmult", RECIPE, VOCABULARY, TRIPLES)[0] for _ in range(2))
    assert first.word_vectors.tobytes() == again.word_vectors.tobytes()


def test_cancelling_ends_the_child(dglke):
    children = []

    def cancel(done):
        children.extend(child for child in psutil.Process().children() if "--dataset=wordnet" in child.cmdline())
        raise CancelledError

    with pytest.raises(CancelledError):
        train("complex", replace(RECIPE, epochs=10**7), VOCABULARY, TRIPLES, progress=cancel)
    assert [child.is_running() for child in children] == [False]


def test_a_failure_of_the_child_is_shown(tmp_path, monkeypatch):
    (tmp_path / "dglke").mkdir()
    (tmp_path / "setuptools.py").write_text("raise SystemExit('the overlay is broken')")
    monkeypatch.setenv(overlay.ENVIRONMENT_VARIABLE, str(tmp_path))
    monkeypatch.setattr(overlay, "_require_platform", lambda: None)
    with pytest.raises(UserError, match=r"(?s)the overlay is broken.*install-dglke"):
        train("complex", RECIPE, VOCABULARY, TRIPLES)


@pytest.mark.parametrize(
    ("command", "cause"), [(["run", "--engine=dglke"], "install-dglke"), (["install-dglke"], "Could not fetch")]
)
def test_without_it_the_message_says_what_to_do_and_nothing_is_left(dglke, tmp_path, command, cause):
    no_index = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path), "PIP_CONFIG_FILE": os.devnull}
    result = bengali_kg(*command, cwd=tmp_path, BENGALI_KG_DGLKE=str(tmp_path / "overlay"), **no_index)
    assert result.stderr.startswith("Error: ")
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


def test_another_platform_is_told_so(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    with pytest.raises(UserError, match=r"only on Linux x86_64.*--engine torch"):
        overlay.install_dglke()

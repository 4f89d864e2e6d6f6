import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.ranking import filtered_ranks
from bengali_kg.embedding.recipes import MODELS
from bengali_kg.embedding.training import train
from tests.graphs import SMALL_PAPER_RECIPE, random_split
from tests.graphs import SMALL_RECIPE as RECIPE

SPLIT = random_split()
VOCABULARY, TRIPLES, *_ = SPLIT


@pytest.mark.parametrize("change", [{}, {"reciprocal": False}, {"precision": "bf16"}, {"self_negative": 0}], ids=str)
@pytest.mark.parametrize("name", MODELS)
def test_a_model_learns_its_training_triples(name, change):
    model, losses = train(name, replace(RECIPE, epochs=30, **change), VOCABULARY, TRIPLES)
    assert losses[-1] < losses[0] / 2
    assert np.mean(1 / filtered_ranks(model, SPLIT._replace(test=TRIPLES))) > 0.6  # chance is 0.14


@pytest.mark.parametrize("recipe", [RECIPE, SMALL_PAPER_RECIPE])
def test_the_seed_decides_the_bytes(recipe):
    first, again, other = (train("hole", replace(recipe, seed=seed), VOCABULARY, TRIPLES)[0] for seed in (1, 1, 2))
    assert first.word_vectors.tobytes() == again.word_vectors.tobytes() != other.word_vectors.tobytes()


@pytest.mark.parametrize("recipe", [RECIPE, SMALL_PAPER_RECIPE])
def test_divergence_is_an_error(recipe):
    with pytest.raises(UserError, match="diverged"):
        train("complex", replace(recipe, learning_rate=1e30), VOCABULARY, TRIPLES)


def test_a_saved_model_scores_as_before_and_refuses_what_it_never_saw(tmp_path):
    model, _ = train("complex", replace(RECIPE, reciprocal=False), VOCABULARY, TRIPLES)
    model.save(tmp_path)
    loaded = Model.load(tmp_path)
    score = model.score("w1", "above", "w2")
    assert loaded.settings["dim"] == RECIPE.dim
    assert dict(loaded.tails("w1", "above", k=99))["w2"] == score
    assert dict(loaded.heads("above", "w2", k=99))["w1"] == pytest.approx(score, abs=1e-5)
    assert "w29" not in dict(loaded.tails("w1", "above", k=99))
    for triple, cause in [
        ("w29 above w1", "no training triple"),
        ("x above w1", "no word"),
        ("w1 x w2", "no relation"),
    ]:
        with pytest.raises(UserError, match=cause):
            loaded.score(*triple.split())


def test_the_package_and_the_peer_benchmark_need_none_of_the_pipelines_libraries():
    program = "import sys, benchmarks.peers, bengali_kg.embedding.prediction; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert not {"dagster", "duckdb", "pandas", "pyarrow", "pydantic", "safetensors"} & set(imported.split())

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from bengali_kg.embedding.devices import resolve_device
from bengali_kg.embedding.graph import Answers
from bengali_kg.embedding.loss import gradient
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.ranking import filtered_ranks
from bengali_kg.embedding.sampling import Sampler
from bengali_kg.embedding.scoring import SCORINGS
from bengali_kg.embedding.training import Trainer, train
from bengali_kg.errors import UserError
from bengali_kg.recipes import MODELS, RECIPES
from tests.helpers import random_split

RECIPE = replace(RECIPES["tuned"]["complex"], dim=32, batch_size=32, negatives=12, answers=2, epochs=3)
SPLIT = random_split()
VOCABULARY, TRIPLES, _ = SPLIT
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")


def test_an_epoch_holds_every_answer_once_and_no_unseen_word():
    met = []
    for batch in Sampler(VOCABULARY, TRIPLES, RECIPE, "cpu").epoch():
        words, answers, negatives = batch.split(batch.rows)
        met += zip((words * VOCABULARY.slots + batch.slots)[batch.owners].tolist(), answers.tolist(), strict=True)
        assert batch.counts.max() <= RECIPE.answers
        assert len(set(negatives.tolist()) - {29}) == RECIPE.negatives
    assert sorted(met) == list(zip(*Answers.of(VOCABULARY, TRIPLES), strict=True))


@pytest.mark.parametrize("name", MODELS)
def test_the_written_gradient_is_autograds(name):
    batch, scoring = next(Sampler(VOCABULARY, TRIPLES, RECIPE, "cpu").epoch()), SCORINGS[name]
    assert len(batch.false_negatives)
    generator = torch.Generator().manual_seed(0)
    rows, relations = (torch.randn(len(ids), RECIPE.dim, generator=generator) / 2 for ids in (batch.rows, batch.slots))
    written = gradient(scoring, RECIPE, batch, rows, relations)

    (words, answers, negatives), ids = batch.split(rows.requires_grad_()), batch.split(batch.rows)
    queries = scoring.query(words, relations.requires_grad_() * scoring.scale(RECIPE.dim))
    known = set(zip(*Answers.of(VOCABULARY, TRIPLES), strict=True))
    loss = penalty = 0
    for answer, i in zip(answers, batch.owners, strict=True):
        wrong = negatives[~torch.isin(ids[2], ids[1][batch.owners == i])]
        own_is_wrong = (int(ids[0][i] * VOCABULARY.slots + batch.slots[i]), int(ids[0][i])) not in known
        odds = (wrong @ queries[i]).exp().sum() + own_is_wrong * RECIPE.self_negative * (words[i] @ queries[i]).exp()
        loss += (1 + odds / (answer @ queries[i]).exp()).log()
        penalty += RECIPE.regularisation * (queries[i].square().sum() + answer.square().sum()) / 2
    (loss + penalty).backward()
    torch.testing.assert_close(tuple(written), (loss, rows.grad, relations.grad), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
@pytest.mark.parametrize("change", [{}, {"reciprocal": False}, {"precision": "bf16"}, {"self_negative": 0}], ids=str)
@pytest.mark.parametrize("name", MODELS)
def test_a_model_learns_its_training_triples(name, change, device):
    model, losses = train(name, replace(RECIPE, epochs=30, **change), VOCABULARY, TRIPLES, device)
    assert losses[-1] < losses[0] / 2
    assert np.mean(1 / filtered_ranks(model, SPLIT._replace(test=TRIPLES), device)) > 0.6  # chance is 0.14


@pytest.mark.parametrize("name", MODELS)
def test_a_step_keeps_to_its_device(name):
    """Meta tensors can't be mixed with the CPU's, nor read from the host."""
    batch = next(Sampler(VOCABULARY, TRIPLES, RECIPE, "meta").epoch())
    assert Trainer(SCORINGS[name], RECIPE, VOCABULARY, "meta").step(batch, pace=1).is_meta


def test_the_seed_decides_the_bytes():
    first, again, other = (train("hole", replace(RECIPE, seed=seed), VOCABULARY, TRIPLES)[0] for seed in (1, 1, 2))
    assert first.word_vectors.tobytes() == again.word_vectors.tobytes() != other.word_vectors.tobytes()


def test_divergence_is_an_error():
    with pytest.raises(UserError, match="diverged"):
        train("complex", replace(RECIPE, learning_rate=1e30), VOCABULARY, TRIPLES)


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


def test_the_device_probe_agrees_with_torch():
    assert resolve_device("auto") == ("cuda" if torch.cuda.is_available() else "cpu")


def test_the_package_needs_none_of_the_pipelines_libraries():
    program = "import sys, bengali_kg.embedding.training, bengali_kg.embedding.prediction; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert not {"dagster", "duckdb", "pandas", "pyarrow", "pydantic"} & set(imported.split())

"""On a real card. With `--noconftest` these need only pytest, torch, numpy, safetensors and threadpoolctl."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from bengali_kg.embedding.blocks import Candidates
from bengali_kg.embedding.devices import Hardware
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.overlay import overlay
from bengali_kg.embedding.prediction import best_new_triples
from bengali_kg.embedding.ranking import filtered_ranks
from bengali_kg.embedding.recipes import DGLKE
from bengali_kg.embedding.tasks import run_task
from bengali_kg.embedding.training import TRAINERS, train
from tests.graphs import SMALL_RECIPE, each_model, each_recipe, random_split

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")
SPLIT = random_split()
VOCABULARY, TRIPLES, *_ = SPLIT


def test_auto_takes_the_card():
    assert Hardware.here().device("auto") == "cuda"


@each_recipe
@each_model
def test_a_model_learns_on_a_card_and_ranks_the_same_on_a_cpu(name, recipe, tmp_path):
    (model, _), _ = run_task(
        lambda progress: train(name, replace(recipe, epochs=60), VOCABULARY, TRIPLES, "cuda"), "cuda", lambda done: None
    )
    model.save(tmp_path)
    there, here = (filtered_ranks(Model.load(tmp_path), SPLIT._replace(test=TRIPLES), on) for on in ("cuda", "cpu"))
    assert there.tolist() == here.tolist()
    assert np.mean(1 / here) > 0.45
    assert Candidates(model, np.arange(3), "cuda").words.is_cuda


@each_recipe
@each_model
def test_a_step_on_a_card_does_not_wait_for_it(name, recipe):
    trainer = TRAINERS[type(recipe)](name, recipe, VOCABULARY, TRIPLES, "cuda")
    batches = list(trainer.epoch())
    torch.cuda.set_sync_debug_mode("error")
    try:
        losses = [trainer.step(batch, done=0) for batch in batches]
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert sum(losses).isfinite()


def test_a_card_predicts_the_triples_that_a_cpu_does():
    model, _ = train("complex", SMALL_RECIPE, VOCABULARY, TRIPLES, "cuda")
    there, here = (best_new_triples(model, SPLIT, 3, on)[0] for on in ("cuda", "cpu"))
    assert there.tolist() == here.tolist()


@pytest.mark.skipif(not overlay().is_dir(), reason="needs DGL-KE")
@pytest.mark.parametrize("name", ["distmult", "complex"])
def test_dglke_learns_on_a_card(name):
    model, _ = train(name, replace(DGLKE, dim=32, epochs=100), VOCABULARY, TRIPLES, "cuda")
    assert np.mean(1 / filtered_ranks(model, SPLIT._replace(test=TRIPLES), "cuda")) > 0.45

"""Without a card, meta tensors stand in for one: they can't be mixed with the CPU's, nor read from the host."""

import copy
import os
import subprocess
import sys
import tempfile
from concurrent.futures import CancelledError
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from bengali_kg.base.errors import UserError
from bengali_kg.embedding import devices
from bengali_kg.embedding.cards import first_free
from bengali_kg.embedding.devices import Hardware
from bengali_kg.embedding.prediction import best_new_triples
from bengali_kg.embedding.ranking import filtered_ranks
from bengali_kg.embedding.recipes import RECIPES
from bengali_kg.embedding.softmax.trainer import AdagradTable
from bengali_kg.embedding.training import TRAINERS, train
from tests.graphs import SMALL_PAPER_RECIPE, each_model, each_recipe, random_split
from tests.helpers import new_run

SPLIT = random_split()
VOCABULARY, TRIPLES, *_ = SPLIT


def on_meta(owner):
    """A copy of a trainer with all of its tensors moved."""
    moved = copy.copy(owner)
    for name, value in vars(owner).items():
        if isinstance(value, torch.Tensor | AdagradTable):
            setattr(moved, name, value.to("meta") if isinstance(value, torch.Tensor) else on_meta(value))
    return moved


@each_recipe
@each_model
def test_a_step_keeps_to_its_device_and_reads_nothing_back(name, recipe):
    trainer = TRAINERS[type(recipe)](name, recipe, VOCABULARY, TRIPLES, "cpu")
    batch, trainer = next(trainer.epoch()), on_meta(trainer)
    assert trainer.step(batch._make(part.to("meta") for part in batch), done=0).is_meta


@each_recipe
@each_model
def test_no_tensor_is_made_on_the_default_device(name, recipe):
    def work():
        model, _ = train(name, recipe, VOCABULARY, TRIPLES, "cpu")
        return [filtered_ranks(model, SPLIT, "cpu").tolist(), best_new_triples(model, SPLIT, 3, "cpu")[0].tolist()]

    with torch.device("meta"):
        elsewhere = work()
    assert elsewhere == work()


def test_the_branches_for_a_card_give_the_same_model_and_ranks(monkeypatch):
    here, _ = train("complex", SMALL_PAPER_RECIPE, VOCABULARY, TRIPLES)
    ranks = filtered_ranks(here, SPLIT)
    monkeypatch.setattr(torch.Tensor, "is_cpu", False, raising=False)
    monkeypatch.delattr(torch.sparse, "sampled_addmm")
    there, _ = train("complex", SMALL_PAPER_RECIPE, VOCABULARY, TRIPLES)
    np.testing.assert_allclose(there.word_vectors, here.word_vectors, atol=1e-5)
    assert filtered_ranks(here, SPLIT).tolist() == ranks.tolist()


def test_the_probe_agrees_with_torch():
    assert Hardware.here().cards == torch.cuda.device_count()


def test_auto_takes_a_card_and_bf16_only_where_there_is_one():
    recipe, plain, rich = RECIPES["tuned"]["torch"]["hole"], Hardware(2, False, 0, "no driver"), Hardware(2, True, 1)
    assert [plain.device("auto"), rich.device("auto"), rich.device("cpu")] == ["cpu", "cuda", "cpu"]
    settled = [devices.settled(recipe, *on) for on in [("cpu", False), ("cpu", True), ("cuda", True)]]
    assert [recipe.precision for recipe in settled] == ["fp32", "bf16", "fp32"]
    with pytest.raises(UserError, match="no driver"):
        plain.device("cuda")


def test_a_task_takes_a_card_that_no_other_process_holds_or_waits_for_one(tmp_path):
    def give_up(done):
        raise CancelledError

    cards = [tmp_path / "0", tmp_path / "1"]
    program = "import sys, filelock; (lock := filelock.FileLock(sys.argv[1])).acquire(); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", program, cards[0]], stdin=-1, stdout=-1) as other:
        other.stdout.readline()
        with first_free(cards, give_up) as mine:
            assert mine == 1
            with pytest.raises(CancelledError), first_free(cards, give_up):
                pass
            with first_free(cards, lambda done: other.kill()) as freed:
                assert freed == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as a second user")
def test_a_second_user_takes_turns_at_the_first_ones_lock():
    program = """
import os, pathlib, sys
from bengali_kg.embedding.cards import first_free
import fcntl
os.setuid(65534)
with first_free([pathlib.Path(sys.argv[1])], lambda done: sys.exit("waits")):
    sys.exit("holds")
"""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o1777)
        lock, umask = Path(folder, "card"), os.umask(0o077)

        def second_user():
            return subprocess.run([sys.executable, "-c", program, lock], capture_output=True, text=True).stderr

        with first_free([lock], pytest.fail):
            os.umask(umask)
            assert second_user() == "waits\n"
        assert second_user() == "holds\n"


@pytest.mark.parametrize(
    ("capabilities", "usable"),
    [([(6, 1)], []), ([(7, 0)], []), ([(8, 9)], [0]), ([(13, 0)], [0]), ([(6, 1), (7, 5)], [1])],
)
def test_auto_leaves_a_card_that_torch_has_no_kernels_for_and_says_so(tmp_path, monkeypatch, capabilities, usable):
    def answers(value):
        return lambda pointer: setattr(pointer._obj, "value", value)

    driver = SimpleNamespace(
        cuInit=lambda flags: 0, cuDeviceGetCount=answers(len(capabilities)), cuDriverGetVersion=answers(13020)
    )
    monkeypatch.setattr(devices.ctypes, "CDLL", lambda name: driver)
    monkeypatch.setattr(torch.version, "cuda", "13.2")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_80", "sm_90a", "sm_120", "compute_120"])
    monkeypatch.setattr(torch.cuda, "get_device_capability", capabilities.__getitem__)
    monkeypatch.setattr(devices, "find_cards", devices.find_cards.__wrapped__)
    assert devices.find_cards().usable == usable
    run = new_run(tmp_path)
    assert run.device == ("cuda" if usable else "cpu")
    assert ["has kernels for sm_75" in warning for warning in run.reporter.warnings] == [True] * (not usable)

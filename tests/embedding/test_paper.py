from dataclasses import replace

import numpy as np
import pytest
import torch

from bengali_kg.embedding.paper import LOSSES, PaperTrainer
from bengali_kg.embedding.ranking import filtered_ranks
from bengali_kg.embedding.recipes import MODELS
from bengali_kg.embedding.training import train
from tests.graphs import SMALL_PAPER_RECIPE as RECIPE
from tests.graphs import random_split

SPLIT = random_split()
VOCABULARY, TRIPLES, *_ = SPLIT


def textbook_score(name, words, relations, head, relation, tail):
    if name == "distmult":
        return (words[head] * relations[relation] * words[tail]).sum()
    h, r, t = (torch.complex(row[0::2], row[1::2]) for row in (words[head], relations[relation], words[tail]))
    return (h * r * t.conj()).sum().real * (2 / len(h) if name == "hole" else 1)


def textbook_loss(loss, positive, negative, margin):
    if loss == "nll":
        return (1 + (-positive).exp()).log() + (1 + negative.exp()).log()
    return (margin - positive + negative).clamp(0) if loss == "pairwise" else (margin + negative).clamp(0) - positive


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("name", MODELS)
def test_a_step_is_the_papers_objective_under_adagrad(name, loss):
    recipe = replace(RECIPE, loss=loss, margin=0.01, regularisation=0.1)
    trainer = PaperTrainer(name, recipe, VOCABULARY, TRIPLES, "cpu")
    tables = [table.clone().requires_grad_() for table in (trainer.words, trainer.relations)]
    batch, expected = next(trainer.epoch()), 0
    for word, slot, (answer, *negatives) in zip(*(part.tolist() for part in batch), strict=True):
        positive, *others = (
            textbook_score(name, *tables, *((word, slot, other) if slot < 3 else (other, slot - 3, word)))
            for other in (answer, *negatives)
        )
        expected += sum(textbook_loss(loss, positive, negative, recipe.margin) for negative in others)
    (expected + recipe.regularisation * sum(table.square().sum() for table in tables)).backward()

    torch.testing.assert_close(trainer.step(batch, done=0), expected)
    for after, before in zip((trainer.words, trainer.relations), tables, strict=True):
        step = recipe.learning_rate * before.grad / (0.1 + before.grad**2).sqrt()
        torch.testing.assert_close(after, before - step, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("one_sided", [True, False])
def test_an_epoch_sets_every_triple_against_its_negatives_half_on_each_side(one_sided):
    batches = list(PaperTrainer("complex", replace(RECIPE, one_sided=one_sided), VOCABULARY, TRIPLES, "cpu").epoch())
    words, slots, candidates = map(torch.cat, zip(*batches, strict=True))
    asked = torch.stack([words, slots, candidates[:, 0]], dim=1)
    assert len(batches) == RECIPE.batches
    assert sorted(asked.tolist()) == sorted([*TRIPLES.tolist(), *(TRIPLES[:, ::-1] + [0, 3, 0]).tolist()])
    assert candidates.shape[1] == 1 + RECIPE.negatives // 2
    for_tails, for_heads = (set(candidates[side, 1:].flatten().tolist()) for side in (slots < 3, slots >= 3))
    assert for_tails | for_heads == set(range(29))
    assert for_tails.isdisjoint(for_heads) == one_sided


def test_hole_leaves_the_fourier_domain_with_its_scores():
    trainer = PaperTrainer("hole", RECIPE, VOCABULARY, TRIPLES, "cpu")
    words, slots = trainer.vectors()
    correlation = torch.stack([words[1] @ words[2].roll(-shift) for shift in range(words.shape[1])])
    torch.testing.assert_close(
        slots[0] @ correlation, textbook_score("hole", trainer.words, trainer.relations, 1, 0, 2)
    )


@pytest.mark.parametrize("name", MODELS)
def test_a_model_learns_its_training_triples(name):
    model, _ = train(name, replace(RECIPE, epochs=60), VOCABULARY, TRIPLES)
    assert np.mean(1 / filtered_ranks(model, SPLIT._replace(test=TRIPLES))) > 0.45  # chance is 0.14

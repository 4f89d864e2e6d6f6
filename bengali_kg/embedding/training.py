"""The training loop."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any, Protocol

import torch
from torch import Tensor

from bengali_kg.embedding.devices import has_native_bf16, settled
from bengali_kg.embedding.dglke import train_dglke
from bengali_kg.embedding.graph import Ids, Vocabulary
from bengali_kg.embedding.model import DivergedError, Model
from bengali_kg.embedding.paper import PaperTrainer
from bengali_kg.embedding.recipe import DglkeRecipe, PaperRecipe, Recipe, SoftmaxRecipe
from bengali_kg.embedding.softmax.trainer import SoftmaxTrainer


class Trainer(Protocol):
    """What a kind of recipe brings to the loop: its sampler, loss, penalty and optimiser."""

    vocabulary: Vocabulary
    steps: int  # in an epoch
    examples: int  # terms in the loss of an epoch

    def epoch(self) -> Iterator[Any]:
        """Its batches."""

    def step(self, batch: Any, done: float) -> Tensor:
        """Learn from one batch, `done` of the way through training, and return its loss."""

    def vectors(self) -> tuple[Tensor, Tensor]:
        """Those of the words, and those of the slots."""


TRAINERS: dict[type[Recipe], Callable[..., Trainer]] = {SoftmaxRecipe: SoftmaxTrainer, PaperRecipe: PaperTrainer}


def train(
    name: str,
    recipe: Recipe,
    vocabulary: Vocabulary,
    triples: Ids,
    device: str = "cpu",
    progress: Callable[[float], None] = lambda done: None,
) -> tuple[Model, list[float]]:
    """A model of `triples`, and each epoch's mean loss. On one CPU thread, the same inputs give the same bytes."""
    if isinstance(recipe, DglkeRecipe):
        return train_dglke(name, recipe, vocabulary, triples, device, progress)
    recipe = settled(recipe, device, has_native_bf16())
    trainer = TRAINERS[type(recipe)](name, recipe, vocabulary, triples, device)
    losses: list[float] = []
    for epoch in range(recipe.epochs):
        loss = torch.zeros((), device=device)
        for step, batch in enumerate(trainer.epoch()):
            progress(done := (epoch + step / trainer.steps) / recipe.epochs)
            loss += trainer.step(batch, done)
        losses.append(loss.item() / trainer.examples)
        if not math.isfinite(losses[-1]):
            raise DivergedError(name)
    return Model.trained(name, asdict(recipe), trainer.vocabulary, triples, *trainer.vectors()), losses

"""The training loop."""

import math
from collections.abc import Callable
from dataclasses import asdict

import torch
from torch import Tensor

from bengali_kg.embedding.graph import Ids, Vocabulary
from bengali_kg.embedding.loss import gradient
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.recipe import Recipe
from bengali_kg.embedding.sampling import Batch, Sampler
from bengali_kg.embedding.scoring import SCORINGS, Scoring
from bengali_kg.errors import UserError


def train(
    name: str,
    recipe: Recipe,
    vocabulary: Vocabulary,
    triples: Ids,
    device: str = "cpu",
    progress: Callable[[float], None] = lambda done: None,
) -> tuple[Model, list[float]]:
    """A model of `triples`, and each epoch's mean loss. On one CPU thread, the same inputs give the same bytes."""
    sampler = Sampler(vocabulary, triples, recipe, device)
    trainer = Trainer(SCORINGS[name], recipe, vocabulary, device)
    losses: list[float] = []
    for epoch in range(recipe.epochs):
        loss = torch.zeros((), device=device)
        for step, batch in enumerate(sampler.epoch()):
            done = (epoch + step / sampler.steps) / recipe.epochs
            loss += trainer.step(batch, pace=1 - done)
            progress(done)
        losses.append(loss.item() / len(sampler.answer))
        if not (math.isfinite(losses[-1]) and trainer.words.vectors.sum().isfinite()):
            raise UserError(f"Training {name} diverged in epoch {epoch + 1}. Lower learning_rate or init_scale.")

    word_vectors = trainer.words.vectors.cpu().numpy()
    word_vectors[~sampler.seen] = 0
    relation_vectors = (trainer.slot_vectors() * trainer.scoring.scale(recipe.dim)).cpu().numpy()
    relation_vectors[len(vocabulary.relations) :] = relation_vectors[vocabulary.head_slots]
    return Model(name, asdict(recipe), vocabulary, word_vectors, relation_vectors, sampler.seen), losses


class AdagradTable:
    """Vectors that learn by Adagrad with one accumulator a row, so that a step touches only its own rows."""

    def __init__(self, vectors: Tensor, rate: float) -> None:
        self.vectors, self.rate = vectors, rate
        self.squares = vectors.new_full((len(vectors),), 1e-10)

    def update(self, rows: Tensor, gradients: Tensor, pace: float) -> None:
        """Step down `gradients`, which this overwrites. A row may occur more than once."""
        self.squares.index_add_(0, rows, torch.linalg.vector_norm(gradients, dim=1).square_())
        rates = self.squares[rows].rsqrt_().mul_(-self.rate * pace * math.sqrt(gradients.shape[1]))
        self.vectors.index_add_(0, rows, gradients.mul_(rates[:, None]))


class Trainer:
    def __init__(self, scoring: Scoring, recipe: Recipe, vocabulary: Vocabulary, device: str) -> None:
        self.scoring, self.recipe = scoring, recipe
        generator = torch.Generator().manual_seed(recipe.seed)
        words = torch.randn(len(vocabulary.words), recipe.dim, generator=generator) * recipe.init_scale
        count = vocabulary.slots if recipe.reciprocal else len(vocabulary.relations)
        relations = torch.randn(count, recipe.dim, generator=generator)
        self.words = AdagradTable(words.to(device), recipe.learning_rate)
        self.relations = AdagradTable(relations.to(device), recipe.relation_learning_rate)
        self.every_relation = torch.arange(count, device=device)

    def slot_vectors(self) -> Tensor:
        relations = self.relations.vectors
        return relations if self.recipe.reciprocal else torch.cat([relations, self.scoring.reverse(relations)])

    def step(self, batch: Batch, pace: float) -> Tensor:
        """Learn from one batch at `pace` times the learning rates, and return its loss."""
        slots = self.slot_vectors()
        rows = self.words.vectors.index_select(0, batch.rows)
        loss, d_rows, d_queried = gradient(self.scoring, self.recipe, batch, rows, slots.index_select(0, batch.slots))
        d_relations = torch.zeros_like(slots).index_add_(0, batch.slots, d_queried)
        if not self.recipe.reciprocal:
            for_tails, for_heads = d_relations.chunk(2)
            d_relations = for_tails + self.scoring.reverse(for_heads)
        self.words.update(batch.rows, d_rows, pace)
        self.relations.update(self.every_relation, d_relations, pace)
        return loss

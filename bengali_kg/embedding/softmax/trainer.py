"""The tables that the softmax trains, and one step."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from bengali_kg.embedding.graph import Ids, Vocabulary
from bengali_kg.embedding.recipe import SoftmaxRecipe
from bengali_kg.embedding.scoring import SCORINGS
from bengali_kg.embedding.softmax.loss import gradient
from bengali_kg.embedding.softmax.sampling import Batch, Sampler


class AdagradTable:
    """Vectors that learn by Adagrad with one accumulator a row, so that a step touches only its own rows."""

    def __init__(self, vectors: Tensor, rate: float) -> None:
        self.vectors, self.rate = vectors, rate
        self.squares = vectors.new_full((len(vectors),), 1e-10)

    def update(self, rows: Tensor, gradients: Tensor, pace: float) -> None:
        """Step down `gradients`, which this overwrites. A row may occur more than once."""
        self.squares.index_add_(0, rows, torch.linalg.vector_norm(gradients, dim=1).square_())
        rates = self.squares.index_select(0, rows).rsqrt_().mul_(-self.rate * pace * math.sqrt(gradients.shape[1]))
        self.vectors.index_add_(0, rows, gradients.mul_(rates[:, None]))


class SoftmaxTrainer:
    def __init__(self, name: str, recipe: SoftmaxRecipe, vocabulary: Vocabulary, triples: Ids, device: str) -> None:
        self.scoring, self.recipe, self.vocabulary = SCORINGS[name], recipe, vocabulary
        self.sampler = Sampler(vocabulary, triples, recipe, device)
        self.steps, self.examples = self.sampler.steps, len(self.sampler.answers)
        generator = torch.Generator(device).manual_seed(recipe.seed)
        count = vocabulary.slots if recipe.reciprocal else len(vocabulary.relations)
        words, relations = (
            torch.randn(rows, recipe.dim, generator=generator, device=device) for rows in (len(vocabulary.words), count)
        )
        self.words = AdagradTable(words.mul_(recipe.init_scale), recipe.learning_rate)
        self.relations = AdagradTable(relations, recipe.relation_learning_rate)
        self.every_relation = torch.arange(count, device=device)

    def epoch(self) -> Iterator[Batch]:
        return self.sampler.epoch()

    def step(self, batch: Batch, done: float) -> Tensor:
        """The learning rates fall linearly to zero."""
        slots = self._slot_vectors()
        rows = self.words.vectors.index_select(0, batch.rows)
        loss, d_rows, d_queried = gradient(self.scoring, self.recipe, batch, rows, slots.index_select(0, batch.slots))
        d_relations = torch.zeros_like(slots).index_add_(0, batch.slots, d_queried)
        if not self.recipe.reciprocal:
            d_relations = self.scoring.from_both_ways(d_relations)
        self.words.update(batch.rows, d_rows, pace=1 - done)
        self.relations.update(self.every_relation, d_relations, pace=1 - done)
        return loss

    def vectors(self) -> tuple[Tensor, Tensor]:
        return self.words.vectors, self._slot_vectors() * self.scoring.scale(self.recipe.dim)

    def _slot_vectors(self) -> Tensor:
        return self.relations.vectors if self.recipe.reciprocal else self.scoring.both_ways(self.relations.vectors)

"""Training as the paper did it, with AmpliGraph 1.x.

Each triple has negatives of its own, half in the place of its tail and half in that of its head. The loss is a sum
over the (triple, negative) pairs. The L2 penalty and Adagrad cover every element of both tables at every step.
"""

import math
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, relu, softplus
from torch.optim.adagrad import adagrad

from bengali_kg.embedding.graph import Ids, Vocabulary
from bengali_kg.embedding.recipe import PaperRecipe
from bengali_kg.embedding.scoring import SCORINGS, from_spectra

# Of a positive's score, a negative's, and the margin.
LOSSES: dict[str, Callable[[Tensor, Tensor, float], Tensor]] = {
    "pairwise": lambda positive, negative, margin: relu(margin - positive + negative),
    "absolute_margin": lambda positive, negative, margin: relu(margin + negative) - positive,
    "nll": lambda positive, negative, margin: softplus(-positive) + softplus(negative),
}

warnings.filterwarnings("ignore", "Sparse (CSR tensor support is in beta|invariant checks are implicitly disabled)")


class Batch(NamedTuple):
    """Two queries for each triple: all those for tails, then all those for heads."""

    words: Tensor  # (queries,)
    slots: Tensor  # (queries,)
    candidates: Tensor  # (queries, 1 + negatives / 2): the answer, then the negatives


class PaperTrainer:
    def __init__(self, name: str, recipe: PaperRecipe, vocabulary: Vocabulary, triples: Ids, device: str) -> None:
        self.name, self.recipe, self.device = name, recipe, device
        self.vocabulary = replace(vocabulary, symmetric=[])  # it learns synonymy in the direction that is stored
        # Per-element Adagrad depends on the basis, so HolE is trained where the paper's was: in the Fourier domain.
        self.scoring = SCORINGS["complex" if name == "hole" else name]
        self.scale = 4 / recipe.dim if name == "hole" else 1.0  # 2 / k
        self.generator = torch.Generator(device).manual_seed(recipe.seed)
        order = torch.randperm(len(triples), generator=self.generator, device=device)
        self.triples = torch.as_tensor(triples, device=device)[order]  # every epoch has the same batches
        seen = self.triples[:, ::2].unique()
        # AmpliGraph draws a negative's side and its word with one seed. With an even number of words, the odd ones then
        # replace only tails and the even ones only heads. It costs MRR, and its scores can't be matched without it.
        self.pools = (seen[1::2], seen[::2]) if recipe.one_sided and len(seen) > 1 else (seen, seen)
        self.steps, self.each_side = min(recipe.batches, len(triples)), math.ceil(recipe.negatives / 2)
        self.examples = 2 * self.each_side * len(triples)
        self.words, self.relations = map(self._first_values, (len(vocabulary.words), len(vocabulary.relations)))
        self.word_squares, self.relation_squares = (torch.full_like(t, 0.1) for t in (self.words, self.relations))

    def epoch(self) -> Iterator[Batch]:
        for triples in self.triples.tensor_split(self.steps):
            head, relation, tail = triples.T
            candidates = torch.cat([self._draw(pool, len(triples)) for pool in self.pools])
            candidates[:, 0] = torch.cat([tail, head])
            yield Batch(torch.cat([head, tail]), torch.cat([relation, relation + len(self.relations)]), candidates)

    def step(self, batch: Batch, done: float) -> Tensor:
        scoring, table = self.scoring, self.words
        words = table.index_select(0, batch.words)
        slots = scoring.both_ways(self.relations) * self.scale
        relations = slots.index_select(0, batch.slots)
        queries = scoring.query(words, relations)
        scores = _scores(queries, table, batch.candidates).requires_grad_()
        loss = LOSSES[self.recipe.loss](scores[:, :1], scores[:, 1:], self.recipe.margin).sum()
        [d_scores] = torch.autograd.grad(loss, scores)

        # From here on by hand, since autograd would hold a vector for every negative.
        d_queries, d_words = _score_gradients(d_scores, queries, table, batch.candidates)
        d_words.index_add_(0, batch.words, scoring.query(d_queries, scoring.reverse(relations)))
        d_slots = torch.zeros_like(slots).index_add_(0, batch.slots, scoring.query(d_queries, scoring.reverse(words)))
        self._descend(self.words, d_words, self.word_squares)
        self._descend(self.relations, scoring.from_both_ways(d_slots) * self.scale, self.relation_squares)
        return loss.detach()

    def vectors(self) -> tuple[Tensor, Tensor]:
        words, slots = self.words, self.scoring.both_ways(self.relations) * self.scale
        return from_spectra(words, slots) if self.name == "hole" else (words, slots)

    def _descend(self, table: Tensor, gradient: Tensor, squares: Tensor) -> None:
        """One step of Adagrad. torch's optimiser classes would import its compiler, which takes a second."""
        adagrad(
            [table],
            [gradient],
            [squares],
            state_steps=[torch.zeros((), device="cpu")],  # which only a decaying rate reads
            fused=table.is_cpu,
            lr=self.recipe.learning_rate,
            weight_decay=2 * self.recipe.regularisation,
            lr_decay=0,
            eps=1e-10,
            maximize=False,
        )

    def _draw(self, pool: Tensor, queries: int) -> Tensor:
        shape = queries, 1 + self.each_side
        return pool[torch.randint(len(pool), shape, generator=self.generator, device=self.device)]

    def _first_values(self, rows: int) -> Tensor:
        spread, table = (
            math.sqrt(2.6 / (rows + self.recipe.dim)),
            torch.empty(rows, self.recipe.dim, device=self.device),
        )
        return torch.nn.init.trunc_normal_(table, generator=self.generator).mul_(spread)


def _scores(queries: Tensor, table: Tensor, candidates: Tensor) -> Tensor:
    """The dot product of each query with each of its candidates."""
    if not table.is_cpu:
        return torch.einsum("qd,qcd->qc", queries, table[candidates])
    # A sampled product reads the rows where they are, which is four times as fast as gathering them.
    starts = torch.arange(0, candidates.numel() + 1, candidates.shape[1], device=table.device)
    zeros, shape = table.new_zeros(candidates.numel()), (len(queries), len(table))
    wanted = torch.sparse_csr_tensor(starts, candidates.flatten(), zeros, shape, device="cpu", check_invariants=False)
    return torch.sparse.sampled_addmm(wanted, queries, table.T).values().view_as(candidates)


def _score_gradients(d_scores: Tensor, queries: Tensor, table: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor]:
    """The gradients of `queries` and of `table`, given that of `_scores`."""
    # Soon most negatives are past the margin, and can be skipped. On a GPU, finding them would stall the queue.
    places = d_scores.flatten().nonzero()[:, 0] if table.is_cpu else torch.arange(d_scores.numel(), device=table.device)
    weights, rows, words = d_scores.take(places), places // d_scores.shape[1], candidates.take(places)
    by_word, order = words.sort(stable=True)
    return (
        _weighted_sums(table, words, weights, rows, len(queries)),
        _weighted_sums(queries, rows[order], weights[order], by_word, len(table)),
    )


def _weighted_sums(vectors: Tensor, picks: Tensor, weights: Tensor, groups: Tensor, count: int) -> Tensor:
    """(count, dim) sums of `vectors[picks] * weights`, by their ascending `groups`."""
    starts = torch.searchsorted(groups, torch.arange(count, device=groups.device))
    return embedding_bag(picks, vectors, starts, mode="sum", per_sample_weights=weights)

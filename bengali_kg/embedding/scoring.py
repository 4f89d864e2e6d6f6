"""The three models. Each scores a triple as `query(head, relation) · tail`, on (batch, dim) real tensors."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad


class Scoring(NamedTuple):
    query: Callable[[Tensor, Tensor], Tensor]
    # The relation that asks for heads: query(tail, reverse(relation)) · head is the same score.
    reverse: Callable[[Tensor], Tensor]
    # The factor on relations of unit variance that keeps a query about as long as its word, given dim.
    scale: Callable[[int], float] = lambda dim: 1.0

    def both_ways(self, relations: Tensor) -> Tensor:
        """A vector for each slot, where a relation has only one of its own."""
        return torch.cat([relations, self.reverse(relations)])

    def from_both_ways(self, d_slots: Tensor) -> Tensor:
        """The gradient of those relations, given that of the slots."""
        for_tails, for_heads = d_slots.chunk(2)
        return for_tails + self.reverse(for_heads)


def _distmult(head: Tensor, relation: Tensor) -> Tensor:
    """<h, r, t> (Yang et al. 2015)."""
    return head * relation


def _complex(head: Tensor, relation: Tensor) -> Tensor:
    """Re<h, r, conj(t)> (Trouillon et al. 2016). Real and imaginary parts alternate along a row."""
    return _as_real(_as_complex(head) * _as_complex(relation))


def _hole(head: Tensor, relation: Tensor) -> Tensor:
    """r · (h ⋆ t), where ⋆ is circular correlation (Nickel et al. 2016).

    That is Σₖ rₖ Σᵢ hᵢ tᵢ₊ₖ, or t · (h convolved with r), and a convolution is a product of Fourier transforms.
    """
    return torch.fft.irfft(torch.fft.rfft(head) * torch.fft.rfft(relation), n=head.shape[-1])


def _as_complex(rows: Tensor) -> Tensor:
    return torch.view_as_complex(rows.unflatten(-1, (-1, 2)))


def _as_real(rows: Tensor) -> Tensor:
    return torch.view_as_real(rows).flatten(-2)


SCORINGS = {
    "distmult": Scoring(_distmult, reverse=lambda relation: relation),
    "complex": Scoring(_complex, reverse=lambda relation: _as_real(_as_complex(relation).conj_physical())),
    "hole": Scoring(_hole, reverse=lambda relation: relation.flip(-1).roll(1, -1), scale=lambda dim: dim**-0.5),
}


def from_spectra(words: Tensor, relations: Tensor) -> tuple[Tensor, Tensor]:
    """HolE's vectors that score just as these of ComplEx do (Hayashi and Shimbo 2017). They are two floats longer."""
    words, relations = (torch.fft.irfft(_as_complex(pad(rows, (2, 2)))) for rows in (words, relations))
    return words * math.sqrt(words.shape[1] / 2), relations


def relation_maps(model: str, relations: NDArray[np.float32]) -> NDArray[np.float32]:
    """(relations, dim, dim) matrices with which `head @ matrix @ tail` is the score, for use without torch."""
    basis = torch.eye(relations.shape[1])
    return np.stack(
        [SCORINGS[model].query(basis, row.expand_as(basis).contiguous()) for row in torch.tensor(relations)]
    )

import pytest
import torch

from bengali_kg.embedding.recipes import MODELS
from bengali_kg.embedding.scoring import SCORINGS


def distmult(h, r, t):
    return sum(a * b * c for a, b, c in zip(h, r, t, strict=True))


def complex_(*vectors):
    h, r, t = ([complex(*pair) for pair in zip(v[::2], v[1::2], strict=True)] for v in vectors)
    return distmult(h, r, [z.conjugate() for z in t]).real


def hole(h, r, t):
    return sum(r[k] * h[i] * t[(i + k) % len(t)] for k in range(len(t)) for i in range(len(t)))


@pytest.mark.parametrize("dim", [2, 10])
@pytest.mark.parametrize(("name", "direct_sum"), list(zip(MODELS, [distmult, complex_, hole], strict=True)))
def test_both_queries_give_the_direct_sum(name, direct_sum, dim):
    vectors = torch.randn(3, 5, dim, dtype=torch.float64, generator=torch.Generator().manual_seed(0))
    heads, relations, tails = vectors
    expected = pytest.approx([direct_sum(*triple) for triple in zip(*vectors.tolist(), strict=True)])
    query, reverse, _ = SCORINGS[name]
    assert (query(heads, relations) * tails).sum(1).tolist() == expected
    assert (query(tails, reverse(relations)) * heads).sum(1).tolist() == expected

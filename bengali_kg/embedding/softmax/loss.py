"""The training objective and its gradient.

Each answer competes in a softmax with the batch's negatives and with the query's own word, but not with the query's
other answers, just as in a filtered ranking. With s for a score and Z = Σ exp s(negative) + weight · exp s(own word):

    loss(answer) = log(1 + Z / exp s(answer))
    penalty(answer) = regularisation · (|query|² + |answer|²) / 2

The penalty is DURA (Zhang et al. 2020). Unlike N3 it does not depend on the basis, so it suits HolE as well as ComplEx.
The gradient is written out, so that the (queries, negatives) matrix is made once and then changed in place.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.linalg import vecdot
from torch.nn.functional import embedding_bag, softplus

from bengali_kg.embedding.recipe import SoftmaxRecipe
from bengali_kg.embedding.scoring import Scoring
from bengali_kg.embedding.softmax.sampling import Batch

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16}
LN2 = math.log(2)
EXCLUDED = -1e4  # not -inf, which would give NaN for a query whose negatives are all answers


class Gradient(NamedTuple):
    loss: Tensor  # summed over the answers, without the penalty
    rows: Tensor  # (len(batch.rows), dim)
    relations: Tensor  # (queries, dim)


def gradient(scoring: Scoring, recipe: SoftmaxRecipe, batch: Batch, rows: Tensor, relations: Tensor) -> Gradient:
    """The gradient of the loss and the penalty, given the vectors of `batch.rows` and of `batch.slots`."""
    words, answers, negatives = batch.split(rows)
    scale, dtype = scoring.scale(recipe.dim), DTYPES[recipe.precision]
    relations, negatives = relations * scale, negatives.to(dtype)
    queries = scoring.query(words, relations)

    # These scores are in bits, since exp2 is twice as fast as exp.
    bits = (queries / LN2).to(dtype) @ negatives.T
    bits.view(-1).index_fill_(0, batch.false_negatives, EXCLUDED)
    own_bits = (vecdot(queries, words) + batch.own_bias) / LN2
    shift = torch.maximum(bits.amax(1), own_bits.to(dtype))
    negative_odds, own_odds = bits.sub_(shift[:, None]).exp2_(), (own_bits - shift).exp2()
    total = own_odds + negative_odds.sum(1)
    asked = queries.index_select(0, batch.owners)
    margin = total.log().add_(shift, alpha=LN2).index_select(0, batch.owners) - vecdot(asked, answers)

    # d loss / d score is -pull for an answer, and push * odds for a negative.
    pull = margin.sigmoid()
    push = (torch.zeros_like(total).index_add_(0, batch.owners, pull) / total)[:, None]
    own_push = push * own_odds[:, None]
    every_answer, first_answer = torch.arange(len(answers), device=rows.device), batch.counts.cumsum(0) - batch.counts
    d_queries = (negative_odds @ negatives).float().mul_(push).addcmul_(words, own_push)
    d_queries -= embedding_bag(every_answer, answers, first_answer, mode="sum", per_sample_weights=pull)
    d_queries.addcmul_(queries, batch.counts[:, None], value=recipe.regularisation)

    # A query is a product, so its gradient reaches one factor through the reverse of the other.
    d_rows = torch.empty_like(rows)
    d_words, d_answers, d_negatives = batch.split(d_rows)
    torch.addcmul(scoring.query(d_queries, scoring.reverse(relations)), queries, own_push, out=d_words)
    torch.mul(asked, -pull[:, None], out=d_answers).add_(answers, alpha=recipe.regularisation)
    d_negatives.copy_(negative_odds.T @ (queries * push).to(dtype))
    return Gradient(softplus(margin).sum(), d_rows, scoring.query(d_queries, scoring.reverse(words)).mul_(scale))

"""A small neural network that scores the tails of a shortlist. Using it needs numpy alone; fitting it, torch."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.sparse import Floats

HIDDEN, RIVALS = 64, 16
EPOCHS, MIN_STEPS, BATCH = 6, 100, 128

Weights = dict[str, Floats]


class Examples(NamedTuple):
    relations: Ids  # (queries,)
    features: NDArray[np.float16]  # (queries, tails, features)
    weights: Floats  # (queries, tails): how many tails of the list each stands for; 0 in the padding
    hidden: NDArray[np.bool_]  # (queries, tails): true for a link that was held out

    @classmethod
    def empty(cls, queries: int, tails: int, features: int) -> Examples:
        weights, hidden = np.empty((queries, tails), np.float32), np.empty((queries, tails), np.bool_)
        return cls(np.empty(queries, np.int64), np.empty((queries, tails, features), np.float16), weights, hidden)


def score(weights: Mapping[str, Any], relations: Any, features: Any, join: Callable[..., Any]) -> Any:
    """(queries, tails + 1) scores, the last for "no link is missing". It takes arrays and tensors alike."""
    scaled = weights["first"] / weights["spread"]
    shift = weights["relation"][relations] - weights["mean"] @ scaled
    first = (_product(features, scaled) + shift[:, None]).clip(min=0)
    # The mean over the head of the list tells each tail how strong its rivals are.
    context = first[:, :RIVALS].mean(1) @ weights["context"] + weights["bias"][relations]
    tails = _product((_product(first, weights["second"]) + context[:, None]).clip(min=0), weights["out"])
    return join([tails, (context.clip(min=0) @ weights["none"])[:, None]], 1)


def _product(lists: Any, weights: Any) -> Any:
    """As one product. numpy would make one for each list, and its threads would meet after each."""
    return (lists.reshape(-1, len(weights)) @ weights).reshape(*lists.shape[:2], *weights.shape[1:])


def fit_scorer(examples: Examples, relation_count: int, progress: Callable[[float], None]) -> Weights:
    """Weights that put each hidden link first in a softmax over its list, or else the last score."""
    import torch
    from torch.nn.functional import pad

    from bengali_kg.enrichment.links.optimiser import OneCycleAdamW

    generator, random = torch.Generator().manual_seed(0), np.random.default_rng(0)
    count, _, width = examples.features.shape
    shapes = {
        "first": (width, HIDDEN),
        "second": (HIDDEN, HIDDEN),
        "context": (HIDDEN, HIDDEN),
        "out": (HIDDEN,),
        "none": (HIDDEN,),
    }
    learned = {name: torch.randn(shape, generator=generator) * shape[0] ** -0.5 for name, shape in shapes.items()}
    learned |= {name: torch.zeros(relation_count, HIDDEN) for name in ("relation", "bias")}
    sample = torch.from_numpy(examples.features[random.permutation(count)[:4000]]).flatten(0, 1).float()
    weights = learned | {"mean": sample.mean(0), "spread": sample.std(0)[:, None] + 0.05}

    steps = max(MIN_STEPS, EPOCHS * count // BATCH)
    optimiser = OneCycleAdamW([weight.requires_grad_() for weight in learned.values()], steps)
    order = np.concatenate([random.permutation(count) for _ in range(steps * BATCH // count + 1)])
    for step in range(steps):
        relations, features, stands_for, hidden = (
            torch.from_numpy(part[order[step * BATCH :][:BATCH]]) for part in examples
        )
        offsets, hidden = pad(stands_for.log().clip(min=-1e4), (0, 1)), torch.column_stack([hidden, ~hidden.any(1)])
        chances = (score(weights, relations, features.float(), torch.cat) + offsets).log_softmax(1)
        optimiser.descend((-(chances * hidden).sum(1) / hidden.sum(1).sqrt()).mean())
        progress(step / steps)
    return {name: tensor.detach().numpy() for name, tensor in weights.items()}

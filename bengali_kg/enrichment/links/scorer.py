"""A small neural network that scores the tails of a shortlist. Using it needs numpy alone; fitting it, torch."""

import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.sparse import Floats

HIDDEN, RIVALS = 64, 16
EPOCHS, MIN_STEPS, BATCH = 6, 100, 128
SHARES = 2  # of a batch, each on a thread of its own

Weights = dict[str, Floats]


class Examples(NamedTuple):
    relations: Ids  # (queries,)
    features: NDArray[np.float16]  # (queries, tails, features)
    weights: Floats  # (queries, tails): how many tails of the list each stands for; 0 in the padding
    hidden: NDArray[np.bool_]  # (queries, tails): true for a link that was held out


class Scorer(NamedTuple):
    relations: list[str]
    weights: Weights

    def save(self, folder: Path) -> None:
        (folder / "scorer.safetensors").write_bytes(save(self.weights))
        (folder / "relations.json").write_bytes(json.dumps(self.relations).encode())

    @classmethod
    def load(cls, folder: Path) -> Scorer:
        return cls(json.loads((folder / "relations.json").read_bytes()), load_file(folder / "scorer.safetensors"))


class Library(NamedTuple):
    """What differs between arrays and tensors."""

    join: Callable[..., Any]
    rectify: Callable[[Any], Any]  # in place


NUMPY = Library(np.concatenate, lambda values: np.maximum(values, 0, out=values))


def score(weights: Mapping[str, Any], relations: Any, features: Any, library: Library = NUMPY) -> Any:
    """(queries, tails + 1) scores, the last for "no link is missing"."""
    scaled = weights["first"] / weights["spread"]
    shift = weights["relation"][relations] - weights["mean"] @ scaled
    first = library.rectify(_product(features, scaled) + shift[:, None])
    # The mean over the head of the list tells each tail how strong its rivals are.
    context = first[:, :RIVALS].mean(1) @ weights["context"] + weights["bias"][relations]
    tails = _product(library.rectify(_product(first, weights["second"]) + context[:, None]), weights["out"])
    return library.join([tails, (context.clip(min=0) @ weights["none"])[:, None]], 1)


def _product(lists: Any, weights: Any) -> Any:
    """As one product. numpy would make one for each list, and its threads would meet after each."""
    return (lists.reshape(-1, len(weights)) @ weights).reshape(*lists.shape[:2], *weights.shape[1:])


def fit_weights(examples: Examples, relation_count: int, progress: Callable[[float], None]) -> Weights:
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

    def gradients(queries: Ids) -> tuple[torch.Tensor, ...]:
        relations, features, stands_for, hidden = (torch.from_numpy(part[queries]) for part in examples)
        offsets, hidden = pad(stands_for.log().clip(min=-1e4), (0, 1)), torch.column_stack([hidden, ~hidden.any(1)])
        scores = score(weights, relations, features.float(), Library(torch.cat, torch.relu_))
        chances = (scores + offsets).log_softmax(1)
        loss = (-(chances * hidden).sum(1) / hidden.sum(1).sqrt()).sum() / BATCH
        return torch.autograd.grad(loss, optimiser.weights)

    with ThreadPoolExecutor(SHARES) as threads:
        for step in range(steps):
            shares = threads.map(gradients, np.split(order[step * BATCH :][:BATCH], SHARES))
            optimiser.descend([torch.stack(parts).sum(0) for parts in zip(*shares, strict=True)])
            progress(step / steps)
    return {name: tensor.detach().numpy() for name, tensor in weights.items()}

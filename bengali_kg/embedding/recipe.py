"""How one model is trained. Each field's metadata gives its bounds and its description in the settings."""

from dataclasses import dataclass, field
from typing import Any, Literal


def _setting(description: str, **bounds: float) -> Any:
    return field(metadata={"description": description, **bounds})


@dataclass(frozen=True, kw_only=True)
class Recipe:
    dim: int = _setting("Floats in each word's vector.", ge=2, le=4096, multiple_of=2)
    epochs: int = _setting("Passes over the training triples.", ge=1)
    batch_size: int = _setting("Queries in each step.", ge=1, le=65_536)
    answers: int = _setting("Most answers that one query brings to a step; one with more is split.", ge=1, le=65_536)
    negatives: int = _setting("Random words that the queries of a step share as wrong answers.", ge=1, le=65_536)
    self_negative: float = _setting("Weight of a query's own word as one more wrong answer.", ge=0)
    learning_rate: float = _setting("Adagrad's rate for words. It falls linearly to zero.", gt=0)
    relation_learning_rate: float = _setting("The same, for relations.", gt=0)
    regularisation: float = _setting("Weight of the penalty on the squared lengths of a query and its answer.", ge=0)
    init_scale: float = _setting("Standard deviation of the words' first values.", gt=0)
    reciprocal: bool = _setting("Learn a second vector for each relation, to ask for its heads.")
    precision: Literal["fp32", "bf16"] = _setting("Of training's matrix products. bf16 is slow without native support.")
    seed: int = _setting("Seed of the first values and of the sampling.", ge=0, lt=2**63)

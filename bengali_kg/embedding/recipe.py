"""How one model is trained. Each field's metadata gives its bounds and its description in the settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal


def _setting(*, description: str, **bounds: float) -> Any:
    return field(metadata={"description": description, **bounds})


@dataclass(frozen=True, kw_only=True)
class Recipe:
    dim: int = _setting(description="Floats in each word's vector.", ge=2, le=4096, multiple_of=2)
    epochs: int = _setting(description="Passes over the training triples.", ge=1)
    negatives: int = _setting(description="Random words that each triple is set against.", ge=1, le=65_536)
    learning_rate: float = _setting(description="Adagrad's rate.", gt=0)
    regularisation: float = _setting(description="Weight of the penalty on the lengths of vectors.", ge=0)
    seed: int = _setting(description="Seed of the first values and of the sampling.", ge=0, lt=2**31)

    @staticmethod
    def of(settings: Mapping[str, Any]) -> "Recipe":
        """The recipe of whichever kind has just these settings."""
        [kind] = [kind for kind in KINDS if {setting.name for setting in fields(kind)} == settings.keys()]
        return kind(**settings)


@dataclass(frozen=True, kw_only=True)
class SharedNegatives(Recipe):
    batch_size: int = _setting(description="Queries in each step.", ge=1, le=65_536)
    init_scale: float = _setting(description="Standard deviation of the words' first values.", gt=0)


@dataclass(frozen=True, kw_only=True)
class SoftmaxRecipe(SharedNegatives):
    answers: int = _setting(
        description="Most answers that one query brings to a step; one with more is split.", ge=1, le=65_536
    )
    self_negative: float = _setting(description="Weight of a query's own word as one more wrong answer.", ge=0)
    relation_learning_rate: float = _setting(description="Adagrad's rate for relations.", gt=0)
    reciprocal: bool = _setting(description="Learn a second vector for each relation, to ask for its heads.")
    precision: Literal["auto", "fp32", "bf16"] = _setting(
        description="Of training's products. auto is bf16 on a CPU that has it."
    )


@dataclass(frozen=True, kw_only=True)
class PaperRecipe(Recipe):
    batches: int = _setting(description="Steps in each epoch of the paper's recipe.", ge=1)
    loss: Literal["pairwise", "absolute_margin", "nll"] = _setting(description="The loss of the paper's recipe.")
    margin: float = _setting(description="Of the pairwise and the absolute margin loss.", ge=0)
    one_sided: bool = _setting(
        description="Let each word be a negative for heads only or for tails only, as in AmpliGraph 1.x."
    )


@dataclass(frozen=True, kw_only=True)
class DglkeRecipe(SharedNegatives):
    temperature: float = _setting(
        description="How much more DGL-KE weights a negative that scores high; 0 for no more.", ge=0
    )
    batch_negatives: bool = _setting(description="Have DGL-KE take the other words of a batch as negatives too.")


KINDS: tuple[type[Recipe], ...] = (SoftmaxRecipe, PaperRecipe, DglkeRecipe)

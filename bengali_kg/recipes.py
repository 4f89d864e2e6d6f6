"""The built-in recipes. `tuned` was chosen on the validation set of the Bengali data, with `benchmarks.validate`."""

from dataclasses import replace

from bengali_kg.embedding.recipe import Recipe

MODELS = ("distmult", "complex", "hole")

_TUNED = Recipe(
    dim=128,
    epochs=8,
    batch_size=256,
    answers=8,
    negatives=512,
    self_negative=0.1,
    learning_rate=0.25,
    relation_learning_rate=0.5,
    regularisation=0.06,
    init_scale=0.2,
    init_smoothing=3,
    reciprocal=True,
    precision="fp32",
    seed=0,
)

RECIPES = {"tuned": {"distmult": replace(_TUNED), "complex": _TUNED, "hole": _TUNED}}

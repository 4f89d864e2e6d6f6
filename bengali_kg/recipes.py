"""The built-in recipes. `tuned` was chosen on the validation set of the Bengali data, with `benchmarks.validate`."""

from dataclasses import replace

from bengali_kg.embedding.recipe import Recipe

MODELS = ("distmult", "complex", "hole")

_TUNED = Recipe(
    dim=96,
    epochs=11,
    batch_size=512,
    answers=4,
    negatives=512,
    self_negative=0.1,
    learning_rate=0.25,
    relation_learning_rate=0.5,
    regularisation=0.08,
    init_scale=0.05,
    reciprocal=True,
    precision="fp32",
    seed=0,
)

RANKER_EMBEDDING = replace(_TUNED, epochs=6)
RECIPES = {"tuned": dict.fromkeys(MODELS, _TUNED)}

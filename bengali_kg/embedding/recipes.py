"""The built-in recipes, and the paper's grid. Ours were chosen on the validation set of the Bengali data."""

from dataclasses import replace
from typing import Any

from bengali_kg.embedding.recipe import DglkeRecipe, PaperRecipe, Recipe, SoftmaxRecipe

MODELS = ("distmult", "complex", "hole")
FULL_EPOCHS_UP_TO, FEWEST_EPOCHS = 500_000, 2

TUNED = SoftmaxRecipe(
    dim=128,
    epochs=11,
    batch_size=512,
    answers=4,
    negatives=768,
    self_negative=0.1,
    learning_rate=0.25,
    relation_learning_rate=0.5,
    regularisation=0.08,
    init_scale=0.05,
    reciprocal=True,
    precision="auto",
    seed=0,
)
# A model that remembers less is better at pairs that it never met. At a regularisation of 0.5 it learns nothing.
TUNED_LEAK_FREE = replace(TUNED, epochs=5, negatives=128, regularisation=0.25)
THOROUGH = replace(TUNED, dim=384, epochs=30, negatives=2560)
DGLKE = DglkeRecipe(
    dim=200,
    epochs=10,
    batch_size=1024,
    negatives=256,
    learning_rate=0.14,
    regularisation=1e-8,
    init_scale=0.04,
    temperature=1.0,
    batch_negatives=True,
    seed=0,
)
# The settings of the authors' script, which give the published table. k = 100 is 200 floats for ComplEx and HolE.
PAPER = PaperRecipe(
    dim=200,
    epochs=10,
    batches=100,
    negatives=50,
    loss="pairwise",
    margin=0.5,
    one_sided=True,
    learning_rate=0.1,
    regularisation=1e-4,
    seed=0,
)

# By name, engine and model.
RECIPES: dict[str, dict[str, dict[str, Recipe]]] = {
    "tuned": {"torch": dict.fromkeys(MODELS, TUNED), "dglke": {"distmult": DGLKE, "complex": DGLKE}},
    "paper": {
        "torch": {"distmult": replace(PAPER, dim=100), "complex": PAPER, "hole": replace(PAPER, regularisation=0.0)}
    },
    "thorough": {"torch": dict.fromkeys(MODELS, THOROUGH)},
}
PAPER_GRID: dict[str, list[Any]] = {
    "learning_rate": [0.1, 0.01, 0.001, 0.0001],
    "loss": ["pairwise", "absolute_margin", "nll"],
    "margin": [0.5, 2.0, 10.0],
    "regularisation": [0.0, 1e-3, 1e-4, 1e-5],
}


def built_in(name: str, engine: str, model: str, triples: int = 0, is_leak_free: bool = False) -> Recipe | None:
    """On a graph of so many triples. On a large one `tuned` takes fewer epochs, and so about the same time."""
    recipe = RECIPES.get(name, {}).get(engine, {}).get(model)
    if recipe is TUNED and is_leak_free:
        recipe = TUNED_LEAK_FREE
    if recipe and name == "tuned" and triples > FULL_EPOCHS_UP_TO:
        return replace(recipe, epochs=max(FEWEST_EPOCHS, round(recipe.epochs * FULL_EPOCHS_UP_TO / triples)))
    return recipe

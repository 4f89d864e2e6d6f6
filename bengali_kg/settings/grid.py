"""The recipes that a search tries."""

import math
from dataclasses import replace
from itertools import product

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.recipes import PAPER_GRID
from bengali_kg.settings.model import Choice, Grid, Settings

MAX_POINTS = 2000


def searching(settings: Settings) -> Settings:
    """`settings`, with the paper's grid and recipe unless they have a grid of their own."""
    if settings.grid.model_dump(exclude_none=True):
        return settings
    if settings.engine != "torch":
        raise UserError("The paper's grid needs --engine torch. For DGL-KE give one, such as --grid dim=100,200.")
    recipe = settings.recipe if settings.base == "paper" else "paper"
    return settings.model_copy(update={"recipe": recipe, "grid": Grid(**PAPER_GRID)})


def candidates(settings: Settings, model: str) -> list[Choice]:
    """The recipe of `model`, changed to each point of the grid."""
    grid, start = settings.grid.model_dump(exclude_none=True), settings.recipe_for(model)
    if foreign := grid.keys() - vars(start.recipe).keys():
        raise UserError(
            f"The grid has {min(foreign)}, which is no setting of {model} in {settings.recipe} on {start.engine}. "
            f"It has: {', '.join(vars(start.recipe))}."
        )
    if (count := math.prod(map(len, grid.values()))) > MAX_POINTS:
        raise UserError(f"The grid has {count:,} points, over the limit of {MAX_POINTS:,}.")
    found = {}
    for values in product(*grid.values()):
        point = dict(zip(grid, values, strict=True))
        if (vars(start.recipe) | point).get("loss") == "nll":
            point.pop("margin", None)  # which that loss ignores
        choice = settings.choice(model, replace(start.recipe, **point))
        found[choice.name] = choice
    return list(found.values())

"""Making the winners of a search the warehouse's recipe."""

from collections.abc import Mapping
from pathlib import Path

import tomlkit

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.recipe import Recipe
from bengali_kg.embedding.recipes import MODELS
from bengali_kg.settings.layers import FILE, load_settings, read_file, write_file
from bengali_kg.settings.model import Settings, differences, require_free_name


def adopt(warehouse: Path, name: str, searched: Settings, winners: Mapping[str, Recipe]) -> None:
    """Add the recipe `name` to the settings and choose it. A model without a winner stays as it is in `searched`."""
    require_free_name(name)
    lasting, document = load_settings(warehouse, {}), read_file(warehouse / FILE)
    named: dict[str, object] = {"base": searched.base, "engine": searched.engine}
    for model in MODELS:
        _, engine, recipe = searched.recipe_for(model)
        recipe = winners.get(model, recipe)
        if overridden := differences(recipe, lasting.applied_to(recipe, model)):
            raise UserError(
                f"{warehouse / FILE} sets {min(overridden)} for every recipe, which would override the winner's. "
                "Remove it and repeat the command: the trials are kept."
            )
        base = searched.built_in(searched.base, engine, model)
        assert base
        if changes := differences(base, recipe):
            named[model] = changes
    recipes = document.setdefault("recipes", tomlkit.table(is_super_table=True))
    if recipes.unwrap().get(name, named) != named:
        raise UserError(f"{warehouse / FILE} has another recipe {name!r}. Choose a new name: the trials are kept.")
    recipes[name] = named
    write_file(warehouse / FILE, document, recipe=name, engine=searched.engine)

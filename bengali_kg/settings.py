"""The one model of the settings, for `settings.toml`, the command line and the Launchpad."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, create_model, field_validator

from bengali_kg.embedding.recipe import Recipe
from bengali_kg.errors import UserError
from bengali_kg.files import replace_text
from bengali_kg.recipes import MODELS, RECIPES

FILE = "settings.toml"
FILE_ONLY = ("format", "recipes")
Layer = dict[str, Any]  # some of the settings, nested as in the file

if TYPE_CHECKING:
    RecipeChanges = BaseModel
else:
    RecipeChanges = create_model(
        "RecipeChanges",
        __config__=ConfigDict(extra="forbid", allow_inf_nan=False),
        **{field.name: (field.type | None, Field(None, **field.metadata)) for field in fields(Recipe)},
    )


class ModelChanges(RecipeChanges):
    """Changes to the recipe of every model, and under a model's name, to that model's alone."""

    distmult: RecipeChanges = Field(RecipeChanges(), description="Changes for DistMult alone.")
    complex: RecipeChanges = Field(RecipeChanges(), description="Changes for ComplEx alone.")
    hole: RecipeChanges = Field(RecipeChanges(), description="Changes for HolE alone.")

    def applied_to(self, recipe: Recipe, model: str) -> Recipe:
        shared = self.model_dump(include=set(RecipeChanges.model_fields), exclude_none=True)
        return replace(recipe, **(shared | getattr(self, model).model_dump(exclude_none=True)))


class NamedRecipe(ModelChanges):
    base: Literal["tuned"] = "tuned"


class Settings(ModelChanges):
    format: Literal[1] = Field(1, description="The version of this file's format.")
    source: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] = Field(
        "sample", description="sample, indowordnet, pyiwn, a folder, a .tar.gz or .zip, or a URL."
    )
    language: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)] = Field(
        "bengali", description="Any language that the source has."
    )
    engine: Literal["torch"] = Field("torch", description="What trains the models.")
    device: Literal["auto", "cpu", "cuda"] = Field("auto", description="auto takes CUDA where there is a card.")
    workers: int | None = Field(None, ge=1, description="Tasks at a time. By default one a core, or one on a GPU.")
    test_size: int = Field(40_000, ge=1, description="Triples in each test set, up to a tenth of the graph.")
    split_seed: int = Field(0, description="Seed of the hash that picks the held-out triples.")
    predictions: int = Field(100, ge=1, le=100_000, description="Predicted triples for each model and relation.")
    recipe: str = Field("tuned", description="tuned, or one of `recipes`.")
    recipes: dict[str, NamedRecipe] = Field({}, description="Recipes of your own, by name.")

    @field_validator("recipes")
    @classmethod
    def _names_are_free(cls, recipes: dict[str, NamedRecipe]) -> dict[str, NamedRecipe]:
        if taken := [name for name in recipes if name in RECIPES or not re.fullmatch(r"[^+=,/]+", name)]:
            raise ValueError(f"{taken[0]!r} is a built-in name, or has one of + = , /")
        return recipes

    def named(self, name: str, model: str) -> Recipe | None:
        """The recipe that a name such as `wide+epochs=2` stands for, if it still stands for one."""
        base, _, changes = name.partition("+")
        own = self.recipes.get(base)
        recipe = own.applied_to(RECIPES[own.base][model], model) if own else RECIPES.get(base, {}).get(model)
        return recipe and replace(recipe, **parse_assignments(filter(None, changes.split(","))))

    def recipe_for(self, model: str) -> tuple[str, Recipe]:
        """The recipe and its name. Changes are part of the name, so that experiments never overwrite each other."""
        base = self.named(self.recipe, model)
        assert base
        recipe = self.applied_to(base, model)
        changes = [f"{key}={value}".lower() for key, value in vars(recipe).items() if value != vars(base)[key]]
        return "+".join(filter(None, [self.recipe, ",".join(sorted(changes))])), recipe


def load_settings(warehouse: Path, for_this_run: Mapping[str, Any]) -> Settings:
    """The lasting settings of `warehouse`, under those that hold for one run."""
    file = warehouse / FILE
    lasting = _read(file).unwrap()
    _validated(lasting, f"in {file}")
    for model in MODELS:
        # What this run sets for every model outranks what the file sets for one.
        own = {key: value for key, value in lasting.get(model, {}).items() if key not in for_this_run}
        lasting[model] = own
    settings = _validated(_merged(lasting, for_this_run), "for this run")
    if settings.recipe not in (names := [*RECIPES, *settings.recipes]):
        raise UserError(
            f"There is no recipe {settings.recipe!r}. Choose from: {', '.join(names)}; or add it to {file}."
        )
    return settings


def remember(warehouse: Path, **values: str) -> None:
    """Make `values` last, keeping the rest of the file and its comments."""
    document = _read(file := warehouse / FILE)
    if any(document.get(key) != value for key, value in values.items()):
        document.update({"format": 1, **values})
        replace_text(file, document.as_string())


def parse_assignments(assignments: Iterable[str]) -> Layer:
    """`["complex.epochs=5"]` as `{"complex": {"epochs": 5}}`."""
    layer: Layer = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UserError(f"--set takes KEY=VALUE, such as complex.epochs=5, and got {assignment!r}.")
        value: Any = text.strip()
        for part in reversed(key.strip().split(".")):
            value = {part: value}
        layer = _merged(layer, value)
    if misplaced := layer.keys() & FILE_ONLY:
        raise UserError(f"{misplaced.pop()} can be set only in the warehouse's {FILE}.")
    return _validated(layer, "for this run").model_dump(exclude_unset=True)


def _merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> Layer:
    nested = [key for key in over if isinstance(over[key], Mapping) and isinstance(under.get(key), Mapping)]
    return {**under, **over, **{key: _merged(under[key], over[key]) for key in nested}}


def _read(file: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(file.read_text("utf-8-sig") if file.exists() else "")
    except (tomlkit.exceptions.TOMLKitError, UnicodeDecodeError) as error:
        raise UserError(f"{file} is not valid TOML in UTF-8: {error}") from error


def _validated(layer: Layer, where: str) -> Settings:
    try:
        return Settings.model_validate(layer)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            known = Settings if len(problem["loc"]) == 1 else RecipeChanges
            message = f"there is no {key!r}; there are: {', '.join(sorted(known.model_fields))}"
        else:
            message = f"{key} = {problem['input']!r}: {problem['msg']}"
        raise UserError(f"Bad setting {where}: {message}.") from error

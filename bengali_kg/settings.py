"""The one model of the settings, for `settings.toml`, the command line and the Launchpad."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, create_model, field_validator

from bengali_kg.embedding.recipe import KINDS, Recipe
from bengali_kg.errors import UserError
from bengali_kg.files import replace_text
from bengali_kg.recipes import MODELS, RECIPES

FILE = "settings.toml"
FILE_ONLY = ("format", "recipes")
Layer = dict[str, Any]  # some of the settings, nested as in the file

if TYPE_CHECKING:
    RecipeChanges = Grid = BaseModel
else:
    _STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)
    _FIELDS = {field.name: field for kind in KINDS for field in fields(kind)}
    RecipeChanges = create_model(
        "RecipeChanges",
        __config__=_STRICT,
        **{name: (field.type | None, Field(None, **field.metadata)) for name, field in _FIELDS.items()},
    )
    Grid = create_model(
        "Grid",
        __config__=_STRICT,
        **{
            name: (list[Annotated[field.type, Field(**field.metadata)]] | None, Field(None, min_length=1))
            for name, field in _FIELDS.items()
        },
    )


class Choice(NamedTuple):
    name: str  # changes are part of it, so that experiments never overwrite each other
    engine: str
    recipe: Recipe


class ModelChanges(RecipeChanges):
    """Changes to the recipe of every model, and under a model's name, to that model's alone."""

    distmult: RecipeChanges = Field(RecipeChanges(), description="Changes for DistMult alone.")
    complex: RecipeChanges = Field(RecipeChanges(), description="Changes for ComplEx alone.")
    hole: RecipeChanges = Field(RecipeChanges(), description="Changes for HolE alone.")

    def changes_for(self, model: str) -> Layer:
        shared = self.model_dump(include=set(RecipeChanges.model_fields), exclude_none=True)
        return shared | getattr(self, model).model_dump(exclude_none=True)

    def applied_to(self, recipe: Recipe, model: str) -> Recipe:
        """`recipe` with those of the changes that are settings of its kind."""
        return replace(recipe, **{key: value for key, value in self.changes_for(model).items() if key in vars(recipe)})


class NamedRecipe(ModelChanges):
    base: Literal["tuned", "paper"] = "tuned"


class Settings(ModelChanges):
    format: Literal[1] = Field(1, description="The version of this file's format.")
    source: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] = Field(
        "sample", description="sample, indowordnet, pyiwn, a folder, a .tar.gz or .zip, or a URL."
    )
    language: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)] = Field(
        "bengali", description="Any language that the source has."
    )
    engine: Literal["torch", "dglke"] = Field("torch", description="What trains the models. DGL-KE has no HolE.")
    device: Literal["auto", "cpu", "cuda"] = Field("auto", description="auto takes CUDA where there is a card.")
    workers: int | None = Field(None, ge=1, description="Tasks at a time. By default one a core.")
    scheduler: Annotated[str, StringConstraints(strip_whitespace=True)] = Field(
        "", description="The address of a Dask scheduler whose workers run the tasks. Empty for this machine."
    )
    test_size: int = Field(40_000, ge=1, description="Triples in each test set, up to a tenth of the graph.")
    split_seed: int = Field(0, description="Seed of the hash that picks the held-out triples.")
    predictions: int = Field(100, ge=1, le=100_000, description="Predicted triples for each model and relation.")
    recipe: str = Field("tuned", description="tuned, paper, or one of `recipes`.")
    recipes: dict[str, NamedRecipe] = Field({}, description="Recipes of your own, by name.")
    grid: Grid = Field(Grid(), description="The values that a search tries. By default, the paper's grid.")

    @field_validator("recipes")
    @classmethod
    def _names_are_free(cls, recipes: dict[str, NamedRecipe]) -> dict[str, NamedRecipe]:
        for name in recipes:
            require_free_name(name)
        return recipes

    @property
    def base(self) -> str:
        """The built-in recipe that the chosen one starts from."""
        return self.recipes[self.recipe].base if self.recipe in self.recipes else self.recipe

    def named(self, name: str, engine: str, model: str) -> Recipe | None:
        """The recipe that a name such as `wide+epochs=2` stands for, if it still stands for one."""
        start, _, changes = name.partition("+")
        own = self.recipes.get(start)
        if not (recipe := RECIPES.get(own.base if own else start, {}).get(engine, {}).get(model)):
            return None
        changed = ModelChanges(**parse_assignments(filter(None, changes.split(","))))
        return changed.applied_to(own.applied_to(recipe, model) if own else recipe, model)

    def recipe_for(self, model: str) -> Choice:
        return self.choice(model, self.applied_to(self._unchanged(model).recipe, model))

    def choice(self, model: str, recipe: Recipe) -> Choice:
        """`recipe`, named by how it differs from the chosen one."""
        name, engine, unchanged = self._unchanged(model)
        changes = sorted(f"{key}={value}".lower() for key, value in differences(unchanged, recipe).items())
        return Choice(f"{name}+{','.join(changes)}" if changes else name, engine, recipe)

    def _unchanged(self, model: str) -> Choice:
        engine = self.engine if model in RECIPES[self.base][self.engine] else "torch"
        recipe = self.named(self.recipe, engine, model)
        assert recipe
        return Choice(self.recipe, engine, recipe)


def differences(before: Recipe, after: Recipe) -> Layer:
    return {key: value for key, value in vars(after).items() if value != vars(before)[key]}


def require_free_name(name: str) -> None:
    if name in RECIPES or not re.fullmatch(r"[^+=,/]+", name):
        raise UserError(f"A recipe can't be called {name!r}: that is a built-in name, or has one of + = , /")


def load_settings(warehouse: Path, for_this_run: Mapping[str, Any]) -> Settings:
    """The lasting settings of `warehouse`, under those that hold for one run."""
    file = warehouse / FILE
    lasting = read_file(file).unwrap()
    _validated(lasting, f"in {file}")
    for model in MODELS:
        # What this run sets for every model outranks what the file sets for one.
        own = {key: value for key, value in lasting.get(model, {}).items() if key not in for_this_run}
        lasting[model] = own
    if for_this_run.get("grid"):
        lasting.pop("grid", None)
    settings = _validated(_merged(lasting, for_this_run), "for this run")
    if settings.recipe not in (names := [*RECIPES, *settings.recipes]):
        raise UserError(
            f"There is no recipe {settings.recipe!r}. Choose from: {', '.join(names)}; or add it to {file}."
        )
    if settings.engine not in RECIPES[settings.base]:
        raise UserError(
            f"DGL-KE lacks the losses and the optimiser of the recipe {settings.recipe}. Use --engine torch."
        )
    _require_effect(settings, _validated(dict(for_this_run), "for this run"))
    return settings


def remember(warehouse: Path, **values: str) -> None:
    """Make `values` last, keeping the rest of the file and its comments."""
    document = read_file(file := warehouse / FILE)
    if any(document.get(key) != value for key, value in values.items()):
        write_file(file, document, **values)


def read_file(file: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(file.read_text("utf-8-sig") if file.exists() else "")
    except (tomlkit.exceptions.TOMLKitError, UnicodeDecodeError) as error:
        raise UserError(f"{file} is not valid TOML in UTF-8: {error}") from error


def write_file(file: Path, document: tomlkit.TOMLDocument, **values: str) -> None:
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
        if key.strip().startswith("grid."):
            value = [item.strip() for item in text.split(",")]
        for part in reversed(key.strip().split(".")):
            value = {part: value}
        layer = _merged(layer, value)
    if misplaced := layer.keys() & FILE_ONLY:
        raise UserError(f"{misplaced.pop()} can be set only in the warehouse's {FILE}.")
    return _validated(layer, "for this run").model_dump(exclude_unset=True)


def _merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> Layer:
    nested = [key for key in over if isinstance(over[key], Mapping) and isinstance(under.get(key), Mapping)]
    return {**under, **over, **{key: _merged(under[key], over[key]) for key in nested}}


def _require_effect(settings: Settings, for_this_run: ModelChanges) -> None:
    """Refuse a change, of this run or of its named recipe, that no model would feel."""
    known = {model: vars(settings.recipe_for(model).recipe) for model in MODELS}
    for changes in (for_this_run, settings.recipes.get(settings.recipe, ModelChanges())):
        asked = [(key, model) for model in MODELS for key in changes.changes_for(model)]
        felt = {key for key, model in asked if key in known[model]}
        for key, model in (change for change in asked if change[0] not in felt):
            raise UserError(
                f"{key} is no setting of {model} in {settings.recipe} on {settings.recipe_for(model).engine}. "
                f"It has: {', '.join(known[model])}."
            )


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

"""The one model of the settings, for `settings.toml`, the command line and the Launchpad."""

import re
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, create_model, field_validator

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.recipe import KINDS, Recipe
from bengali_kg.embedding.recipes import RECIPES, built_in

FILE_ONLY = ("format", "recipes", "schedule")
LEXICONS = ("dictionary", "thesaurus", "word_list")
Layer = dict[str, Any]  # some of the settings, nested as in the file

if TYPE_CHECKING:
    RecipeChanges = BaseModel
    Grid = BaseModel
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
    base: Literal["tuned", "thorough", "paper"] = "tuned"
    engine: Literal["torch", "dglke"] | None = None  # the only one that its values suit


class Settings(ModelChanges):
    format: Literal[1] = Field(1, description="The version of this file's format.")
    source: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] = Field(
        "sample", description="sample, indowordnet, pyiwn, a folder, a .tar.gz or .zip, a WN-LMF file, or a URL."
    )
    language: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)] = Field(
        "bengali", description="Any language that the source has."
    )
    lexicon: str = Field("", description="The id of the lexicon to read, where a WN-LMF file has several.")
    parallel: list[str] | None = Field(
        None, description="Languages with the same synset ids, each as LANGUAGE or LANGUAGE=SOURCE. By default Hindi."
    )
    dictionary: list[str] | None = Field(None, description="Files with a word and a meaning in each row.")
    thesaurus: list[str] | None = Field(None, description="Files with a group of synonyms in each row.")
    word_list: list[str] | None = Field(None, description="Files with a word in each row, perhaps with its count.")
    encoder: Annotated[str, StringConstraints(strip_whitespace=True)] = Field(
        "", description="A sentence-transformers name or folder, as more evidence for links. Empty for none."
    )
    remember_source: bool = Field(
        False,
        description="Keep this source, languages, lexicons and encoder for later runs, if this one succeeds.",
    )
    accept_release: bool = Field(False, description="Take a release that is mostly unreadable or has lost much.")
    keep_release: bool = Field(False, description="Build on the release that the warehouse has, and look for no other.")
    schedule: Annotated[str, StringConstraints(strip_whitespace=True)] = Field(
        "0 3 * * *", description="When the UI's daemon looks for an update: a cron expression in UTC. Empty for never."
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
    recipe: str = Field("tuned", description="tuned, thorough, paper, or one of `recipes`.")
    recipes: dict[str, NamedRecipe] = Field({}, description="Recipes of your own, by name.")
    grid: Grid = Field(Grid(), description="The values that a search tries. By default, the paper's grid.")
    _triples: int = 0  # in the graph, once that is known
    _is_leak_free: bool = False

    @field_validator("parallel", *LEXICONS, mode="before")
    @classmethod
    def _as_list(cls, given: object) -> object:
        """One may stand alone, and an empty one is none."""
        items = [given] if isinstance(given, str) else given
        return [item for item in items if item != ""] if isinstance(items, list) else items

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

    def for_graph(self, triples: int, is_leak_free: bool = False) -> Settings:
        """The same, with the built-in recipes suited to so many triples, and to the protocol."""
        suited = self.model_copy()
        suited._triples, suited._is_leak_free = triples, is_leak_free
        return suited

    def built_in(self, name: str, engine: str, model: str) -> Recipe | None:
        return built_in(name, engine, model, self._triples, self._is_leak_free)

    def named(self, name: str, engine: str, model: str) -> Recipe | None:
        """The recipe that a name such as `wide+epochs=2` stands for, if it still stands for one."""
        start, _, changes = name.partition("+")
        own = self.recipes.get(start)
        if not (recipe := self.built_in(own.base if own else start, engine, model)):
            return None
        changed = ModelChanges.model_validate(dict(change.split("=") for change in changes.split(",") if change))
        return changed.applied_to(own.applied_to(recipe, model) if own else recipe, model)

    def recipe_for(self, model: str) -> Choice:
        """Named by all that the settings change under either protocol, so that it has one name under both."""
        name, engine, own = self._unchanged(model)
        changes: Layer = {}
        for is_leak_free in (False, True):
            unchanged = self.for_graph(self._triples, is_leak_free)._unchanged(model).recipe
            changes |= differences(unchanged, self.applied_to(unchanged, model))
        return Choice(_changed_name(name, changes), engine, self.applied_to(own, model))

    def choice(self, model: str, recipe: Recipe) -> Choice:
        """`recipe`, named by how it differs from the chosen one."""
        name, engine, unchanged = self._unchanged(model)
        return Choice(_changed_name(name, differences(unchanged, recipe)), engine, recipe)

    def _unchanged(self, model: str) -> Choice:
        engine = self.engine if model in RECIPES[self.base][self.engine] else "torch"
        recipe = self.named(self.recipe, engine, model)
        assert recipe
        return Choice(self.recipe, engine, recipe)


def _changed_name(name: str, changes: Layer) -> str:
    written = sorted(f"{key}={value}".lower() for key, value in changes.items())
    return f"{name}+{','.join(written)}" if written else name


def differences(before: Recipe, after: Recipe) -> Layer:
    return {key: value for key, value in vars(after).items() if value != vars(before)[key]}


def require_free_name(name: str) -> None:
    """A recipe of the user's may be called `thorough`, and then comes before ours."""
    if name in ("tuned", "paper") or not re.fullmatch(r"[^+=,/]+", name):
        raise UserError(f"A recipe can't be called {name!r}: that is a built-in name, or has one of + = , /")

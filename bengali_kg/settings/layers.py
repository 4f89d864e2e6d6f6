"""Reading the settings from a warehouse's file and from one run's changes, and writing the file."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import replace_text
from bengali_kg.embedding.recipes import MODELS, RECIPES
from bengali_kg.settings.model import FILE_ONLY, LEXICONS, Layer, ModelChanges, RecipeChanges, Settings

FILE = "settings.toml"
OWNER_ONLY = 0o600  # the source may be a URL with a password


def load_settings(warehouse: Path, for_this_run: Mapping[str, Any]) -> Settings:
    """The lasting settings of `warehouse`, under those that hold for one run."""
    file = warehouse / FILE
    lasting = read_file(file).unwrap()
    if _validated(lasting, f"in {file}").accept_release:
        raise UserError(f"accept_release in {file} would let every bad release in. Use --accept-release for one run.")
    for model in MODELS:
        # What this run sets for every model outranks what the file sets for one.
        lasting[model] = {key: value for key, value in lasting.get(model, {}).items() if key not in for_this_run}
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
    if (own := settings.recipes.get(settings.recipe)) and own.engine not in (None, settings.engine):
        raise UserError(
            f"The recipe {settings.recipe} is for {own.engine}. Use --engine {own.engine}, or --recipe tuned."
        )
    _require_effect(settings, _validated(dict(for_this_run), "for this run"))
    return settings


def remember(warehouse: Path, **values: str | list[str]) -> None:
    """Make `values` last, keeping the rest of the file and its comments."""
    document = read_file(file := warehouse / FILE)
    if any(document.get(key) != value for key, value in values.items()):
        write_file(file, document, **values)
    elif file.stat().st_mode & 0o777 & ~OWNER_ONLY:
        with suppress(PermissionError):  # it is a colleague's, who shares it on purpose
            file.chmod(OWNER_ONLY)


def read_file(file: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(file.read_text("utf-8-sig") if file.exists() else "")
    except (tomlkit.exceptions.TOMLKitError, UnicodeDecodeError) as error:
        raise UserError(f"{file} is not valid TOML in UTF-8: {error}") from error


def write_file(file: Path, document: tomlkit.TOMLDocument, **values: str | list[str]) -> None:
    document.update({"format": 1, **values})
    replace_text(file, document.as_string(), OWNER_ONLY)


def parse_assignments(assignments: Iterable[str]) -> Layer:
    """`["complex.epochs=5"]` as `{"complex": {"epochs": 5}}`. A setting that takes several values is repeated."""
    layer: Layer = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UserError(
                f"Expected KEY=VALUE, as in --set complex.epochs=5 or --grid dim=8,16, and got {assignment!r}."
            )
        value: Any = text.strip()
        if key.strip().startswith("grid."):
            value = [item.strip() for item in text.split(",")]
        if key.strip() in ("parallel", *LEXICONS):
            value = [*layer.get(key.strip(), []), value]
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
    for changes in (for_this_run, settings.recipes.get(settings.recipe, for_this_run)):
        asked = [(key, model) for model in MODELS for key in changes.changes_for(model)]
        felt = {key for key, model in asked if key in known[model]}
        if unfelt := [(key, model) for key, model in asked if key not in felt]:
            key, model = unfelt[0]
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

"""The settings as Dagster's config, and messages in its terms."""

import re
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, get_args, get_origin

import dagster as dg
from pydantic import BaseModel

from bengali_kg.settings.model import FILE_ONLY, Settings

_OPTION = re.compile(r"--([a-z-]+)(?: (cpu|cuda|torch|dglke|tuned|''))?")


def config_schema() -> dict[str, dg.Field]:
    fields = _config_fields(Settings)
    return fields | {"source": dg.Field(dg.StringSource, is_required=False, description=fields["source"].description)}


def in_launchpad_terms(message: str) -> str:
    """With `device: cpu` in the place of `--device cpu`."""

    def as_setting(option: re.Match[str]) -> str:
        if not (field := Settings.model_fields.get(name := option[1].replace("-", "_"))):
            return option[0]
        value = option[2] or ("true" if field.annotation is bool else "")
        return f"{name}: {value}" if value else f"the setting {name}"

    return _OPTION.sub(as_setting, message)


def _config_fields(model: type[BaseModel]) -> dict[str, dg.Field]:
    """None of them has a default, which would hide the warehouse's own setting."""
    return {
        name: dg.Field(_config_type(name, field.annotation), is_required=False, description=field.description)
        for name, field in model.model_fields.items()
        if name not in FILE_ONLY
    }


def _config_type(name: str, annotation: Any) -> Any:
    if get_origin(annotation) is UnionType:
        [annotation] = set(get_args(annotation)) - {NoneType}
    if get_origin(annotation) is list:
        return [_config_type(name, get_args(annotation)[0])]
    if get_origin(annotation) is Annotated:
        annotation = get_args(annotation)[0]
    if get_origin(annotation) is Literal:
        return dg.Enum(name.title(), [dg.EnumValue(choice) for choice in get_args(annotation)])
    return _config_fields(annotation) if issubclass(annotation, BaseModel) else annotation

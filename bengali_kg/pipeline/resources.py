"""The one resource that assets use, with the settings as its Launchpad config."""

from collections.abc import Iterator
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import dagster as dg
from pydantic import BaseModel

from bengali_kg.build.context import Build, Reporter
from bengali_kg.pipeline.instance import alive
from bengali_kg.pipeline.secrets import forget_secrets
from bengali_kg.settings.model import FILE_ONLY, Settings
from bengali_kg.text import visible
from bengali_kg.warehouse.api import Warehouse
from bengali_kg.warehouse.snapshots import set_damaged_aside
from bengali_kg.warehouse.upkeep import discard_damaged, sweep, turn


class LogReporter:
    """Progress as lines in the run's event log."""

    def __init__(self, log: dg.DagsterLogManager) -> None:
        self.log = log

    def progress(self, task: str, done: float) -> None:
        if done == 1:
            self.log.info("Done: %s", task)

    def warn(self, message: str) -> None:
        self.log.warning(visible(message))


def build_resource(warehouse: Warehouse, reporter: Reporter | None = None, **unrecorded: str) -> dg.ResourceDefinition:
    """`unrecorded` settings hold for the run too, but stay out of its config, which Dagster stores in clear."""
    fields = _config_fields(Settings)
    fields["source"] = dg.Field(dg.StringSource, is_required=False, description=fields["source"].description)

    @dg.resource(config_schema=fields)
    def settings(context: dg.InitResourceContext) -> Iterator[Build]:
        """Settings for this run alone. What is left out comes from the warehouse's settings.toml."""
        assert context.log
        assert context.instance
        assert context.run
        forget_secrets(Path(context.instance.root_directory))
        told = reporter or LogReporter(context.log)
        with alive(context.instance, context.run.run_id), turn(warehouse.path, told.warn):
            build = Build(warehouse.path, context.resource_config | unrecorded, told)
            discard_damaged(build.store, told.warn)
            set_damaged_aside(build.store, told.warn)
            try:
                yield build
            finally:
                sweep(build.store)

    return settings


def _config_fields(model: type[BaseModel]) -> dict[str, dg.Field]:
    """None of them has a default, which would hide the warehouse's own setting."""
    return {
        name: dg.Field(_config_type(name, field.annotation), is_required=False, description=field.description)
        for name, field in model.model_fields.items()
        if name not in FILE_ONLY
    }


def _config_type(name: str, annotation: Any) -> Any:
    if get_origin(annotation) in (Union, UnionType):
        [annotation] = set(get_args(annotation)) - {NoneType}
    if get_origin(annotation) is list:
        return [_config_type(name, get_args(annotation)[0])]
    if get_origin(annotation) is Annotated:
        annotation = get_args(annotation)[0]
    if get_origin(annotation) is Literal:
        return dg.Enum(name.title(), [dg.EnumValue(choice) for choice in get_args(annotation)])
    return _config_fields(annotation) if issubclass(annotation, BaseModel) else annotation

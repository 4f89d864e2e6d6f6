"""Making a build step into Dagster assets."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import dagster as dg

from bengali_kg.build.context import Build
from bengali_kg.errors import UserError, explain
from bengali_kg.pipeline.metadata import asset_metadata, column_schema
from bengali_kg.report.server import REPORT_URL
from bengali_kg.warehouse.artifacts import Artifact, digest_of
from bengali_kg.warehouse.catalogue import refresh_catalogue
from bengali_kg.warehouse.checks import Check, CheckFailed, checks_of
from bengali_kg.warehouse.tables import TABLES


def table_spec(name: str, group: str, deps: Sequence[str] = ()) -> dg.AssetSpec:
    table = TABLES[name]
    metadata = {"dagster/column_schema": column_schema(table), "dagster/table_name": name}
    kinds = {"parquet", "duckdb"}
    return dg.AssetSpec(
        name, deps=deps, description=table.description, group_name=group, metadata=metadata, kinds=kinds
    )


def model_spec(name: str, description: str, deps: Sequence[str] = ("folds", "training_edges")) -> dg.AssetSpec:
    return dg.AssetSpec(
        name, deps=deps, description=description, group_name="models", kinds={"pytorch"}, skippable=True
    )


def report_spec(description: str, deps: Sequence[str]) -> dg.AssetSpec:
    # A browser won't follow a link from a page to a file, so `bengali-kg ui` serves the report.
    link = {"open": dg.MetadataValue.url(url)} if (url := os.environ.get(REPORT_URL)) else {}
    return dg.AssetSpec("report", deps=deps, description=description, group_name="report", metadata=link)


def step(
    function: Callable[..., list[Artifact]], *specs: dg.AssetSpec, can_subset: bool = False
) -> dg.AssetsDefinition:
    """The assets that `function(build)` makes. With `can_subset`, it is also given the names of the selected ones."""
    names = [spec.key.to_user_string() for spec in specs]
    checks = checks_of(*names)

    @dg.multi_asset(
        name=function.__name__,
        specs=specs,
        check_specs=[
            dg.AssetCheckSpec(c.name, asset=c.table, description=c.description, blocking=c.blocking) for c in checks
        ],
        can_subset=can_subset,
        required_resource_keys={"settings"},
    )
    def assets(context: dg.AssetExecutionContext) -> Iterator[Any]:
        build: Build = context.resources.settings
        selected = [name for name in names if dg.AssetKey(name) in context.selected_asset_keys]
        build.reporter.progress(function.__name__, 0)
        try:
            with at_work(build):
                artifacts = function(build, selected) if can_subset else function(build)
        except dg.Failure as failure:
            if isinstance(failure.__cause__, CheckFailed):
                yield _check_result(failure.__cause__.check, problem=failure.description)
            raise
        # An asset that emitted nothing would skip all below it, so a cached one is materialised too.
        for name in selected:
            own = [
                found for found in artifacts if name == (found.labels["model"] if found.name == "model" else found.name)
            ]
            yield dg.MaterializeResult(
                asset_key=name,
                data_version=dg.DataVersion(digest_of([artifact.digest for artifact in own])),
                metadata=asset_metadata(build, own),
                # An artifact exists only if it passed, and its key covers the checks.
                check_results=[_check_result(check, build.failed_checks.get(check)) for check in checks_of(name)],
            )
        build.reporter.progress(function.__name__, 1)

    return assets


@contextmanager
def at_work(build: Build) -> Iterator[None]:
    """A mistake or a full disk fails the run with a message, and outside clients see whatever was published."""
    try:
        try:
            yield
        finally:
            refresh_catalogue(build.store, build.reporter.warn)
    except (UserError, OSError) as error:
        raise dg.Failure(explain(error), allow_retries=False) from error


def _check_result(check: Check, problem: str | None = None) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(asset_key=check.table, check_name=check.name, passed=not problem, description=problem)

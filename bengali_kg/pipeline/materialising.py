"""Running a step for Dagster."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from bengali_kg.pipeline.computing import make
from bengali_kg.pipeline.declaring import Step
from bengali_kg.pipeline.metadata import asset_metadata
from bengali_kg.pipeline.resources import DagsterRun
from bengali_kg.pipeline.restoring import HELD
from bengali_kg.pipeline.specs import ASSET_STEPS, asset_specs, check_specs, data_version
from bengali_kg.warehouse.checks import Check, CheckFailed, checks_of


def assets_of(step: Step) -> dg.AssetsDefinition:
    specs = list(asset_specs(step))
    can_subset = all(spec.skippable for spec in specs)

    @dg.multi_asset(
        name=step.name,
        specs=specs,
        check_specs=check_specs(step),
        can_subset=can_subset,
        required_resource_keys={"settings"},
    )
    def assets(context: dg.AssetExecutionContext) -> Iterator[Any]:
        launched: DagsterRun = context.resources.settings
        selected = [spec.key.to_user_string() for spec in specs if spec.key in context.selected_asset_keys]
        try:
            with launched.at(step) as run:
                run.models = selected if can_subset else run.models
                made = make(run, step)
                results: list[dg.MaterializeResult[None]] = [
                    dg.MaterializeResult(
                        asset_key=name,
                        data_version=data_version(run.staging.current(), name),
                        metadata=asset_metadata(run, name, made, is_scored_next="evaluation_summary" in run.steps),
                        # An artifact exists only if it passed the checks that block, and its key covers them.
                        check_results=[_check_result(check, run.failed_checks.get(check)) for check in checks_of(name)],
                        tags={HELD: ""} if run.staging.is_holding else None,
                    )
                    for name in selected
                ]
        except dg.Failure as failure:
            if isinstance(failure.__context__, CheckFailed):
                yield _check_result(failure.__context__.check, failure.description)
            raise
        yield from results  # also from the cache: an asset that emitted nothing would skip all below it

    return assets


def _check_result(check: Check, problem: str | None) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        asset_key=check.table,
        check_name=check.name,
        passed=not problem,
        description=problem,
        severity=dg.AssetCheckSeverity.ERROR,
    )


ASSETS = list(map(assets_of, ASSET_STEPS))

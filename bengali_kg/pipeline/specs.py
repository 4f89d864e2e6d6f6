"""The declared steps as Dagster sees them: assets, with their dependencies, code versions and checks."""

import os
from collections.abc import Iterator

import dagster as dg

from bengali_kg.pipeline.assets import STEPS
from bengali_kg.pipeline.declaring import Files, Output, Step, inputs_of, output_named
from bengali_kg.report.server import REPORT_URL
from bengali_kg.warehouse.artifacts import Current, joint_digest
from bengali_kg.warehouse.checks import checks_of
from bengali_kg.warehouse.schema import Table

ASSET_STEPS = [step for name, step in STEPS.items() if name == step.name != "trials"]


def asset_names(output: Output) -> list[str]:
    return list(output.models) if isinstance(output, Files) and output.models else [output.name]


def data_version(current: Current, asset: str) -> dg.DataVersion:
    artifacts = current.all(asset) if asset in STEPS else current.all("model", model=asset)
    return dg.DataVersion(joint_digest(artifacts))


def asset_specs(step: Step) -> Iterator[dg.AssetSpec]:
    inputs = [name for read in inputs_of(step) for name in asset_names(output_named(read))]
    for output in step.outputs:
        descriptions = output.models if isinstance(output, Files) else {}
        for name in asset_names(output):
            yield dg.AssetSpec(
                name,
                deps=[other for other in inputs if other != name],
                description=descriptions.get(name, output.description),
                group_name=step.group,
                code_version=step.code,
                metadata=_metadata(output),
                skippable=bool(descriptions),
            )


def check_specs(step: Step) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(check.name, asset=check.table, description=check.description, blocking=check.blocking)
        for check in checks_of(*(output.name for output in step.outputs))
    ]


def _metadata(output: Output) -> dict[str, object]:
    if isinstance(output, Table):
        columns = [dg.TableColumn(column.name, column.kind, column.description) for column in output.columns]
        # The UI puts a schema of that name above all else, where this one would push the results out of sight.
        key = "columns" if output.name == "evaluation_summary" else "dagster/column_schema"
        return {key: dg.TableSchema(columns), "dagster/table_name": output.name}
    # A browser won't follow a link from a page to a file, so `bengali-kg ui` serves the report.
    if output.name == "report" and (url := os.environ.get(REPORT_URL)):
        return {"open": dg.MetadataValue.url(url)}
    return {}

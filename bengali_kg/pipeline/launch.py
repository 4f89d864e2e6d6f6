"""Starting Dagster from the command line: a run in this process, or the UI."""

import os
import signal
import socket
from collections.abc import Mapping, Sequence
from typing import Any

import dagster as dg

from bengali_kg.base.errors import UserError
from bengali_kg.pipeline.definitions import JOB, definitions
from bengali_kg.pipeline.instance import living_runs, open_instance
from bengali_kg.pipeline.materialising import ASSETS
from bengali_kg.pipeline.run import Reporter
from bengali_kg.pipeline.schedule import schedules
from bengali_kg.pipeline.search import search, trials
from bengali_kg.report import REPORT
from bengali_kg.report.server import REPORT_URL, serve_report
from bengali_kg.report.summary import Section
from bengali_kg.settings.places import without_secrets
from bengali_kg.warehouse.api import ENVIRONMENT_VARIABLE, Warehouse
from bengali_kg.warehouse.catalogue import follow_move
from bengali_kg.warehouse.store import Store

LOOPBACK = "127.0.0.1"


def materialise(warehouse: Warehouse, select: Sequence[str], config: Mapping[str, Any], reporter: Reporter) -> None:
    """Build the selected assets and what they need, or else all of them, as a run in the warehouse's history."""
    _execute(warehouse, JOB.name, config, reporter, selection=_with_inputs(select) if select else None)


def run_search(
    warehouse: Warehouse, options: Mapping[str, Any], config: Mapping[str, Any], reporter: Reporter
) -> list[Section]:
    """Bring the validation triples up to date, and run the search job with `options`."""
    materialise(warehouse, ["validation"], config, reporter)
    result = _execute(warehouse, search.name, config, reporter, ops={trials.name: {"config": options}})
    return result.output_for_node(trials.name)


def serve(warehouse: Warehouse, port: int) -> None:
    """Run Dagster's web server and daemon until they are stopped."""
    from dagster_dg_cli.cli import cli as dagster_command

    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        raise UserError(
            f"Can't serve on port {port}: {os.strerror(error.errno or 0)}. Choose another --port."
        ) from error
    planned = schedules(warehouse, JOB.name)
    with open_instance(warehouse.path) as instance:
        home = instance.root_directory
    follow_move(Store(warehouse.path), print)
    report = serve_report(warehouse.path / REPORT, LOOPBACK)
    os.environ.update({"DAGSTER_HOME": home, ENVIRONMENT_VARIABLE: str(warehouse.path), REPORT_URL: report})
    print(f"Starting the UI for {warehouse.path} at http://{LOOPBACK}:{port}/assets. Stop it with Ctrl-C.")
    print("To build everything, open Lineage there and click Materialize all.")
    for schedule in planned:
        print(f"While it runs, it looks for an update on the schedule {schedule.cron_schedule} (UTC).")
    print(f"The report is at {report}", flush=True)
    # Dagster would let a .env file in the working folder redirect DAGSTER_HOME.
    os.chdir(home)
    options = ["-m", "bengali_kg.pipeline.definitions", "-h", LOOPBACK, "-p", str(port), "--log-level", "warning"]
    # A shell starts background jobs with SIGINT ignored, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        dagster_command(["dev", *options], prog_name="dg")
    finally:
        with open_instance(warehouse.path) as instance:
            if living_runs(instance, warehouse.path):
                print("The UI has stopped. A run is still at work, and will go on to its end.")


def _execute(
    warehouse: Warehouse,
    job: str,
    config: Mapping[str, Any],
    reporter: Reporter,
    selection: list[dg.AssetKey] | None = None,
    **run_config: Any,
) -> dg.ExecuteInProcessResult:
    config = {"remember_source": True, **config}
    shown = without_secrets(config)
    secret = {key: config[key] for key in shown}
    run_config["resources"] = {"settings": {"config": {key: config[key] for key in config.keys() - secret}}}
    tags = {"started_from": "command line"} | shown
    run_config["loggers"] = {"console": {"config": {"log_level": "CRITICAL"}}}
    with open_instance(warehouse.path) as instance:
        try:
            return (
                definitions(warehouse, reporter, **secret)
                .resolve_job_def(job)
                .execute_in_process(run_config, instance, asset_selection=selection, tags=tags)
            )
        except dg.Failure as failure:
            raise UserError(failure.description) from failure
        except dg.DagsterResourceFunctionError as error:  # such as a warehouse that can't be written
            raise error.user_exception from None
        except dg.DagsterExecutionInterruptedError as interruption:
            raise KeyboardInterrupt from interruption


def _with_inputs(names: Sequence[str]) -> list[dg.AssetKey]:
    known = [spec.key.to_user_string() for assets in ASSETS for spec in assets.specs]
    if unknown := [name for name in names if name not in known]:
        raise UserError(f"There is no asset {unknown[0]!r}. Choose from: {', '.join(known)}.")
    return list(dg.AssetSelection.assets(*names).upstream().required_multi_asset_neighbors().resolve(ASSETS))

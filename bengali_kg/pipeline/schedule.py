"""Looking for an update every day. The job does the looking: a tick has too little time for a download."""

import dagster as dg

from bengali_kg.base.errors import UserError
from bengali_kg.pipeline.instance import living_runs
from bengali_kg.settings.layers import FILE, load_settings
from bengali_kg.warehouse.api import Warehouse

NAME = "update"


def schedules(warehouse: Warehouse, job: str) -> list[dg.ScheduleDefinition]:
    if not (cron := load_settings(warehouse.path, {}).schedule):
        return []

    def tick(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        if any(run.tags.get("dagster/schedule_name") == NAME for run in living_runs(context.instance, warehouse.path)):
            return dg.SkipReason("The last scheduled run is still at work.")
        return dg.RunRequest()

    try:
        update = dg.ScheduleDefinition(
            NAME,
            job_name=job,
            cron_schedule=cron,
            execution_timezone="UTC",
            execution_fn=tick,
            default_status=dg.DefaultScheduleStatus.RUNNING,
            description="Look for a new release, and rebuild what it touches. A run that failed is tried again.",
        )
    except dg.DagsterInvalidDefinitionError as error:
        raise UserError(
            f"The schedule {cron!r} in {warehouse.path / FILE} is no cron expression. Give five fields, such as "
            '"0 3 * * *", or "" for no schedule.'
        ) from error
    return [update]

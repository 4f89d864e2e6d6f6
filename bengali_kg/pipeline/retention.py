"""Keeping Dagster's history of runs from growing for ever."""

from pathlib import Path

import dagster as dg

KEPT_RUNS = 30
_ENDED = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]


def forget_old_runs(instance: dg.DagsterInstance, kept: int = KEPT_RUNS) -> int:
    """Delete the runs before the last `kept`, but none that the UI shows an asset's state from. Return the bytes."""
    if not (old := instance.get_run_ids(dg.RunsFilter(statuses=_ENDED))[kept:]):
        return 0
    latest = instance.get_latest_materialization_events(instance.get_asset_keys()).values()
    freed = 0
    for run_id in set(old) - {event.run_id for event in latest if event}:
        instance.delete_run(run_id)
        # Dagster empties a run's own database, and leaves the file at its size.
        for file in Path(instance.root_directory, "history/runs").glob(f"{run_id}.db*"):
            freed += file.stat().st_size
            file.unlink()
    return freed

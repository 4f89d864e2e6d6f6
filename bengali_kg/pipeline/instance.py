"""A warehouse's Dagster instance, which keeps the history of its runs."""

import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from filelock import FileLock, Timeout
from sqlalchemy.exc import DatabaseError

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import replace_text
from bengali_kg.pipeline.events import PooledEventLog
from bengali_kg.pipeline.restoring import restore_assets
from bengali_kg.warehouse.store import Store

PACKAGED = Path(__file__).with_name("dagster.yaml")
CHECKOUT = Path(__file__).resolve().parents[2]
GRACE = 600  # seconds that a run may take to show that it is alive


def dagster_home(warehouse: Path) -> Path:
    """The instance's folder. A checkout's default warehouse uses the one that `dg dev` finds there."""
    home = (CHECKOUT if warehouse == CHECKOUT / "warehouse" else warehouse) / "dagster_home"
    # Dagster reads this path as a pattern and as a URL, and would then miss its settings and its databases.
    if awkward := set(home.as_posix()) & set("[*?%\\"):
        raise UserError(
            f"Dagster can't work under {home.parent}, which has {min(awkward)} in it. Use another --warehouse."
        )
    if not (home / PACKAGED.name).exists():
        replace_text(home / PACKAGED.name, PACKAGED.read_text("utf-8"))
    return home


@contextmanager
def open_instance(warehouse: Path) -> Iterator[dg.DagsterInstance]:
    home = dagster_home(warehouse)
    try:
        with FileLock(home / ".lock"):  # two first runs would both create its databases
            instance = dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(home), overrides=_quicker_log(home)))
            living_runs(instance, warehouse)
        with instance:
            yield instance
    except (DatabaseError, sqlite3.DatabaseError) as error:
        raise UserError(
            f"Dagster can't keep its list of runs in {home}: {getattr(error, 'orig', error)}. If the disk is full, "
            "free some space, as `bengali-kg prune` does. If not, move that folder away. Finished work is kept."
        ) from error


def _quicker_log(home: Path) -> dict[str, object]:
    """Unless the instance's settings name a storage of their own."""
    if re.search(r"^(event_log_)?storage:", (home / PACKAGED.name).read_text("utf-8"), re.MULTILINE):
        return {}
    log = {"module": PooledEventLog.__module__, "class": PooledEventLog.__name__}
    return {"event_log_storage": log | {"config": {"base_dir": str(home / "history/runs")}}}


@contextmanager
def alive(instance: dg.DagsterInstance, run_id: str) -> Iterator[None]:
    """Hold a lock that shows the run to be alive. The system frees it however the process ends."""
    with FileLock(lock := _lock_of(instance, run_id)):
        yield
    lock.unlink(missing_ok=True)


def living_runs(instance: dg.DagsterInstance, warehouse: Path) -> list[dg.DagsterRun]:
    """The others that seem at work are marked as failed: a killed run would keep its place in the queue for good."""
    living, status = [], dg.DagsterRunStatus
    for record in instance.get_run_records(dg.RunsFilter(statuses=[status.STARTING, status.STARTED, status.CANCELING])):
        lock = _lock_of(instance, record.dagster_run.run_id)
        if _is_held(lock) if lock.exists() else time.time() - record.update_timestamp.timestamp() < GRACE:
            living.append(record.dagster_run)
        else:
            instance.report_run_failed(record.dagster_run, "The run's process ended before the run did.")
            restore_assets(instance, record.dagster_run.run_id, Store(warehouse))
            lock.unlink(missing_ok=True)
    return living


def _is_held(lock: Path) -> bool:
    try:
        with FileLock(lock, blocking=False):
            return False
    except Timeout:
        return True


def _lock_of(instance: dg.DagsterInstance, run_id: str) -> Path:
    return Path(instance.root_directory, "alive", run_id)

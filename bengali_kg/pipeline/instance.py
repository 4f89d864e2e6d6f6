"""A warehouse's Dagster instance, which keeps the history of its runs."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import dagster as dg
from filelock import FileLock, Timeout

from bengali_kg.errors import UserError
from bengali_kg.files import replace_text

PACKAGED = Path(__file__).with_name("dagster.yaml")
CHECKOUT = Path(__file__).resolve().parents[2]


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
    with FileLock(home / ".lock"):  # two first runs would both create its databases
        instance = dg.DagsterInstance.from_config(str(home))
        fail_dead_runs(instance)
    with instance:
        yield instance


@contextmanager
def alive(instance: dg.DagsterInstance, run_id: str) -> Iterator[None]:
    """Hold a lock that shows the run to be alive. The system frees it however the process ends."""
    with FileLock(pulse := _pulse(instance, run_id)):
        yield
    pulse.unlink(missing_ok=True)


def fail_dead_runs(instance: dg.DagsterInstance) -> None:
    """A killed run stays STARTED, and would keep its place in Dagster's queue for good."""
    for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING])):
        if (pulse := _pulse(instance, run.run_id)).exists():
            with suppress(Timeout), FileLock(pulse, blocking=False):
                instance.report_run_failed(run, "The run's process ended before the run did.")


def _pulse(instance: dg.DagsterInstance, run_id: str) -> Path:
    return Path(instance.root_directory, "alive", run_id)

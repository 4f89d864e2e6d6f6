"""One run's view of a warehouse: what every step uses to find, compute and publish artifacts."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Protocol

import pyarrow as pa

from bengali_kg.build.workers import Task, Workers, workers_at
from bengali_kg.settings.layers import load_settings
from bengali_kg.warehouse.artifacts import Artifact, Plan
from bengali_kg.warehouse.checks import Check, checks_of, enforce
from bengali_kg.warehouse.code import code_version
from bengali_kg.warehouse.parquet import add_table, read_table
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.tables import TABLES

_USUAL = ("tuned", "torch", "none")  # labels that a task's title leaves out


class Reporter(Protocol):
    """Where a run tells its user what is happening."""

    def progress(self, task: str, done: float) -> None:
        """`done` runs from 0 to 1. Called often, and from any thread."""

    def warn(self, message: str) -> None: ...


class Build:
    def __init__(self, root: Path, for_this_run: Mapping[str, Any], reporter: Reporter) -> None:
        self.store, self.reporter = Store(root), reporter
        self.settings = load_settings(root, for_this_run)
        self.computed: set[str] = set()  # the keys that this run did not find in the cache
        self.failed_checks: dict[Check, str] = {}  # those that don't block, with their problems

    @cached_property
    def workers(self) -> Workers:
        return workers_at(self.settings.scheduler)

    @cached_property
    def device(self) -> str:
        hardware = self.workers.hardware
        if self.settings.device == "auto" and hardware.unusable_cards and not hardware.cards:
            self.reporter.warn(f"Using the CPU, since {hardware.no_cards_because}.")
        return hardware.device(self.settings.device)

    def inputs(self, *names: str) -> list[Artifact]:
        current = self.store.current()
        return [current.one(name) for name in names]

    def read(self, artifact: Artifact) -> pa.Table:
        return read_table(self.store, artifact)

    def add(self, plan: Plan, rows: pa.Table, **facts: Any) -> Artifact:
        self.computed.add(plan.key)
        return add_table(self.store, plan, rows, **facts)

    def table(self, plan: Plan, rows: Callable[[], pa.Table], **facts: Any) -> Artifact:
        """From the cache, or else made of `rows`."""
        return self.store.find(plan) or self.add(plan, rows(), **facts)

    def publish(self, artifacts: list[Artifact]) -> list[Artifact]:
        self.store.publish(artifacts)
        return artifacts

    def derive(
        self, names: Sequence[str], function: Callable[..., Any], inputs: Sequence[Artifact], **settings: Any
    ) -> list[Artifact]:
        """The tables that `function` makes of `inputs`, checked but not published. Several come in a dict by name."""
        checks, code = checks_of(*names), table_code(function.__module__)
        plans = [Plan(name, code, inputs, {**settings, "checks": checks}) for name in names]
        if len(cached := [found for plan in plans if (found := self.store.find(plan))]) == len(plans):
            return cached
        given = {artifact.name: self.read(artifact) for artifact in inputs}
        result = function(*given.values(), **settings)
        made = {name: TABLES[name].conform(result[name] if len(names) > 1 else result) for name in names}
        enforce(checks, given | made)
        return [self.add(plan, made[plan.name], **settings) for plan in plans]

    def in_parallel[Result](
        self,
        plans: Sequence[Plan],
        task: Callable[[Plan], Callable[..., Result]],
        keep: Callable[[Plan, Result, float], Artifact],
        most: int | None = None,
    ) -> list[Artifact]:
        """Publish an artifact for each plan, as soon as it is ready, so that an interrupted run keeps its work.

        For a plan that is not cached, `task` gives a pure function that takes a `progress` callback, and `keep`
        stores what it returns, given the seconds that it took. It gets a card if its plan's device is cuda. Unless
        `workers` is set, no more than `most` run at a time.
        """
        artifacts = {plan.key: found for plan in plans if (found := self.store.find(plan))}
        self.store.publish(artifacts.values())
        waiting = [plan for plan in reversed(plans) if plan.key not in artifacts]
        running: dict[Task, Plan] = {}
        if waiting:
            hardware = self.workers.hardware
            slots = self.settings.workers or min(max(hardware.cores, hardware.cards), most or len(waiting))
            with self.workers.at_work(slots) as crew:
                while waiting or running:
                    while waiting and len(running) < slots:
                        plan = waiting.pop()
                        progress = partial(self.reporter.progress, _title(plan))
                        running[crew.submit(task(plan), plan.settings.get("device", "cpu"), progress)] = plan
                    for future in crew.finished(running):
                        plan = running.pop(future)
                        self.computed.add(plan.key)
                        [artifacts[plan.key]] = self.publish([keep(plan, *future.result())])
                        self.reporter.progress(_title(plan), 1)
        return [artifacts[plan.key] for plan in plans]


def table_code(*modules: str) -> str:
    """The version of the code that computes a table, its declared schema included."""
    return code_version(*modules, "bengali_kg.warehouse.tables")


def _title(plan: Plan) -> str:
    labels = (
        f"fold {value}" if label == "fold" else value for label, value in plan.labels.items() if value not in _USUAL
    )
    return " ".join([f"{plan.name}:", *labels])

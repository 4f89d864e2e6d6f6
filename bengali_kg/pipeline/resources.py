"""The one resource that assets use: the run, with the settings as its Launchpad config."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import dagster as dg

from bengali_kg.base.errors import UserError, explain
from bengali_kg.base.text import visible
from bengali_kg.pipeline.declaring import Step
from bengali_kg.pipeline.instance import alive
from bengali_kg.pipeline.launchpad import config_schema, in_launchpad_terms
from bengali_kg.pipeline.restoring import restore_assets
from bengali_kg.pipeline.retention import forget_old_runs
from bengali_kg.pipeline.run import Reporter, Run, open_run
from bengali_kg.pipeline.secrets import forget_secrets
from bengali_kg.pipeline.selection import require_upstream_as_set
from bengali_kg.warehouse.api import Warehouse

LOG_EVERY = 10  # seconds between two lines on one task


class LogReporter:
    """Progress as lines in the run's event log."""

    def __init__(self, instance: dg.DagsterInstance, record: dg.DagsterRun, log: logging.Logger) -> None:
        self.instance, self.record, self.log = instance, record, log
        self._last_line: dict[str, float] = {}

    def progress(self, task: str, done: float) -> None:
        now = time.monotonic()
        if now - self._last_line.setdefault(task, now) > LOG_EVERY and 0 < done < 1:
            self._last_line[task] = now
            self.note(f"{task}: {done:.0%}")

    def note(self, message: str) -> None:
        self.instance.report_engine_event(message, self.record)  # which, unlike a logger, spares the terminal

    def warn(self, message: str) -> None:
        self.log.warning(in_launchpad_terms(visible(message)))


@dataclass
class DagsterRun:
    run: Run
    worded: Callable[[str], str]  # puts a message in the terms of where the run was started
    finished: set[str] = field(default_factory=set)

    @contextmanager
    def at(self, step: Step) -> Iterator[Run]:
        """A mistake or a full disk fails the step with a message. The last step to succeed shows what all have made."""
        self.run.reporter.progress(step.name, 0)
        try:
            require_upstream_as_set(self.run, step, self.run.steps)
            yield self.run
            if self.finished | {step.name} == self.run.steps:
                self.run.staging.commit()
        except (UserError, OSError) as error:
            raise dg.Failure(self.worded(explain(error)), allow_retries=False) from None
        self.finished.add(step.name)
        self.run.reporter.progress(step.name, 1)


def run_resource(warehouse: Warehouse, reporter: Reporter | None = None, **unrecorded: object) -> dg.ResourceDefinition:
    """`unrecorded` settings hold for the run too, but stay out of its config, which Dagster stores in clear."""

    @dg.resource(config_schema=config_schema())
    def settings(context: dg.InitResourceContext) -> Iterator[DagsterRun]:
        """Settings for this run alone. What is left out comes from the warehouse's settings.toml."""
        instance, record, log = context.instance, context.run, context.log
        assert instance
        assert record
        assert log
        forget_secrets(Path(instance.root_directory))
        forget_old_runs(instance)
        planned = instance.get_execution_plan_snapshot(record.execution_plan_snapshot_id or "").step_keys_to_execute
        config = context.resource_config | unrecorded
        told = reporter or LogReporter(instance, record, log)
        with alive(instance, record.run_id), open_run(warehouse.path, config, told) as run:
            run.steps = set(planned)
            launched = DagsterRun(run, str if reporter else in_launchpad_terms)
            try:
                yield launched
            finally:
                if launched.finished and launched.finished != run.steps:
                    restore_assets(instance, record.run_id, run.store)

    return settings

"""`bengali-kg run`: progress bars, then the summary."""

import threading
from collections.abc import Sequence
from pathlib import Path

from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from bengali_kg.cli.output import plain_console, plain_table
from bengali_kg.embedding.devices import resolve_device
from bengali_kg.settings import load_settings, parse_assignments
from bengali_kg.warehouse.api import Warehouse
from bengali_kg.wordnet.sources import lasting_name


class Bars:
    """A bar for each task under way, and a line for each step that is done."""

    def __init__(self) -> None:
        self.console = plain_console(stderr=True)
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
        self.bars = Progress(*columns, console=self.console, transient=True, disable=not self.console.is_terminal)
        self.tasks: dict[str, TaskID] = {}
        self.lock = threading.Lock()

    def progress(self, task: str, done: float) -> None:
        with self.lock:
            if task not in self.tasks:
                self.tasks[task] = self.bars.add_task(task, total=None)
            if done:
                self.bars.update(self.tasks[task], completed=done, total=1)
            if done == 1:
                self.bars.remove_task(self.tasks.pop(task))

    def warn(self, message: str) -> None:
        self.console.print(message, style="yellow")


def run_pipeline(warehouse: Warehouse, select: Sequence[str], assignments: Sequence[str]) -> None:
    # A mistake in the settings is refused at once, before Dagster is imported and a run recorded.
    changes = parse_assignments(assignments)
    if "source" in changes:
        changes["source"] = lasting_name(changes["source"], Path.cwd())
    resolve_device(load_settings(warehouse.path, changes).device)

    from bengali_kg.pipeline.launch import materialise

    reporter = Bars()
    with reporter.bars:
        materialise(warehouse, select, changes, reporter)
    _print_summary(warehouse)


def _print_summary(warehouse: Warehouse) -> None:
    from bengali_kg.summary import describe_data, summarise_results

    console, store = plain_console(), warehouse.store()
    console.print(describe_data(store.current()))
    for title, header, rows, notes in summarise_results(store):
        console.print()
        if rows:
            console.print(title, style="bold")
            console.print(plain_table(header, rows))
        for note in notes:
            console.print(note, style="dim")

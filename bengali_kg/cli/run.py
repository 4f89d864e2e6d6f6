"""`bengali-kg run`: progress bars, then the summary."""

import threading
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.table import Table

from bengali_kg.embedding.devices import resolve_device
from bengali_kg.settings import load_settings, parse_assignments
from bengali_kg.warehouse.api import Warehouse
from bengali_kg.wordnet.sources import lasting_name


class Bars:
    """A bar for each task under way, and a line for each step that is done."""

    def __init__(self) -> None:
        self.console = Console(stderr=True, markup=False, emoji=False, highlight=False)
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
        self.console.print(message, style="yellow", soft_wrap=True)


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
    from bengali_kg.summary import HEADER, describe_data, summarise_results
    from bengali_kg.warehouse.store import Store

    console, store = Console(markup=False, emoji=False, highlight=False), Store(warehouse.path)
    current = store.current()
    rows, notes = summarise_results(store, current)
    console.print(describe_data(current), soft_wrap=True)
    if rows:
        table = Table(*HEADER, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for column in table.columns:
            column.overflow = "fold"
        for row in rows:
            table.add_row(*row)
        console.print(table, width=None if console.is_terminal else 200)
    for note in notes:
        console.print(note, style="dim", soft_wrap=not console.is_terminal)

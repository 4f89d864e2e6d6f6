"""`bengali-kg run`, `propose` and `search`: progress bars, then the summary."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from bengali_kg.base.errors import UserError
from bengali_kg.cli.output import plain_console, plain_table
from bengali_kg.embedding.devices import Hardware
from bengali_kg.embedding.overlay import require_dglke
from bengali_kg.lexicons.rows import require_fit
from bengali_kg.report import REPORT
from bengali_kg.settings.grid import candidates, searching
from bengali_kg.settings.layers import load_settings, parse_assignments
from bengali_kg.settings.model import LEXICONS, Layer, require_free_name
from bengali_kg.settings.places import lasting_places
from bengali_kg.warehouse.api import Warehouse

if TYPE_CHECKING:
    from bengali_kg.report.summary import Section

_CHOOSING = {"recipe", "engine", "grid"}  # the settings that decide which recipe a search varies


class Bars:
    """A bar for each task under way."""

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

    def note(self, message: str) -> None:
        """The bars say enough."""

    def warn(self, message: str) -> None:
        self.console.print(message, style="yellow")


def run_pipeline(warehouse: Warehouse, select: Sequence[str], assignments: Sequence[str]) -> None:
    _materialise(warehouse, select, _checked(warehouse, parse_assignments(assignments)))

    from bengali_kg.report.file import current_report
    from bengali_kg.report.summary import summarise_results

    _print(warehouse, summarise_results(warehouse.store()))
    if current_report(warehouse.store()):
        plain_console().print(f"\nReport: {(warehouse.path / REPORT).as_uri()}", soft_wrap=True)


def run_proposals(warehouse: Warehouse, assignments: Sequence[str]) -> None:
    changes = _checked(warehouse, parse_assignments(assignments), trains=False)

    from bengali_kg.pipeline.tasks import PROPOSALS
    from bengali_kg.report.summary import summarise_proposals

    _materialise(warehouse, PROPOSALS, changes)
    _print(warehouse, summarise_proposals(warehouse.store()))


def search_recipes(warehouse: Warehouse, models: Sequence[str], assignments: Sequence[str], adopt: str | None) -> None:
    changes = parse_assignments(assignments)
    settings = searching(load_settings(warehouse.path, {key: changes[key] for key in changes.keys() & _CHOOSING}))
    if changes.setdefault("recipe", settings.recipe) != settings.recipe:
        raise UserError(f"The paper's grid does not fit {changes['recipe']}. Give one, such as --grid dim=100,200.")
    changes = _checked(warehouse, changes)
    count = sum(len(candidates(searching(load_settings(warehouse.path, changes)), model)) for model in models)
    if adopt is not None:
        require_free_name(adopt)

    from bengali_kg.pipeline.launch import run_search

    reporter, options = Bars(), {"models": list(models)} | ({} if adopt is None else {"adopt": adopt})
    reporter.console.print(f"{count:,} trials of the recipe {settings.recipe}. After Ctrl-C, the same command goes on.")
    with reporter.bars:
        sections = run_search(warehouse, options, changes, reporter)
    _print(warehouse, sections)
    plain_console().print(
        f"The winners are now the recipe {adopt}, which `bengali-kg run` will use."
        if adopt
        else "To put the winners in the place of the warehouse's recipe, repeat the command with --adopt NAME."
    )


def _materialise(warehouse: Warehouse, select: Sequence[str], changes: Layer) -> None:
    from bengali_kg.pipeline.launch import materialise

    reporter = Bars()
    with reporter.bars:
        materialise(warehouse, select, changes, reporter)


def _checked(warehouse: Warehouse, changes: Layer, trains: bool = True) -> Layer:
    """A mistake in the settings is refused at once, before Dagster is imported and a run recorded."""
    changes = changes | lasting_places(changes, Path.cwd())
    settings = load_settings(warehouse.path, changes)
    for file in (file for kind in LEXICONS for file in changes.get(kind, [])):
        require_fit(Path(file))
    if not settings.scheduler:
        Hardware.here().device(settings.device)
        if trains and settings.engine == "dglke":
            require_dglke()
    return changes


def _print(warehouse: Warehouse, sections: Sequence[Section]) -> None:
    from bengali_kg.report.summary import describe_data

    console = plain_console()
    console.print(describe_data(warehouse.store().current()))
    for title, header, rows, notes in sections:
        console.print()
        if rows:
            console.print(title, style="bold")
            console.print(plain_table(header, rows))
        for note in notes:
            console.print(note, style="dim")

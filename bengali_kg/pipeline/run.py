"""One run on a warehouse: its settings, its workers, and what it has made so far."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from bengali_kg.evaluation.folds import PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE
from bengali_kg.pipeline.workers import Workers, workers_at
from bengali_kg.report.file import refresh_report
from bengali_kg.settings.layers import load_settings, remember
from bengali_kg.settings.model import Layer, Settings
from bengali_kg.settings.places import lasting_places
from bengali_kg.warehouse.catalogue import refresh_catalogue
from bengali_kg.warehouse.checks import Check
from bengali_kg.warehouse.history import Record, read_log
from bengali_kg.warehouse.snapshots import set_damaged_aside
from bengali_kg.warehouse.staging import Staging
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.upkeep import discard_damaged, sole_use, sweep


class Reporter(Protocol):
    """Where a run tells its user what is happening."""

    def progress(self, task: str, done: float) -> None:
        """`done` runs from 0 to 1. Called often, and from any thread."""

    def note(self, message: str) -> None:
        """For a log."""

    def warn(self, message: str) -> None: ...


class Run:
    def __init__(self, root: Path, for_this_run: Mapping[str, Any], reporter: Reporter) -> None:
        self.store, self.for_this_run, self.reporter = Store(root), for_this_run, reporter
        self.steps: set[str] = set()  # those that Dagster is going to execute
        self.models: list[str] = []  # those that are selected; by default all
        self.computed: set[str] = set()  # the keys that were not found in the cache
        self.failed_checks: dict[Check, str] = {}  # those that don't block, with their problems
        self.new_release: Record | None = None  # which the history gets only once it is shown

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.store.root, self.for_this_run)

    def recipes(self, protocol: str = PAPER_PROTOCOL) -> Settings:
        """The settings, with the recipes suited to the graph and the protocol."""
        triples = sum(table.facts["rows"] for table in self.staging.current().all("triples"))
        return self.settings.for_graph(triples, is_leak_free=protocol == LEAK_FREE)

    @cached_property
    def places(self) -> Layer:
        """The settings that name files and URLs, each in its lasting form."""
        return lasting_places(dict(self.settings), self.store.root.parent)

    def is_remembered(self, *places: str) -> bool:
        lasting = lasting_places(dict(load_settings(self.store.root, {})), self.store.root.parent)
        return all(self.places.get(place) == lasting.get(place) for place in places)

    def remember(self, *places: str, **others: str) -> None:
        """Once the run's results are shown, if it was asked to."""
        values = {
            place: self.places[place] for place in places if place in self.settings.model_fields_set | {"source"}
        } | others
        if self.settings.remember_source and values:
            self.staging.once_shown(lambda: remember(self.store.root, **values))
        elif changed := [place for place in places if not self.is_remembered(place)]:
            self.reporter.warn(f"This {changed[0]} is for this run alone. To keep it, add remember_source: true.")

    @cached_property
    def staging(self) -> Staging:
        discard_damaged(self.store, self.reporter.warn)
        set_damaged_aside(self.store, self.reporter.warn)
        return Staging(self.store)

    @cached_property
    def workers(self) -> Workers:
        return workers_at(self.settings.scheduler)

    @cached_property
    def device(self) -> str:
        hardware = self.workers.hardware
        if self.settings.device == "auto" and hardware.unusable_cards and not hardware.cards:
            self.reporter.warn(f"Using the CPU, since {hardware.no_cards_because}.")
        return hardware.device(self.settings.device)

    @property
    def native_bf16(self) -> bool:
        return self.workers.hardware.native_bf16 and self.device == "cpu"

    @property
    def release(self) -> Record:
        """The record of the release that the run builds on."""
        number = self.staging.current().release
        known = [*read_log(self.store, "releases"), *filter(None, [self.new_release])]
        return {key: value for key, value in known[number - 1].items() if key != "format"}

    @property
    def data(self) -> str:
        """The language, or `sample`."""
        return self.staging.current().one("source").facts["data"]

    @property
    def language(self) -> str:
        """That of the release, whatever the settings say."""
        return self.staging.current().one("source").facts["language"]

    def value(self, name: str) -> Any:
        """What a function's parameter of that name is given."""
        if name in self.places:
            return self.places[name]
        return getattr(
            self if name in ("device", "native_bf16", "data", "language", "release") else self.settings, name
        )


@contextmanager
def open_run(root: Path, for_this_run: Mapping[str, Any], reporter: Reporter) -> Iterator[Run]:
    """Whatever the run holds back is shown only if `staging.commit` is called within the block."""
    with sole_use(root, reporter.warn):
        run = Run(root, for_this_run, reporter)
        try:
            yield run
        finally:
            if "staging" in vars(run) and run.store.manifest.exists():
                refresh_catalogue(run.store, reporter.warn)
                refresh_report(run.store)
                sweep(run.store)

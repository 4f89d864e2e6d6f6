"""Declaring an asset: a function, and what it makes.

The function is given what its parameters name, and nothing else:

    an asset        its artifacts whose labels agree with the task's: the one value, or with `list[...]` each of them.
                    The parts of a table are put end to end. With the annotation `Artifact`, only the record.
    a setting       such as `split_seed`; or what the run knows: `device`, `native_bf16`, `data`, `language`, `release`
    a task's own    the labels `protocol`, `fold` and `model_name`, and the `values` of its `Task`
    `progress`      a callback. A function that takes it runs on the workers, beside the asset's other tasks.

Dagster's dependencies, the code version and the cache key all follow from that.
"""

import inspect
from annotationlib import Format
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from bengali_kg.pipeline.code import NUMERIC, RELATIONAL, code_version
from bengali_kg.warehouse.artifacts import Artifact, Labels, digest_of
from bengali_kg.warehouse.checks import checks_of
from bengali_kg.warehouse.schema import Table

if TYPE_CHECKING:
    from bengali_kg.pipeline.run import Run

LABELS = {"protocol": "protocol", "fold": "fold", "model_name": "model"}  # by the name of the parameter


class Files(NamedTuple):
    """An output that is no table."""

    name: str
    description: str
    kind: str  # as module:Class. It has `save(folder)` and, to be an input, `load(folder)`
    models: Mapping[str, str] = {}  # if each model is an asset of its own: their descriptions, by name


type Output = Table | Files


class Task(NamedTuple):
    """One call of a function, which makes one artifact of each of its outputs."""

    labels: Labels
    values: Mapping[str, Any] = {}
    reading: Mapping[str, Any] = {}  # in the place of its own labels, where it chooses its inputs


class Made(NamedTuple):
    """What a function may return in the place of the bare value."""

    value: Any
    facts: dict[str, Any]


@dataclass(frozen=True)
class Maker:
    function: Callable[..., Any]
    outputs: tuple[Output, ...]
    each: Callable[[Run], Iterable[Task]] = lambda run: [Task({})]
    record: Callable[[Run, list[Artifact]], None] = lambda run, artifacts: None  # adds them to the history
    is_outdated: Callable[[Run, Artifact], bool] = lambda run, artifact: False  # though its inputs and code are current
    outlives: tuple[str, ...] = ()  # inputs whose change leaves its artifacts in view, until they are made again
    at_once: int | None = None  # the most tasks at a time, unless the setting `workers` says otherwise

    @cached_property
    def parameters(self) -> dict[str, str]:
        """With their annotations as text, which needs no import of torch."""
        signature = inspect.signature(self.function, annotation_format=Format.STRING)
        return {name: parameter.annotation for name, parameter in signature.parameters.items()}

    @property
    def uses_workers(self) -> bool:
        return "progress" in self.parameters

    @cached_property
    def code(self) -> str:
        """Long tasks use SQL only to pick rows, which no release of DuckDB does differently."""
        tables = [output for output in self.outputs if isinstance(output, Table)]
        columns = [[(column.name, column.kind, column.nullable) for column in table.columns] for table in tables]
        checks = [check.violations for check in checks_of(*(table.name for table in tables))]
        libraries = NUMERIC if self.uses_workers else NUMERIC | RELATIONAL
        return digest_of([code_version(self.function, libraries), columns, checks])


@dataclass
class Step:
    """The functions that make the same outputs. Their tasks share the workers."""

    group: str
    outputs: tuple[Output, ...]
    makers: list[Maker] = field(default_factory=list)
    # For a step that reads the outside world: what it does in the place of just running its functions.
    work: Callable[[Run, Step], None] | None = None

    @property
    def name(self) -> str:
        return self.outputs[0].name

    @property
    def code(self) -> str:
        return digest_of([maker.code for maker in self.makers])


STEPS: dict[str, Step] = {}  # by the name of each output. Importing `assets` fills it


def add_step(step: Step) -> None:
    STEPS.update({output.name: step for output in step.outputs})


def asset[Function: Callable[..., Any]](*outputs: Output, **options: Any) -> Callable[[Function], Function]:
    """Declare that a function makes `outputs`; several of them in a dict, by name. `Maker` has the options.

    The asset's group is the name of the module.
    """

    def declare(function: Function) -> Function:
        if outputs[0].name not in STEPS:
            add_step(Step(function.__module__.rpartition(".")[2], outputs))
        STEPS[outputs[0].name].makers.append(Maker(function, outputs, **options))
        return function

    return declare


def inputs_of(step: Step) -> list[str]:
    return list(dict.fromkeys(name for maker in step.makers for name in maker.parameters if name in STEPS))


def upstream_of(step: Step) -> list[Step]:
    """Each after those that it reads."""
    parents = [STEPS[name] for name in inputs_of(step) if STEPS[name] is not step]
    return list({found.name: found for parent in parents for found in [*upstream_of(parent), parent]}.values())


def output_named(name: str) -> Output:
    return next(output for output in STEPS[name].outputs if output.name == name)

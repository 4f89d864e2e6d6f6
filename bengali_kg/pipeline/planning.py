"""From a function's signature to its tasks' arguments and cache keys."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, is_dataclass
from typing import Any

from bengali_kg.pipeline.declaring import LABELS, STEPS, Maker, Step, Task
from bengali_kg.pipeline.run import Run
from bengali_kg.warehouse.artifacts import Artifact, Current, Labels, Plan, joint_digest

_USUAL = ("tuned", "torch", "none")  # labels that a title leaves out


@dataclass(frozen=True)
class Call:
    """A task, with all that it will be given."""

    maker: Maker
    labels: Labels
    inputs: dict[str, list[Artifact]]  # by parameter
    values: dict[str, Any]  # likewise
    plans: list[Plan]  # one for each output

    @property
    def title(self) -> str:
        told = [f"fold {value}" if label == "fold" else value for label, value in self.labels.items()]
        return " ".join([f"{self.plans[0].name}:", *(word for word in told if word not in _USUAL)]).rstrip(":")


def calls_of(run: Run, step: Step) -> Iterator[Call]:
    current = run.staging.current()
    for maker in step.makers:
        for task in maker.each(run):
            yield plan_call(run, maker, task, current)


def plan_call(run: Run, maker: Maker, task: Task, current: Current) -> Call:
    inputs, values = {}, {}
    for name, annotation in maker.parameters.items():
        if name in STEPS:
            inputs[name] = _matching(
                current, name, {**task.labels, **task.reading}, may_be_empty=annotation.startswith("list[")
            )
        elif name in LABELS:
            values[name] = task.labels[LABELS[name]]
        elif name != "progress":
            values[name] = task.values[name] if name in task.values else run.value(name)

    lineage: dict[str, str] = {}
    others = {name: _as_json(value) for name, value in values.items()}
    for name, artifacts in inputs.items():
        # A task without labels reads all of an asset, and so is out of date once that has another part.
        digests = {a.address: a.digest for a in artifacts} if task.labels else {name: joint_digest(artifacts)}
        (others if name in maker.outlives else lineage).update(digests)
        if "Artifact" in maker.parameters[name]:
            others[f"{name} facts"] = [artifact.facts for artifact in artifacts]
    plans = [Plan(output.name, maker.code, lineage, others, task.labels) for output in maker.outputs]
    return Call(maker, task.labels, inputs, values, plans)


def _matching(current: Current, name: str, labels: Labels, may_be_empty: bool) -> list[Artifact]:
    """Those that agree with `labels` wherever they have the same label."""
    found = [
        artifact
        for artifact in current.all(name)
        if all(labels.get(label, value) == value for label, value in artifact.labels.items())
    ]
    return found if found or may_be_empty else current.some(name, **labels)


def _as_json(value: Any) -> Any:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else value

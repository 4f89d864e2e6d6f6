"""Making a step's artifacts: from the cache, or else by calling its functions."""

import pkgutil
import time
import uuid
from collections import Counter
from functools import partial
from typing import Any

import pyarrow as pa

from bengali_kg.pipeline.declaring import Files, Made, Step, output_named
from bengali_kg.pipeline.planning import Call, calls_of
from bengali_kg.pipeline.run import Run
from bengali_kg.pipeline.workers import Running
from bengali_kg.warehouse import history
from bengali_kg.warehouse.artifacts import Artifact, Plan
from bengali_kg.warehouse.checks import checks_of, enforce
from bengali_kg.warehouse.parquet import add_table, read_table
from bengali_kg.warehouse.schema import Table
from bengali_kg.warehouse.settled import read_decisions
from bengali_kg.warehouse.store import DECISIONS, Store


def make(run: Run, step: Step) -> list[Artifact]:
    """Publish the artifacts of all the step's tasks, and return them. A long task's are kept as soon as it ends."""
    if step.work:
        step.work(run, step)
        return [artifact for output in step.outputs for artifact in run.staging.current().all(output.name)]
    calls = list(calls_of(run, step))
    _withdraw_outdated(run, step, calls)
    missing = [call for call in calls if not cached(run, call)]
    run.reporter.note(f"{step.name}: {len(calls) - len(missing)} from the cache, {len(missing)} to compute.")
    inputs = Inputs(run.store, missing)
    for call in missing:
        if not call.maker.uses_workers:
            compute(run, call, inputs)
    _publish(run, [call for call in calls if cached(run, call)])
    if for_workers := [call for call in missing if call.maker.uses_workers]:
        _compute_on_workers(run, for_workers, inputs)
    return [artifact for call in calls for artifact in cached(run, call)]


def cached(run: Run, call: Call) -> list[Artifact]:
    """An artifact for each output, or none."""
    found = [artifact for plan in call.plans if (artifact := run.store.find(plan))]
    return found if len(found) == len(call.plans) else []


def compute(run: Run, call: Call, inputs: Inputs) -> list[Artifact]:
    """In this thread. The artifacts are checked and stored, but not published."""
    arguments, start = inputs.arguments(call), time.perf_counter()
    result = call.maker.function(**arguments)
    return _keep(run, call, arguments, result, time.perf_counter() - start)


class Inputs:
    """Reads the inputs of some calls. One that several of them take is read once."""

    def __init__(self, store: Store, calls: list[Call]) -> None:
        self.store = store
        self._uses = Counter(found.key for call in calls for artifacts in call.inputs.values() for found in artifacts)
        self._shared: dict[str, Any] = {}

    def arguments(self, call: Call) -> dict[str, Any]:
        arguments = dict(call.values)
        for name, artifacts in call.inputs.items():
            annotation = call.maker.parameters[name]
            values = artifacts if "Artifact" in annotation else list(map(self._value, artifacts))
            if annotation.startswith("list["):
                arguments[name] = values
            else:
                arguments[name] = values[0] if len(values) == 1 else pa.concat_tables(values)
        return arguments

    def _value(self, artifact: Artifact) -> Any:
        if artifact.key in self._shared:
            return self._shared[artifact.key]
        value = read_value(self.store, artifact)
        if self._uses[artifact.key] > 1:
            self._shared[artifact.key] = value
        return value


def read_value(store: Store, artifact: Artifact) -> Any:
    if artifact.name == DECISIONS:
        return read_decisions(store)
    if isinstance(output := output_named(artifact.name), Files):
        return pkgutil.resolve_name(output.kind).load(store.folder(artifact))
    return read_table(store, artifact)


def _compute_on_workers(run: Run, calls: list[Call], inputs: Inputs) -> None:
    hardware, waiting = run.workers.hardware, calls[::-1]
    at_once = run.settings.workers or min(max(hardware.cores, hardware.cards), calls[0].maker.at_once or len(calls))
    running: dict[Running, tuple[Call, dict[str, Any]]] = {}
    with run.workers.pool(at_once) as pool:
        while waiting or running:
            while waiting and len(running) < at_once:
                arguments = inputs.arguments(call := waiting.pop())
                function, device = partial(call.maker.function, **arguments), call.values.get("device", "cpu")
                running[pool.submit(function, device, partial(run.reporter.progress, call.title))] = call, arguments
            for future in pool.finished(running):
                call, arguments = running.pop(future)
                result, seconds = future.result()
                _keep(run, call, arguments, result, seconds)
                _publish(run, [call])
                run.reporter.note(f"{call.title}: computed in {seconds:.1f} s.")
                run.reporter.progress(call.title, 1)


def _keep(run: Run, call: Call, arguments: dict[str, Any], result: Any, seconds: float) -> list[Artifact]:
    outputs = call.maker.outputs
    value, own_facts = result if isinstance(result, Made) else (result, {})
    values = value if len(outputs) > 1 else {outputs[0].name: value}
    tables = {table.name: _labelled(table, values[table.name], call) for table in outputs if isinstance(table, Table)}
    enforce(checks_of(*tables), {name: rows for name, rows in arguments.items() if isinstance(rows, pa.Table)} | tables)

    facts = {"id": uuid.uuid4().hex, "time": history.now(), "seconds": seconds, "code": call.maker.code}
    facts |= {name: value for name, value in call.plans[0].values.items() if isinstance(value, str | int)} | own_facts

    def add(plan: Plan) -> Artifact:
        run.computed.add(plan.key)
        if plan.name in tables:
            return add_table(run.store, plan, tables[plan.name], facts)
        return run.store.add(plan, values[plan.name].save, facts)

    return list(map(add, call.plans))


def _labelled(table: Table, rows: pa.Table, call: Call) -> pa.Table:
    """`rows` in their schema, with those of the task's labels that it has a column for."""
    for label, value in call.labels.items():
        if label in table.schema.names:
            rows = rows.append_column(label, pa.repeat(value, len(rows)))
    return table.conform(rows)


def _publish(run: Run, calls: list[Call]) -> None:
    for maker in {call.maker.function: call.maker for call in calls}.values():
        maker.record(run, [artifact for call in calls if call.maker is maker for artifact in cached(run, call)])
    run.staging.publish(artifact for call in calls for artifact in cached(run, call))


def _withdraw_outdated(run: Run, step: Step, calls: list[Call]) -> None:
    """What other recipes made stays beside the new, unless the same labels would now give another result."""
    makers = {maker.code: maker for maker in step.makers}
    outdated = [
        artifact
        for output in step.outputs
        for artifact in run.staging.current().all(output.name)
        if not (maker := makers.get(artifact.facts.get("code", ""))) or maker.is_outdated(run, artifact)
    ]
    run.staging.publish([], withdraw=outdated)
    renewed = {call.labels.get("recipe") for call in calls}
    if lost := {artifact.labels["recipe"] for artifact in outdated if artifact.name == "model"} - renewed:
        run.reporter.warn(
            f"Withdrew the results of {' and '.join(sorted(lost))}: the recipe or the code has changed since."
        )

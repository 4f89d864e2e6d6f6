"""The step that writes the report."""

from bengali_kg.build.context import Build
from bengali_kg.files import replace_text
from bengali_kg.report import REPORT
from bengali_kg.report.page import render, template_version
from bengali_kg.warehouse.artifacts import Artifact, Plan
from bengali_kg.warehouse.code import code_version
from bengali_kg.warehouse.history import read_log

SHOWN = ("source", "changes", "findings", "model", "leakage", "evaluation_summary", "calibration", "suggestions")


def report(build: Build) -> list[Artifact]:
    """The artifact, and a copy of it under a name that stays the same."""
    store, current = build.store, build.store.current()
    inputs = [artifact for name in SHOWN for artifact in current.some(name)]
    settings = {
        "template": template_version(),
        "release": current.release,
        "origin": current.one("source").facts["origin"],
        "decisions": len(read_log(store, "decisions")),
    }
    plan = Plan("report", code_version(render.__module__), inputs, settings)
    if not (made := store.find(plan)):
        made = store.add(plan, lambda folder: replace_text(folder / REPORT, render(store)))
        build.computed.add(plan.key)
    replace_text(store.root / REPORT, (store.folder(made) / REPORT).read_bytes().decode())
    return build.publish([made])

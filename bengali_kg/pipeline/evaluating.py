"""Putting anyone's model through our folds, and keeping its results beside ours."""

import sys
import uuid
from dataclasses import replace
from itertools import product
from pathlib import Path

from bengali_kg.base.errors import UserError
from bengali_kg.evaluation.folds import FOLDS, PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE
from bengali_kg.evaluation.outside import OUTSIDE, Scorer
from bengali_kg.pipeline.assets import STEPS
from bengali_kg.pipeline.assets.evaluation import outside_ranks
from bengali_kg.pipeline.computing import Inputs, compute, make
from bengali_kg.pipeline.declaring import Task
from bengali_kg.pipeline.planning import plan_call
from bengali_kg.pipeline.run import open_run
from bengali_kg.report.methods import ORDER


class Warnings:
    """A reporter for a program that has its own output."""

    def progress(self, task: str, done: float) -> None:
        pass

    def note(self, message: str) -> None:
        pass

    def warn(self, message: str) -> None:
        print(message, file=sys.stderr)


def evaluate(warehouse: Path, scorer: Scorer, name: str) -> None:
    """Nothing is published unless every fold succeeds. Earlier results under that name are replaced."""
    if name in ORDER or not name.replace("-", "_").isidentifier():
        raise UserError(f"A model can't be called {name!r}. Give it a `name` of one word that is none of ours.")
    [maker] = [maker for maker in STEPS["ranks"].makers if maker.function is outside_ranks]
    with open_run(warehouse, {}, Warnings()) as run:
        made = []
        for protocol, fold in product((PAPER_PROTOCOL, LEAK_FREE), FOLDS):
            labels = {"protocol": protocol, "model": name, "recipe": OUTSIDE, "engine": OUTSIDE, "fold": fold}
            # No key can cover what a scorer does, so each call gets a new one.
            call = plan_call(run, maker, Task(labels, {"scorer": uuid.uuid4().hex}), run.staging.current())
            made += compute(run, replace(call, values=call.values | {"scorer": scorer}), Inputs(run.store, [call]))
        run.staging.publish(made)
        for step in ("metrics", "evaluation_summary", "comparisons"):
            make(run, STEPS[step])
        run.staging.commit()

"""The search, as a job of its own."""

from collections.abc import Sequence

import dagster as dg

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.recipe import Recipe
from bengali_kg.embedding.recipes import MODELS
from bengali_kg.pipeline.assets import STEPS
from bengali_kg.pipeline.computing import make
from bengali_kg.pipeline.metadata import sections_markdown
from bengali_kg.pipeline.run import Run
from bengali_kg.report.summary import Section, summarise_trials
from bengali_kg.settings.adoption import adopt
from bengali_kg.settings.grid import searching
from bengali_kg.warehouse.artifacts import Artifact

MODEL = dg.Enum("Model", [dg.EnumValue(model) for model in MODELS])


def try_grid(run: Run, models: Sequence[str], adopt_as: str | None = None) -> dict[str, list[Artifact]]:
    """Each model's trials, the best first. With `adopt_as`, the winners become the warehouse's recipe of that name."""
    run.models = list(dict.fromkeys(models))
    tried = sorted(make(run, STEPS["trials"]), key=lambda trial: -(trial.facts["mrr"] or 0))
    by_model = {model: [trial for trial in tried if trial.labels["model"] == model] for model in run.models}
    if adopt_as is not None:
        winners = {model: _winner(own) for model, own in by_model.items()}
        with run.store.lock:
            adopt(run.store.root, adopt_as, searching(run.recipes()), winners)
    return by_model


def _winner(tried: list[Artifact]) -> Recipe:
    if tried[0].facts["mrr"] is None:
        raise UserError(f"Every trial of {tried[0].labels['model']} diverged, so there is no recipe to adopt.")
    return Recipe.of(tried[0].facts["settings"])


@dg.op(
    config_schema={
        "models": dg.Field([MODEL], default_value=list(MODELS), description="The models to try the grid on."),
        "adopt": dg.Field(str, is_required=False, description="A name under which the winners become the recipe."),
    },
    required_resource_keys={"settings"},
    out=dg.Out(dg.Any),
)
def trials(context: dg.OpExecutionContext) -> dg.Output[list[Section]]:
    """Train each point of the grid, and rank the validation triples. The view `trials` has the results."""
    with context.resources.settings.at(STEPS["trials"]) as run:
        found = try_grid(run, context.op_config["models"], context.op_config.get("adopt"))
    sections = summarise_trials(found, run.staging.current())
    return dg.Output(sections, metadata={"results": sections_markdown(sections)})


@dg.job
def search() -> None:
    """Try the paper's grid, or the setting `grid`, on the validation triples. Materialise `validation` first."""
    trials()

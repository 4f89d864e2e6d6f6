"""The search, as a job of its own. As an asset, it would be part of every "Materialize all"."""

import dagster as dg

from bengali_kg.build import search as step
from bengali_kg.build.context import Build
from bengali_kg.pipeline.metadata import sections_markdown
from bengali_kg.pipeline.steps import at_work
from bengali_kg.recipes import MODELS
from bengali_kg.summary import Section, summarise_trials

MODEL = dg.Enum("Model", [dg.EnumValue(model) for model in MODELS])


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
    build: Build = context.resources.settings
    with at_work(build):
        found = step.search(build, list(dict.fromkeys(context.op_config["models"])), context.op_config.get("adopt"))
    sections = summarise_trials(found, build.store.current())
    return dg.Output(sections, metadata={"results": sections_markdown(sections)})


@dg.job
def search() -> None:
    """Try the paper's grid, or the setting `grid`, on the validation triples. Materialise `validation` first."""
    trials()

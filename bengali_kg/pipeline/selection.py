"""A run of some assets must not pass over a setting that belongs to an asset above them."""

from collections.abc import Collection

from bengali_kg.base.errors import UserError
from bengali_kg.pipeline.declaring import Step, upstream_of
from bengali_kg.pipeline.planning import calls_of
from bengali_kg.pipeline.releases import is_published
from bengali_kg.pipeline.run import Run
from bengali_kg.settings.model import LEXICONS, ModelChanges

OF_THE_SOURCE = {"source", "language", "lexicon", "parallel"}
OF_A_RECIPE = {"recipe", "engine", *ModelChanges.model_fields}


def require_upstream_as_set(run: Run, step: Step, selected: Collection[str]) -> None:
    for above in upstream_of(step):
        given = sorted(_settings_of(above) & run.for_this_run.keys())
        if given and above.name not in selected and not _is_as_set(run, above):
            assets = "the models" if above.name == "model" else above.name
            raise UserError(
                f"{' or '.join(given)} would change {assets}, which this run leaves out. Select that and all below it, "
                "or leave the setting out."
            )


def _settings_of(step: Step) -> set[str]:
    if step.name == "source":
        return OF_THE_SOURCE
    if step.name == "dictionary":
        return set(LEXICONS)
    names = {name for maker in step.makers for name in maker.parameters} - {"device"}
    return names | OF_A_RECIPE if "recipe" in names else names - OF_THE_SOURCE - set(LEXICONS)


def _is_as_set(run: Run, step: Step) -> bool:
    if step.name == "source":
        return is_published(run)
    return {plan.key for call in calls_of(run, step) for plan in call.plans} <= run.staging.current().keys()

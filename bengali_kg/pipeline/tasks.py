"""The ways in which an asset fans out into tasks."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any

from bengali_kg.embedding.recipes import MODELS
from bengali_kg.evaluation.baselines import BASELINES
from bengali_kg.evaluation.folds import FOLDS, PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE, NO_ONTOLOGY, WHOLE
from bengali_kg.evaluation.new_words import NEW_WORDS, WORD_BASELINES
from bengali_kg.pipeline.declaring import Task
from bengali_kg.pipeline.run import Run
from bengali_kg.settings.grid import candidates, searching
from bengali_kg.settings.model import Choice

type Each = Callable[[Run], Iterable[Task]]

PROPOSALS = ("word_suggestions", "suggestions", "moves")


def each_fold(folds: Iterable[int] = FOLDS, **labels: str) -> Each:
    return lambda run: [Task({**labels, "fold": fold}) for fold in folds]


def each_ranker(folds: Callable[[Run], Iterable[int]], **labels: str) -> Each:
    """One for the whole wordnet and, unless the run makes proposals and measures nothing, one for each fold."""

    def tasks(run: Run) -> list[Task]:
        only_proposes = run.steps & set(PROPOSALS) and not run.steps & {"ranks", "calibration"}
        return [Task({**labels, "fold": fold}) for fold in (*([] if only_proposes else folds(run)), WHOLE)]

    return tasks


def each_baseline(protocol: str) -> Each:
    labels = [{"protocol": protocol, "model": name, "recipe": "none", "engine": "none"} for name in BASELINES]
    return lambda run: [Task(own | {"fold": fold}) for own, fold in product(labels, FOLDS)]


def word_test_folds(run: Run) -> list[int]:
    """There are none in a wordnet that has hardly any synonyms."""
    made = run.staging.current().all("word_folds")
    return list(FOLDS) if made and len(made[0].facts["folds"]) == len(FOLDS) else []


def each_word_baseline(run: Run) -> Iterator[Task]:
    for name, fold in product(WORD_BASELINES, word_test_folds(run) if run.staging.current().all("clues") else []):
        yield Task({"protocol": NEW_WORDS, "model": name, "recipe": "none", "engine": "none", "fold": fold})


def each_of(name: str, folds: Iterable[int] = FOLDS, if_any: bool = False, **labels: str) -> Each:
    """A task for every current artifact of that name, whatever its recipe."""

    def tasks(run: Run) -> list[Task]:
        found = run.staging.current().all(name) if if_any else run.staging.current().some(name)
        wanted = [own for own in (artifact.labels for artifact in found) if labels.items() <= own.items()]
        return [Task(own) for own in wanted if own["fold"] in folds]

    return tasks


def each_ranking(run: Run) -> Iterator[Task]:
    """Where there is an ontology, each ranker is scored without it too, since a new synset has no node."""
    has_ontology = any(table.facts["rows"] for table in run.staging.current().all("ontology"))
    for task in each_of("ranker", if_any=True)(run):
        yield task
        if has_ontology:
            yield Task(task.labels | {"model": NO_ONTOLOGY}, reading=task.labels)


def each_experiment(run: Run) -> Iterator[Task]:
    """Those that have the metrics of all their folds."""
    current = run.staging.current()
    for first in current.some("metrics", fold=FOLDS[0]):
        labels = {label: value for label, value in first.labels.items() if label != "fold"}
        if len(current.all("metrics", **labels)) == len(FOLDS):
            yield Task(labels)


def each_training(run: Run) -> Iterator[Task]:
    for protocol, model, fold in product((PAPER_PROTOCOL, LEAK_FREE), _models(run), FOLDS):
        yield _task(run, run.recipes(protocol).recipe_for(model), protocol=protocol, model=model, fold=fold)


def each_trial(run: Run) -> Iterator[Task]:
    for model in _models(run):
        yield from (_task(run, choice, model=model) for choice in candidates(searching(run.recipes()), model))


def _models(run: Run) -> list[str]:
    models = run.models or list(MODELS)
    if others := [name for name in models if run.settings.recipe_for(name).engine != run.settings.engine]:
        run.reporter.warn(f"DGL-KE has no {' or '.join(others)}, so torch trains it.")
    return models


def _task(run: Run, choice: Choice, **labels: Any) -> Task:
    return Task(labels | {"recipe": choice.name, "engine": choice.engine}, {"recipe": choice.recipe})

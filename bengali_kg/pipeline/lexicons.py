"""The step that takes the dictionaries, thesauri and word lists in."""

from pathlib import Path

from bengali_kg.base.files import checksum
from bengali_kg.lexicons.rows import require_fit
from bengali_kg.pipeline.computing import Inputs, cached, compute
from bengali_kg.pipeline.declaring import Step, Task
from bengali_kg.pipeline.planning import calls_of
from bengali_kg.pipeline.run import Run
from bengali_kg.settings.model import LEXICONS
from bengali_kg.wordnet.sample import SAMPLE_LEXICONS


def take_lexicons(run: Run, step: Step) -> None:
    """As with the source, the copy in the warehouse stands in for a remembered file that is gone."""
    gone = [file for files in _files(run).values() for file in files if not Path(file).exists()]
    if gone and run.is_remembered(*LEXICONS) and _are_held(run, gone):
        run.reporter.warn(f"There is no file {gone[0]}. Using the lexicons as the warehouse has them.")
        return
    [call] = calls_of(run, step)
    tables = cached(run, call) or compute(run, call, Inputs(run.store, [call]))
    run.remember(*LEXICONS)
    run.staging.publish(tables)


def lexicon_task(run: Run) -> list[Task]:
    files = _files(run)
    paths = [Path(file) for own in files.values() for file in own]
    for path in paths:
        require_fit(path)
    return [Task({}, {"files": files, "checksums": list(map(checksum, paths))})]


def _files(run: Run) -> dict[str, list[str]]:
    defaults = SAMPLE_LEXICONS if run.data == "sample" else {}
    return {kind: run.places.get(kind, defaults.get(kind, [])) for kind in LEXICONS}


def _are_held(run: Run, files: list[str]) -> bool:
    return any(set(files) <= set(held.facts["files"]) for held in run.staging.current().all("dictionary"))

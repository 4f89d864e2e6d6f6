"""The step that takes a release in: fetch it, parse it, judge it, and note what it changed."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime
from pathlib import Path

import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import read_note, replace_text
from bengali_kg.pipeline.code import RELATIONAL, code_version
from bengali_kg.pipeline.computing import Inputs, cached, compute
from bengali_kg.pipeline.declaring import Step, Task
from bengali_kg.pipeline.planning import plan_call
from bengali_kg.pipeline.run import Run
from bengali_kg.warehouse import history
from bengali_kg.warehouse.artifacts import Artifact, Current, Plan, digest_of
from bengali_kg.warehouse.checks import COMPLETE, REACHABLE, READABLE, CheckFailed
from bengali_kg.warehouse.parquet import add_table, read_table
from bengali_kg.warehouse.records import CHANGE_HISTORY, SUGGESTION_HISTORY
from bengali_kg.warehouse.schema import Table
from bengali_kg.warehouse.snapshots import read_snapshots, write_snapshot
from bengali_kg.warehouse.tables import CHANGES, SOURCE
from bengali_kg.wordnet import health
from bengali_kg.wordnet.changes import COMPARED, list_changes
from bengali_kg.wordnet.download import DOWNLOADS, copy_of, download
from bengali_kg.wordnet.lmf.file import Lexicon, is_lmf, read_lexicon
from bengali_kg.wordnet.parallel import Parallel, public_parallel, read_with_parallel
from bengali_kg.wordnet.release import Release
from bengali_kg.wordnet.sample import is_sample
from bengali_kg.wordnet.sources import NoSource, locate, public_name, url_of

LAST_LOOK = ".last_look.json"


def take_release(run: Run, step: Step) -> None:
    """Publish the source and the tables parsed from it together, so that a bad release leaves the last good one."""
    releases = history.read_log(run.store, "releases")
    if "language" in run.for_this_run:
        _require_one_language(run, releases, run.settings.language)
    source = _source(run)
    _require_one_language(run, releases, source.facts["language"])
    with _as_check():
        parsing = plan_call(run, step.makers[0], Task({}), Current([source]))
        tables = cached(run, parsing) or compute(run, parsing, Inputs(run.store, [parsing]))
    release = releases[-1] if releases else None
    if release and release["checksum"] == source.facts["checksum"]:
        changes = _changes(run, source, release, lambda: read_snapshots(run.store, CHANGE_HISTORY, release["release"]))
    else:
        changes = _admit(run, source, tables, release)
    run.remember(
        "source", "parallel", **{name: source.facts[name] for name in ("language", "lexicon") if name in source.facts}
    )
    run.staging.publish([source, *tables, changes])


def is_published(run: Run) -> bool:
    """Whether the published source is the one that the run's settings name."""
    return _held(run, **_as_named(run)) is not None


def _as_named(run: Run) -> dict[str, str]:
    """The facts of a source that its settings decide."""
    facts = {"origin": public_name(run.places["source"]), "language": run.settings.language}
    facts |= {"lexicon": run.settings.lexicon} if "lexicon" in run.for_this_run else {}
    return facts | ({"parallel": " ".join(public_parallel(run.places["parallel"]))} if "parallel" in run.places else {})


def _source(run: Run) -> Artifact:
    warn, facts = run.reporter.warn, _as_named(run)
    # Only the remembered source may fail and be stood in for. Another URL may have the same public name.
    remembered = run.is_remembered("source", "parallel")
    held = _held(run, **facts) if remembered else None
    if run.settings.keep_release:
        if not held:
            parallel = " with these parallel languages" * ("parallel" in facts)
            raise UserError(
                f"The warehouse has no release from {facts['origin']}{parallel} to keep. Run without keep_release."
            )
        return held

    absences: list[NoSource] = []

    def find(name: str) -> Path:
        try:
            return locate(name, lambda url: download(url, run.store.root / DOWNLOADS))
        except NoSource as absence:
            absences.append(absence)
            # The last download comes second, as it may be a release that failed its checks.
            url = url_of(name)
            if held or not (remembered and url and (copy := copy_of(url, run.store.root / DOWNLOADS)).exists()):
                raise
            return copy

    elsewhere = [Parallel.of(setting).source for setting in run.places.get("parallel", [])]
    try:
        paths = {name: find(name) for name in filter(None, [run.places["source"], *elsewhere])}
    except NoSource:
        if not held:
            raise
    if absences:
        problem = run.failed_checks[REACHABLE] = f"{absences[0].cause} The last good look was {_last_good_look(run)}."
        warn(f"{problem} Using the copy that the warehouse has.")
        if held:
            return held
    elif remembered or run.settings.remember_source:
        replace_text(run.store.root / LAST_LOOK, json.dumps({"time": history.now()}))
    with _as_check() if held else nullcontext():
        release, learned = _read_release(run, paths)
    facts |= learned | {"checksum": digest_of(release.checksums())}
    plan = Plan("source", code_version(source_lines, RELATIONAL), values=facts)
    return _table(run, SOURCE, plan, lambda: source_lines(release))


def _read_release(run: Run, paths: dict[str, Path]) -> tuple[Release | Lexicon, dict[str, str]]:
    """With the facts that only its content tells."""
    path, language = paths[run.places["source"]], run.settings.language
    if is_lmf(path):
        if run.places.get("parallel"):
            raise UserError("A wordnet in WN-LMF shares its ids with no other. Use --parallel ''.")
        # What is remembered of another source says nothing of this one.
        is_named = "lexicon" in run.for_this_run or run.is_remembered("source")
        lexicon = read_lexicon(path, run.settings.lexicon * is_named, run.for_this_run.get("language"))
        data = "sample" if lexicon.name.startswith("sample-") else lexicon.language
        return lexicon, {"language": lexicon.language, "lexicon": lexicon.name, "data": data}
    release = read_with_parallel(path, language, run.places.get("parallel"), paths)
    if release.skipped:
        run.reporter.warn(
            f"Skipped these files and folders, which the layout does not have: {', '.join(release.skipped)}."
        )
    return release, {"data": "sample" if is_sample(release.files[f"synsets/all.{language}"]) else language}


def source_lines(release: Release | Lexicon) -> pa.Table:
    return release.lines()


def _last_good_look(run: Run) -> str:
    looks = [*history.read_log(run.store, "releases"), read_note(run.store.root / LAST_LOOK)]
    time = max(look.get("time", "") for look in looks)
    return f"on {datetime.fromisoformat(time):%Y-%m-%d at %H:%M} UTC" if time else "not recorded"


@contextmanager
def _as_check() -> Iterator[None]:
    """A release that gives nothing to build on fails a check too, though it can't be accepted."""
    try:
        yield
    except CheckFailed:
        raise
    except UserError as error:
        raise CheckFailed(READABLE, str(error)) from error


def _admit(run: Run, source: Artifact, parsed: list[Artifact], last: history.Record | None) -> Artifact:
    """Number a new release, if it passes its checks or the user accepts it, and return its changes."""
    tables = _read(run, parsed)
    sizes = health.sizes_of(tables)
    problems = {READABLE: health.unreadable(read_table(run.store, source), tables["rejected_rows"])}
    # Any wordnet may replace the sample that a warehouse was tried out on.
    if last and (last["data"] != "sample" or _held(run, origin=source.facts["origin"])):
        problems[COMPLETE] = health.losses(last, sizes)
    for check, problem in problems.items():
        if problem and not run.settings.accept_release:
            raise CheckFailed(
                check,
                f"{problem} The warehouse is as it was. Run with --accept-release to take the release anyway, or with "
                "--keep-release to go on with the last one.",
            )
    if despite := " ".join(filter(None, problems.values())):
        run.reporter.warn(f"Accepted the release, as asked. {despite}")

    number = last["release"] + 1 if last else 1
    related = last and last["data"] == source.facts["data"]
    changes = _compare(run, tables) if related else CHANGES.schema.empty_table()
    facts = {name: value for name, value in source.facts.items() if name != "rows"}
    release = {"id": number, "release": number, "time": history.now(), **facts, **sizes}
    run.new_release = release = release | {"accepted_despite": despite or None}
    run.staging.once_shown(lambda: write_snapshot(run.store, CHANGE_HISTORY, number, changes))
    run.staging.once_shown(lambda: history.append(run.store, "releases", [release]))
    return _changes(run, source, release, lambda: changes)


def _compare(run: Run, tables: dict[str, pa.Table]) -> pa.Table:
    published = run.staging.published
    intact = [published[name] for name in COMPARED if name in published and run.store.find(published[name])]
    if len(intact) < len(COMPARED):
        run.reporter.warn("The tables of the last release are lost, so the changes in this one can't be listed.")
        return CHANGES.schema.empty_table()
    return list_changes(_read(run, intact), tables, read_snapshots(run.store, SUGGESTION_HISTORY))


def _held(run: Run, **facts: str) -> Artifact | None:
    """The published source, if these facts are true of it."""
    return next((held for held in run.staging.current().all("source") if facts.items() <= held.facts.items()), None)


def _changes(run: Run, source: Artifact, release: history.Record, rows: Callable[[], pa.Table]) -> Artifact:
    plan = Plan(
        "changes", "", {source.address: source.digest}, {"release": release["release"], "time": release["time"]}
    )
    return _table(run, CHANGES, plan, rows)


def _table(run: Run, table: Table, plan: Plan, rows: Callable[[], pa.Table]) -> Artifact:
    if found := run.store.find(plan):
        return found
    run.computed.add(plan.key)
    return add_table(run.store, plan, table.conform(rows()), dict(plan.values))


def _read(run: Run, artifacts: list[Artifact]) -> dict[str, pa.Table]:
    return {artifact.name: read_table(run.store, artifact) for artifact in artifacts}


def _require_one_language(run: Run, releases: list[history.Record], language: str) -> None:
    for release in releases:
        if release["data"] != "sample" and release["language"] != language:
            raise UserError(
                f"{run.store.root} holds {release['language'].title()}, and a warehouse keeps one language. "
                f"Use --language {release['language']}, or give {language!r} a --warehouse of its own."
            )

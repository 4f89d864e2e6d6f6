"""The step that takes a release in: fetch it, parse it, judge it, and note what it changed."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime

import pyarrow as pa

from bengali_kg.build.context import Build, table_code
from bengali_kg.errors import UserError
from bengali_kg.files import read_note, replace_text
from bengali_kg.settings.layers import load_settings, remember
from bengali_kg.warehouse import history
from bengali_kg.warehouse.artifacts import Artifact, Plan, digest_of
from bengali_kg.warehouse.checks import COMPLETE, REACHABLE, READABLE, CheckFailed
from bengali_kg.warehouse.records import CHANGE_HISTORY, SUGGESTION_HISTORY
from bengali_kg.warehouse.snapshots import read_snapshots, write_snapshot
from bengali_kg.warehouse.tables import CHANGES
from bengali_kg.wordnet import health
from bengali_kg.wordnet.changes import COMPARED, list_changes
from bengali_kg.wordnet.download import copy_of, download
from bengali_kg.wordnet.parse import parse_source
from bengali_kg.wordnet.release import read_release
from bengali_kg.wordnet.sample import is_sample
from bengali_kg.wordnet.sources import NoSource, lasting_name, locate, public_name, url_of

DOWNLOADS, LAST_LOOK = "downloads", ".last_look.json"


def wordnet(build: Build) -> list[Artifact]:
    """The source and the tables parsed from it, published together: a bad release leaves the last good one in place."""
    store, releases = build.store, history.read_log(build.store, "releases")
    _require_one_language(build, releases)
    name = lasting_name(build.settings.source, store.root.parent)
    source = _source(build, name)
    with _as_check():
        tables = build.derive(["synsets", "senses", "edges", "foreign_edges", "rejected_rows"], parse_source, [source])
    release = releases[-1] if releases else None
    if not release or release["checksum"] != source.facts["checksum"]:
        release = _admit(build, source, tables, release)
    changes = _changes(build, source, release["release"])
    with store.lock:
        remember(store.root, source=name, language=build.settings.language)
        return build.publish([source, *tables, changes])


def _source(build: Build, name: str) -> Artifact:
    language, warn, downloads = build.settings.language, build.reporter.warn, build.store.root / DOWNLOADS
    facts = {"origin": public_name(name), "language": language}
    # Only the remembered source may fail and be stood in for. Another URL may have the same public name.
    remembered = name == lasting_name(load_settings(build.store.root, {}).source, build.store.root.parent)
    held = _held(build, **facts) if remembered else None
    if build.settings.keep_release:
        if not held:
            raise UserError(f"The warehouse has no release from {facts['origin']} to keep. Run without keep_release.")
        return held
    try:
        path = locate(name, lambda url: download(url, downloads))
    except NoSource as absence:
        # The last download comes second, as it may be a release that failed its checks.
        if not (held or (remembered and (url := url_of(name)) and (path := copy_of(url, downloads)).exists())):
            raise
        problem = f"{absence.cause} The last good look was {_last_good_look(build)}."
        build.failed_checks[REACHABLE] = problem
        warn(f"{problem} Using the copy that the warehouse has.")
        if held:
            return held
    else:
        replace_text(build.store.root / LAST_LOOK, json.dumps({"time": history.now()}))
    with _as_check() if held else nullcontext():
        release = read_release(path, language)
    if release.skipped:
        warn(f"Skipped these files and folders, which the layout does not have: {', '.join(release.skipped)}.")
    facts["data"] = "sample" if is_sample(release.files[f"synsets/all.{language}"]) else language
    facts["checksum"] = digest_of(release.checksums())
    plan = Plan("source", table_code(read_release.__module__), settings=facts)
    return build.table(plan, release.lines, **facts)


def _last_good_look(build: Build) -> str:
    looks = [*history.read_log(build.store, "releases"), read_note(build.store.root / LAST_LOOK)]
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


def _admit(build: Build, source: Artifact, parsed: list[Artifact], last: history.Record | None) -> history.Record:
    """Add a new release to the history, if it passes its checks or the user accepts it."""
    tables = _read(build, parsed)
    sizes = health.sizes_of(tables)
    problems = {READABLE: health.unreadable(build.read(source), tables["rejected_rows"])}
    # Any wordnet may replace the sample that a warehouse was tried out on.
    if last and (last["data"] != "sample" or _held(build, origin=source.facts["origin"])):
        problems[COMPLETE] = health.losses(last, sizes)
    for check, problem in problems.items():
        if problem and not build.settings.accept_release:
            raise CheckFailed(
                check,
                f"{problem} The warehouse is as it was. Run with --accept-release to take the release anyway, or with "
                "--keep-release to go on with the last one. In the Launchpad they are accept_release and keep_release.",
            )
    if despite := " ".join(filter(None, problems.values())):
        build.reporter.warn(f"Accepted the release, as asked. {despite}")

    number = last["release"] + 1 if last else 1
    related = last and last["data"] == source.facts["data"]
    changes = _compare(build, tables) if related else CHANGES.schema.empty_table()
    write_snapshot(build.store, CHANGE_HISTORY, number, changes)
    release = {"id": number, "release": number, "time": history.now(), **source.facts, **sizes}
    history.append(build.store, "releases", [release | {"accepted_despite": despite or None}])
    return release


def _compare(build: Build, tables: dict[str, pa.Table]) -> pa.Table:
    published = build.store.read_manifest().published
    intact = [published[name] for name in COMPARED if name in published and build.store.find(published[name])]
    if len(intact) < len(COMPARED):
        build.reporter.warn("The tables of the last release are lost, so the changes in this one can't be listed.")
        return CHANGES.schema.empty_table()
    return list_changes(_read(build, intact), tables, read_snapshots(build.store, SUGGESTION_HISTORY))


def _held(build: Build, **facts: str) -> Artifact | None:
    """The published source, if these facts are true of it."""
    return next((held for held in build.store.current().all("source") if facts.items() <= held.facts.items()), None)


def _changes(build: Build, source: Artifact, release: int) -> Artifact:
    plan = Plan("changes", table_code(), [source], {"release": release})
    return build.table(plan, lambda: read_snapshots(build.store, CHANGE_HISTORY, release), release=release)


def _read(build: Build, artifacts: list[Artifact]) -> dict[str, pa.Table]:
    return {artifact.name: build.read(artifact) for artifact in artifacts}


def _require_one_language(build: Build, releases: list[history.Record]) -> None:
    for release in releases:
        if release["data"] != "sample" and release["language"] != build.settings.language:
            raise UserError(
                f"{build.store.root} holds {release['language'].title()}, and a warehouse keeps one language. "
                f"Leave out --language, or give {build.settings.language!r} a --warehouse of its own."
            )

"""The artifacts on disk, and the manifest that says which of them are published."""

import json
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import checksum, draft_of, file_state, replace_text
from bengali_kg.warehouse.artifacts import Artifact, Current, Plan, digest_of

FORMAT = 2
RECORD = "artifact.json"
PARQUET = "table.parquet"
DECISIONS = "decisions"


class Manifest(NamedTuple):
    published: dict[str, Artifact]  # by address
    previous: set[str]  # the keys of what was last put out of date, of each name
    unfinished: list[list[str]]  # the keys of what the last runs that did not finish had made


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.manifest = root / "manifest.json"
        self.decisions_log = root / "history" / f"{DECISIONS}.jsonl"
        # Held for every change to a file that runs share: the manifest, the history, the settings, the catalogue.
        self.lock = FileLock(root / ".lock")
        self._intact: dict[str, Artifact] = {}  # by key, so that a run hashes each one once
        self._log_digests: dict[object, str] = {}  # likewise, by the state of the file

    def folder(self, artifact: Artifact | Plan) -> Path:
        return self.root / f"artifacts/{artifact.name}/{artifact.key}"

    def folders(self) -> list[Path]:
        """Those of all artifacts, published or not. Each is named by its key."""
        return list(self.root.glob("artifacts/*/" + "[0-9a-f]" * 24))

    def find(self, plan: Artifact | Plan) -> Artifact | None:
        """The artifact that was made for `plan`, if there is one and it is intact."""
        if plan.key not in self._intact:
            with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
                artifact = Artifact.of(json.loads((self.folder(plan) / RECORD).read_bytes()))
                if artifact.checksum == _checksum(self.folder(plan)):
                    self._intact[plan.key] = artifact
        return self._intact.get(plan.key)

    def add(self, plan: Plan, write: Callable[[Path], object], facts: dict[str, Any], digest: str = "") -> Artifact:
        """Keep the files that `write` puts in a folder, without publishing them. Their digest is that of their bytes,
        unless one is given.
        """
        folder = self.folder(plan)
        draft = draft_of(folder)
        draft.mkdir(parents=True)
        try:
            write(draft)
            written = _checksum(draft)
            artifact = Artifact(
                plan.name, plan.labels, plan.key, digest or written, written, _sizes(draft), dict(plan.inputs), facts
            )
            (draft / RECORD).write_bytes(json.dumps(asdict(artifact)).encode())
            shutil.rmtree(folder, ignore_errors=True)
            draft.rename(folder)
            self._intact[plan.key] = artifact
            return artifact
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def current(self, published: Mapping[str, Artifact] | None = None) -> Current:
        """An artifact whose files are gone or cut short counts as unpublished. `find` looks closer, at their hash."""
        published = self.read_manifest().published if published is None else published
        return Current([*filter(self._is_whole, published.values()), self.decisions()])

    def wanted_keys(self, published: Mapping[str, Artifact]) -> set[str]:
        """Those that are current by lineage alone: a damaged input will be rebuilt, and what stands on it is of use."""
        return Current([*published.values(), self.decisions()]).keys()

    def decisions(self) -> Artifact:
        """The reviewers' log as it is now, in the form of an artifact, so that it can be an input like any other."""
        if (state := file_state(self.decisions_log)) not in self._log_digests:
            self._log_digests = {state: digest_of(checksum(self.decisions_log) if state else None)}
        digest = self._log_digests[state]
        return Artifact(DECISIONS, {}, key=digest, digest=digest, checksum=digest, sizes={}, inputs={}, facts={})

    def _is_whole(self, artifact: Artifact) -> bool:
        try:
            return all((self.folder(artifact) / name).stat().st_size == size for name, size in artifact.sizes.items())
        except FileNotFoundError:
            return False

    def write_manifest(self, manifest: Manifest) -> None:
        records = [asdict(artifact) for artifact in manifest.published.values()]
        content = {"format": FORMAT, "artifacts": records, "previous": sorted(manifest.previous)}
        replace_text(self.manifest, json.dumps(content | {"unfinished": manifest.unfinished}))

    def read_manifest(self) -> Manifest:
        if not self.manifest.exists():
            return Manifest({}, set(), [])
        try:
            manifest = json.loads(self.manifest.read_bytes())
            if manifest["format"] > FORMAT:
                raise UserError(f"{self.root} was written by a newer bengali-kg. Upgrade to open it.")
            published = {artifact.address: artifact for artifact in map(Artifact.of, manifest["artifacts"])}
            return Manifest(published, set(manifest.get("previous", [])), manifest.get("unfinished", []))
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(
                f"{self.manifest} is damaged, or is not a warehouse's. If this is a warehouse, delete that file: "
                "`bengali-kg run` will restore it. Repeat your other recipes and searches next, or they are lost."
            ) from error


def _content(folder: Path) -> list[Path]:
    return [path for path in folder.glob("[!.]*") if path.name != RECORD]


def _sizes(folder: Path) -> dict[str, int]:
    return {path.name: path.stat().st_size for path in _content(folder)}


def _checksum(folder: Path) -> str:
    return digest_of({path.name: checksum(path) for path in _content(folder)})

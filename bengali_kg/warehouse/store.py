"""The artifacts on disk, and the manifest that says which of them are published."""

import json
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from bengali_kg.errors import UserError
from bengali_kg.files import checksum, draft_of, replace_text
from bengali_kg.warehouse.artifacts import Artifact, Current, Plan, digest_of

FORMAT = 1
RECORD = "artifact.json"
PARQUET = "table.parquet"


class Manifest(NamedTuple):
    published: dict[str, Artifact]  # by slot
    previous: set[str]  # the keys of what the last run to replace anything put out of date

    def current_keys(self) -> set[str]:
        """By lineage alone: a damaged input will be rebuilt, and what stands on it is still wanted."""
        return {artifact.key for artifact in Current(self.published.values()).artifacts}


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.manifest = root / "manifest.json"
        # Held for every change to a file that runs share: the manifest, the history, the settings, the catalogue.
        self.lock = FileLock(root / ".lock")
        self._intact: dict[str, Artifact] = {}  # by key, so that a run hashes each one once
        self._replaced: set[str] = set()

    def folder(self, artifact: Artifact | Plan) -> Path:
        return self.root / f"artifacts/{artifact.name}/{artifact.key}"

    def folders(self) -> list[Path]:
        """Those of all artifacts, published or not. Each is named by its key."""
        return list(self.root.glob("artifacts/*/" + "[0-9a-f]" * 24))

    def find(self, plan: Artifact | Plan) -> Artifact | None:
        """The artifact that was made for `plan`, if there is one and it is intact."""
        if plan.key not in self._intact:
            with suppress(FileNotFoundError, ValueError, TypeError):
                artifact = Artifact(**json.loads((self.folder(plan) / RECORD).read_bytes()))
                if artifact.digest == _digest(self.folder(plan)):
                    self._intact[plan.key] = artifact
        return self._intact.get(plan.key)

    def add(self, plan: Plan, write: Callable[[Path], None], **facts: Any) -> Artifact:
        """Keep the files that `write` puts in the folder that it is given. They are not published yet."""
        folder = self.folder(plan)
        draft = draft_of(folder)
        draft.mkdir(parents=True)
        try:
            write(draft)
            artifact = Artifact(
                plan.name, plan.labels, plan.key, _digest(draft), _sizes(draft), plan.input_digests, facts
            )
            (draft / RECORD).write_bytes(json.dumps(asdict(artifact)).encode())
            with self.lock:
                if from_another_run := self.find(plan):
                    return from_another_run
                shutil.rmtree(folder, ignore_errors=True)
                draft.rename(folder)
            return artifact
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def publish(self, artifacts: Iterable[Artifact], withdraw: Iterable[Artifact] = ()) -> None:
        """Empty the slots of `withdraw` and put `artifacts` in theirs, all at once."""
        with self.lock:
            before, emptied = self.read_manifest(), {artifact.slot for artifact in withdraw}
            kept = {slot: artifact for slot, artifact in before.published.items() if slot not in emptied}
            after = before._replace(published=kept | {artifact.slot: artifact for artifact in artifacts})
            if after != before:
                # After the loss of the manifest, anything may have been current.
                was = before.current_keys() if self.manifest.exists() else {folder.name for folder in self.folders()}
                self._replaced |= was - after.current_keys()
                self.write_manifest(after._replace(previous=self._replaced or before.previous))

    def current(self) -> Current:
        """An artifact whose files are gone or cut short counts as unpublished. `find` looks closer, at their hash."""
        return Current(found for found in self.read_manifest().published.values() if self._is_whole(found))

    def _is_whole(self, artifact: Artifact) -> bool:
        try:
            return all((self.folder(artifact) / name).stat().st_size == size for name, size in artifact.sizes.items())
        except FileNotFoundError:
            return False

    def write_manifest(self, manifest: Manifest) -> None:
        records = [asdict(artifact) for artifact in manifest.published.values()]
        content = {"format": FORMAT, "artifacts": records, "previous": sorted(manifest.previous)}
        replace_text(self.manifest, json.dumps(content))

    def read_manifest(self) -> Manifest:
        if not self.manifest.exists():
            return Manifest({}, set())
        try:
            manifest = json.loads(self.manifest.read_bytes())
            if manifest["format"] > FORMAT:
                raise UserError(f"{self.root} was written by a newer bengali-kg. Upgrade to open it.")
            artifacts = (Artifact(**record) for record in manifest["artifacts"])
            return Manifest({artifact.slot: artifact for artifact in artifacts}, set(manifest.get("previous", [])))
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(
                f"{self.manifest} is damaged, or is not a warehouse's. If this is a warehouse, delete that file: "
                "`bengali-kg run` will restore it. Repeat your other recipes and searches next, or they are lost."
            ) from error


def _content(folder: Path) -> list[Path]:
    return [path for path in folder.glob("[!.]*") if path.name != RECORD]


def _sizes(folder: Path) -> dict[str, int]:
    return {path.name: path.stat().st_size for path in _content(folder)}


def _digest(folder: Path) -> str:
    return digest_of({path.name: checksum(path) for path in _content(folder)})

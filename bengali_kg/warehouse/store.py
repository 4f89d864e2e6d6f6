"""The artifacts on disk, and the manifest that says which of them are published."""

import hashlib
import json
import shutil
import uuid
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock

from bengali_kg.errors import UserError
from bengali_kg.files import replace_text
from bengali_kg.warehouse.artifacts import Artifact, Current, Plan, digest_of

FORMAT = 1
RECORD = "artifact.json"
PARQUET = "table.parquet"


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.manifest = root / "manifest.json"
        # Held for every change to a file that runs share: the manifest, the history, the settings, the catalogue.
        self.lock = FileLock(root / ".lock")

    def folder(self, artifact: Artifact | Plan) -> Path:
        return self.root / f"artifacts/{artifact.name}/{artifact.key}"

    def find(self, plan: Plan) -> Artifact | None:
        """The artifact that was made for `plan`, if there is one and it is intact."""
        folder = self.folder(plan)
        try:
            artifact = Artifact(**json.loads((folder / RECORD).read_bytes()))
            return artifact if artifact.digest == _digest(folder) else None
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def add(self, plan: Plan, write: Callable[[Path], None], **facts: Any) -> Artifact:
        """Keep the files that `write` puts in the folder that it is given. They are not published yet."""
        folder = self.folder(plan)
        draft = folder.with_name(f".{uuid.uuid4().hex}.tmp")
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
            before, emptied = self._published(), {artifact.slot for artifact in withdraw}
            after = {slot: artifact for slot, artifact in before.items() if slot not in emptied}
            after |= {artifact.slot: artifact for artifact in artifacts}
            if after != before:
                records = [asdict(artifact) for artifact in after.values()]
                replace_text(self.manifest, json.dumps({"format": FORMAT, "artifacts": records}))

    def current(self) -> Current:
        """An artifact whose files are gone or cut short counts as unpublished. `find` looks closer, at their hash."""
        return Current(found for found in self._published().values() if self._is_whole(found))

    def _is_whole(self, artifact: Artifact) -> bool:
        try:
            return all((self.folder(artifact) / name).stat().st_size == size for name, size in artifact.sizes.items())
        except FileNotFoundError:
            return False

    def _published(self) -> dict[str, Artifact]:
        if not self.manifest.exists():
            return {}
        try:
            manifest = json.loads(self.manifest.read_bytes())
            if manifest["format"] > FORMAT:
                raise UserError(f"{self.root} was written by a newer bengali-kg. Upgrade to open it.")
            return {artifact.slot: artifact for artifact in (Artifact(**record) for record in manifest["artifacts"])}
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(
                f"{self.manifest} is damaged, or is not a warehouse's. If this is a warehouse, delete that file: "
                "`bengali-kg run` will restore it."
            ) from error


def _content(folder: Path) -> list[Path]:
    return [path for path in folder.glob("[!.]*") if path.name != RECORD]


def _sizes(folder: Path) -> dict[str, int]:
    return {path.name: path.stat().st_size for path in _content(folder)}


def _digest(folder: Path) -> str:
    hashes = {}
    for path in _content(folder):
        with path.open("rb") as file:
            hashes[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
    return digest_of(hashes)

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
        return self.root / "artifacts" / artifact.name / artifact.key

    def find(self, plan: Plan) -> Artifact | None:
        """The artifact that was made for `plan`, if there is one and it is intact."""
        folder = self.folder(plan)
        try:
            artifact = Artifact(**json.loads((folder / RECORD).read_bytes()))
            return artifact if artifact.digest == _content_digest(folder) else None
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def add(self, plan: Plan, write: Callable[[Path], None], **facts: Any) -> Artifact:
        """Keep the files that `write` puts in the folder that it is given. They are not published yet."""
        folder = self.folder(plan)
        draft = folder.with_name(f".{uuid.uuid4().hex}.tmp")
        draft.mkdir(parents=True)
        try:
            write(draft)
            artifact = Artifact(plan.name, plan.labels, plan.key, _content_digest(draft), plan.input_digests, facts)
            (draft / RECORD).write_bytes(json.dumps(asdict(artifact)).encode())
            with self.lock:
                if from_another_run := self.find(plan):
                    return from_another_run
                shutil.rmtree(folder, ignore_errors=True)
                draft.rename(folder)
            return artifact
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def publish(self, artifacts: Iterable[Artifact]) -> None:
        """Put `artifacts` in their slots, all at once."""
        with self.lock:
            before = self._published()
            after = before | {artifact.slot: artifact for artifact in artifacts}
            if after != before:
                records = [asdict(artifact) for artifact in after.values()]
                replace_text(self.manifest, json.dumps({"format": FORMAT, "artifacts": records}))

    def current(self) -> Current:
        return Current(self._published().values())

    def _published(self) -> dict[str, Artifact]:
        if not self.manifest.exists():
            return {}
        try:
            manifest = json.loads(self.manifest.read_bytes())
        except ValueError as error:
            raise UserError(f"{self.manifest} is damaged. Delete it: `bengali-kg run` will restore it.") from error
        if manifest["format"] > FORMAT:
            raise UserError(f"{self.root} was written by a newer bengali-kg. Upgrade to open it.")
        return {artifact.slot: artifact for artifact in (Artifact(**record) for record in manifest["artifacts"])}


def _content_digest(folder: Path) -> str:
    hashes = {}
    for path in folder.glob("[!.]*"):
        if path.name != RECORD:
            with path.open("rb") as file:
                hashes[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
    return digest_of(hashes)

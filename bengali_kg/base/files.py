"""Paths, and writing a file so that readers, and a crash, see all of it or none of it."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

DRAFTS = "." + "[0-9a-f]" * 32 + ".tmp*"  # the pattern of what a killed writer leaves


def absolute(path: str | os.PathLike[str], base: Path = Path()) -> Path:
    return (base / os.path.expanduser(path)).resolve()  # noqa: PTH111 (pathlib raises on a name such as ~draft)


def draft_of(path: Path) -> Path:
    return path.parent / f".{uuid.uuid4().hex}.tmp"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write to. It becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(path)
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def replace_text(path: Path, text: str, mode: int = 0o666) -> None:
    with replacing(path) as draft:
        draft.touch(mode)
        draft.write_bytes(text.encode())


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_state(path: Path) -> tuple[int, int, int] | None:
    """What changes when the file does, and is quicker to get than its checksum."""
    if not path.exists():
        return None
    found = path.stat()
    return found.st_ino, found.st_size, found.st_mtime_ns


def read_note(path: Path) -> dict[str, Any]:
    """A JSON file that only saves work, so that one which is lost or damaged counts as empty."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}

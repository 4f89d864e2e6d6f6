"""`warehouse.duckdb`: the views as a file, generated for outside clients and renamed into place."""

import hashlib
import json
from collections.abc import Callable
from itertools import count
from pathlib import Path

import duckdb

from bengali_kg.files import replace_text, replacing
from bengali_kg.warehouse.artifacts import digest_of
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.views import view_script

OLDEST_CLIENT = "v1.0.0"


def refresh_catalogue(store: Store, warn: Callable[[str], None]) -> None:
    """Bring the file up to date, without waiting for a client that has it open or losing what one put in it."""
    path, stamp = store.root / "warehouse.duckdb", store.root / ".catalogue.json"
    with store.lock:
        script = view_script(store)
        generated = json.loads(stamp.read_bytes()) if stamp.exists() else {}
        if path.exists() and generated.get("script") == digest_of(script):
            return
        try:
            with replacing(path) as draft:
                with duckdb.connect(draft, config={"storage_compatibility_version": OLDEST_CLIENT}) as connection:
                    connection.execute(f"BEGIN; {script}; COMMIT")
                checksum = _checksum(draft)
                if reason := _reason_to_keep(path, generated.get("checksum")):
                    warn(
                        f"{path.name} {reason}, so it was moved to {_move_aside(path).name}. Reconnect for new results."
                    )
        except PermissionError:  # Windows won't rename a file that is open
            warn(f"{path.name} is open in another program and shows old results. Close it and run again.")
            return
        except duckdb.Error as error:  # such as a damaged table, which a later step may yet rebuild
            warn(f"{path.name} was not updated: {error}")
            return
        replace_text(stamp, json.dumps({"script": digest_of(script), "checksum": checksum}))


def _reason_to_keep(path: Path, checksum: str | None) -> str | None:
    # A write-ahead log that stayed would be replayed into the new file.
    if _log_of(path).exists() or (path.exists() and _checksum(path) != checksum):
        return "has changes that a client made"
    if path.exists():
        try:
            duckdb.connect(path, read_only=True).close()
        except duckdb.Error:
            # What that client saves later goes to the file that it has open, which must therefore keep a name.
            return "is open for writing in a client"
    return None


def _move_aside(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}_kept_{number}") for number in count(1))
    aside = next(name for name in names if not name.exists() and not _log_of(name).exists())
    for old, new in [(_log_of(path), _log_of(aside)), (path, aside)]:
        if old.exists():
            old.rename(new)
    return aside


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()

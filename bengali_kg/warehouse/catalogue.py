"""`warehouse.duckdb`: the views as a file, generated for outside clients and renamed into place."""

import json
import os
from collections.abc import Callable
from itertools import count
from pathlib import Path

import duckdb

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import checksum, read_note, replace_text, replacing
from bengali_kg.warehouse.artifacts import digest_of
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.views import view_script

OLDEST_CLIENT = "v1.0.0"
CATALOGUE, STAMP = "warehouse.duckdb", ".catalogue.json"


def refresh_catalogue(store: Store, warn: Callable[[str], None]) -> None:
    """Bring the file up to date, without waiting for a client that has it open or losing what one put in it."""
    try:
        with store.lock:
            _refresh(store, warn)
    except PermissionError:  # Windows won't read or rename a file that a client has open
        warn(f"{CATALOGUE} is open in another program and shows old results. Close it and run again.")
    except (duckdb.Error, UserError) as error:  # such as a damaged table, which a later step may yet rebuild
        warn(f"{CATALOGUE} was not updated: {error}")


def _refresh(store: Store, warn: Callable[[str], None]) -> None:
    path, script, stamp = store.root / CATALOGUE, view_script(store, comments=True), read_note(store.root / STAMP)
    found = checksum(path) if path.exists() else None
    in_place = found == stamp.get("checksum") or (found != stamp.get("replaces") and not _is_damaged(path))
    if found and in_place and stamp.get("script") == digest_of(script):
        return
    with replacing(path) as draft:
        with duckdb.connect(draft, config={"storage_compatibility_version": OLDEST_CLIENT}) as connection:
            connection.execute(script)
        if reason := _reason_to_keep(path, ours=found in (stamp.get("checksum"), stamp.get("replaces"))):
            aside, found = _move_aside(path), None
            warn(f"{path.name} {reason}, so it was moved to {aside.name}. Reconnect for new results.")
        # The stamp comes first and names both files, so that it holds wherever a kill falls.
        stamp = {"root": str(store.root), "script": digest_of(script), "checksum": checksum(draft)}
        replace_text(store.root / STAMP, json.dumps(stamp | {"replaces": found}))


def follow_move(store: Store, warn: Callable[[str], None]) -> None:
    """The file holds absolute paths, which a moved or copied warehouse has to renew."""
    if read_note(store.root / STAMP).get("root", str(store.root)) != str(store.root) and os.access(store.root, os.W_OK):
        refresh_catalogue(store, warn)


def _is_damaged(path: Path) -> bool:
    try:
        duckdb.connect(path, read_only=True).close()
    except duckdb.Error as error:
        return not isinstance(error, duckdb.ConnectionException) and "lock on file" not in str(error)
    return False


def _reason_to_keep(path: Path, ours: bool) -> str | None:
    # A write-ahead log that stayed would be replayed into the new file.
    if _log_of(path).exists() or (path.exists() and not ours):
        return "was changed by another program"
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

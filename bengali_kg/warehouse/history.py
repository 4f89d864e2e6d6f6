"""What can't be rebuilt, apart from the cache: logs of JSON lines that are only ever added to, and snapshots."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import replace_text
from bengali_kg.warehouse.store import Store

FORMAT = 2
Log = Literal["releases", "trainings", "evaluations"]
Record = dict[str, Any]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def log_path(store: Store, log: Log) -> Path:
    return store.root / "history" / f"{log}.jsonl"


def snapshot_path(store: Store, table: str, release: int) -> Path:
    return store.root / "history" / table / f"{release}.parquet"


def snapshot_files(store: Store, table: str) -> list[Path]:
    return sorted(path for path in (store.root / "history" / table).glob("*.parquet") if path.stem.isdecimal())


def read_log(store: Store, log: Log) -> list[Record]:
    path = log_path(store, log)
    try:
        records = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()] if path.exists() else []
    except ValueError as error:
        raise UserError(f"A line of {path} is not JSON ({error}). Mend it, or restore the file.") from error
    if any(record["format"] > FORMAT for record in records):
        raise UserError(f"{path} was written by a newer bengali-kg. Upgrade to open it.")
    return records


def append(store: Store, log: Log, records: Iterable[Record]) -> None:
    """Add the records that the log does not have yet, by their `id` and their `revision`, if they have one."""
    with store.lock:
        old = read_log(store, log)
        known = set(map(_identity, old))
        if new := [{"format": FORMAT, **record} for record in records if _identity(record) not in known]:
            replace_text(log_path(store, log), "".join(json.dumps(record) + "\n" for record in old + new))


def _identity(record: Record) -> tuple[object, object]:
    return record["id"], record.get("revision")

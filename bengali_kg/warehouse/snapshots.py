"""Tables that are kept for each release, as Parquet in the history."""

from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from bengali_kg.base.files import checksum, replacing
from bengali_kg.base.relational import query
from bengali_kg.warehouse.history import snapshot_files, snapshot_path
from bengali_kg.warehouse.records import SNAPSHOTS
from bengali_kg.warehouse.schema import Table
from bengali_kg.warehouse.store import Store


def write_snapshot(store: Store, table: Table, release: int, rows: pa.Table) -> None:
    rows = table.conform(rows.append_column("release", pa.repeat(release, len(rows))))
    with store.lock, replacing(snapshot_path(store, table.name, release)) as draft:
        pq.write_table(rows, draft, compression="zstd", write_page_checksum=True)


def add_to_snapshot(store: Store, table: Table, release: int, rows: pa.Table) -> None:
    """A row replaces the one with its key, and no other is lost."""
    old, key = read_snapshots(store, table, release), ", ".join(table.key)
    if len(query("FROM rows EXCEPT FROM old", rows=rows, old=old)):
        merged = query(f"FROM rows UNION ALL FROM old ANTI JOIN rows USING ({key}) ORDER BY ALL", rows=rows, old=old)
        write_snapshot(store, table, release, merged)


def read_snapshots(store: Store, table: Table, release: int | None = None) -> pa.Table:
    """The rows of one release, or else of all, without the column `release`."""
    files = [file for file in snapshot_files(store, table.name) if release in (None, int(file.stem))]
    parts = [table.schema.empty_table(), *(table.conform(_read(file)) for file in files)]
    return pa.concat_tables(parts).drop_columns("release")


def set_damaged_aside(store: Store, warn: Callable[[str], None]) -> None:
    """One such file would keep every view from opening. Nothing can rebuild it, so it is never deleted."""
    for path in (path for table in SNAPSHOTS for path in snapshot_files(store, table.name)):
        try:
            _read(path)
        except OSError, pa.ArrowInvalid:
            aside = path.rename(path.with_suffix(f".damaged-{checksum(path)[:8]}"))
            warn(f"{path} is damaged, and is now {aside.name}. Restore it from a backup to get its rows back.")


def _read(path: Path) -> pa.Table:
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        return file.read()

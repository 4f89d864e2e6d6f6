"""Tables that are kept for each release, as Parquet in the history."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from bengali_kg.errors import UserError
from bengali_kg.files import replacing
from bengali_kg.relational import query
from bengali_kg.warehouse.history import snapshot_folder
from bengali_kg.warehouse.schema import Table
from bengali_kg.warehouse.store import Store


def write_snapshot(store: Store, table: Table, release: int, rows: pa.Table) -> None:
    rows = table.conform(rows.append_column("release", pa.repeat(release, len(rows))))
    with store.lock, replacing(snapshot_folder(store, table.name) / f"{release}.parquet") as draft:
        pq.write_table(rows, draft, compression="zstd", write_page_checksum=True)


def add_to_snapshot(store: Store, table: Table, release: int, rows: pa.Table) -> None:
    """A row replaces the one with its key, and no other is lost."""
    old, key = read_snapshots(store, table, release), ", ".join(table.key)
    if len(query("FROM rows EXCEPT FROM old", rows=rows, old=old)):
        merged = query(f"FROM rows UNION ALL FROM old ANTI JOIN rows USING ({key}) ORDER BY ALL", rows=rows, old=old)
        write_snapshot(store, table, release, merged)


def read_snapshots(store: Store, table: Table, release: int | None = None) -> pa.Table:
    """The rows of one release, or else of all, without the column `release`."""
    files = snapshot_folder(store, table.name).glob(f"{release or '[0-9]*'}.parquet")
    parts = [table.schema.empty_table(), *(table.conform(_read(file)) for file in files)]
    return pa.concat_tables(parts).drop_columns("release")


def _read(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            return file.read()
    except (OSError, pa.ArrowInvalid) as error:
        raise UserError(f"{path} is damaged ({error}). Restore it, or delete it to go on without it.") from error

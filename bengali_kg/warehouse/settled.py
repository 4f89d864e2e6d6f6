"""The tables that follow from the log of verdicts and the release. They are kept as files, for the views to read.

They are no assets, since they must be current as soon as the log changes, and not at the next run.
"""

import json
import os
import tempfile
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from bengali_kg.base.files import checksum, read_note, replace_text, replacing
from bengali_kg.warehouse import records, tables
from bengali_kg.warehouse.artifacts import Current, digest_of
from bengali_kg.warehouse.store import DECISIONS, Store

if TYPE_CHECKING:
    import pyarrow as pa

    from bengali_kg.editing.settlement import Settlement
    from bengali_kg.editing.verdicts import Entry

OF_VERDICTS = (records.DECISION_LOG, records.DECISIONS, records.EDITS, records.ACCEPTED_LINKS)
SETTLED = (*OF_VERDICTS, records.EDITED_SYNSETS, records.EDITED_EDGES)
_RELEASE = (tables.SYNSETS, tables.EDGES, tables.FOREIGN_EDGES, tables.BASE_SYNSETS, tables.BASE_EDGES)
FOLDER, STAMP = "settled", ".made_from.json"


def settled_folder(store: Store, settlement: Settlement | None = None) -> Path:
    """With a Parquet file for each of `SETTLED`. A caller that holds the lock may give what the log now settles."""
    folder = store.root / FOLDER
    with _lock(store):
        if read_note(folder / STAMP) != _state(folder, key := _key(store.current())):
            import pyarrow.parquet as pq

            folder = folder if os.access(store.root, os.W_OK) else Path(tempfile.mkdtemp(prefix="bengali-kg-"))
            for name, rows in settled_tables(settlement or read_settlement(store)).items():
                with replacing(folder / f"{name}.parquet") as draft:
                    pq.write_table(rows, draft)
            replace_text(folder / STAMP, json.dumps(_state(folder, key)))
    return folder


def read_decisions(store: Store) -> list[Entry]:
    from bengali_kg.editing.log import read_entries

    with _lock(store):
        return read_entries(store.decisions_log)


def read_settlement(store: Store) -> Settlement:
    from bengali_kg.editing.settlement import settle
    from bengali_kg.warehouse.parquet import read_table

    current, release = store.current(), {}
    for table in _RELEASE:
        found = current.all(table.name)
        release[table.name] = read_table(store, found[0]) if found else table.schema.empty_table()
    if not current.all("base_synsets"):  # until the first run on a manifest of format 1
        release["base_synsets"] = release["synsets"]
    return settle(read_decisions(store), **release)


def settled_tables(settlement: Settlement) -> dict[str, pa.Table]:
    import pyarrow as pa

    from bengali_kg.editing import rows

    edited = rows.edited_tables(settlement)
    found = [*rows.verdict_rows(settlement), list(rows.edit_rows(settlement)), rows.accepted_link_rows(settlement)]
    of_verdicts = {
        table.name: pa.Table.from_pylist(own, pa.schema(field.with_nullable(True) for field in table.schema))
        for table, own in zip(OF_VERDICTS, found, strict=True)
    }
    return of_verdicts | {f"edited_{table.name}": table.conform(edited[table.name]) for table in _RELEASE[:2]}


def _lock(store: Store) -> AbstractContextManager[object]:
    return store.lock if os.access(store.root, os.W_OK) else nullcontext()


def _key(current: Current) -> str:
    names = [DECISIONS, *(table.name for table in _RELEASE)]
    code = [Path(__file__), Path(records.__file__), *sorted(Path(__file__).parents[1].glob("editing/*.py"))]
    return digest_of([*(found.digest for name in names for found in current.all(name)), *map(checksum, code)])


def _state(folder: Path, key: str) -> dict[str, str]:
    return {"key": key} | {path.name: checksum(path) for path in folder.glob("*.parquet")}

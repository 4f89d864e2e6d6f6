"""Tables as artifacts."""

import hashlib
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bengali_kg.warehouse.artifacts import Artifact, Plan, digest_of
from bengali_kg.warehouse.store import PARQUET, Store


def add_table(store: Store, plan: Plan, rows: pa.Table, facts: dict[str, Any]) -> Artifact:
    """Keep `rows`, which are in their declared schema."""
    facts = {"rows": len(rows), **facts}
    return store.add(plan, lambda folder: pq.write_table(rows, folder / PARQUET), facts, digest_of_values(rows))


def digest_of_values(rows: pa.Table) -> str:
    """The same for the same names and values, whatever wrote them and however they lie in memory."""
    hashes = {name: hashlib.sha256() for name in rows.column_names}
    for name, running in hashes.items():
        for part in _canonical(rows[name].combine_chunks()):
            running.update(part)
    return digest_of({name: running.hexdigest() for name, running in hashes.items()})


def _canonical(values: pa.Array) -> Iterator[bytes]:
    values = values.storage if isinstance(values, pa.ExtensionArray) else values
    yield values.is_null().to_numpy(zero_copy_only=False).tobytes()
    values = values.drop_null()
    if pa.types.is_list(values.type):
        yield from _canonical(values.value_lengths())
        yield from _canonical(values.flatten())
    elif pa.types.is_string(values.type):
        yield from _canonical(pc.binary_length(values))
        yield pc.binary_join(pa.ListArray.from_arrays([0, len(values)], values), "")[0].as_buffer().to_pybytes()
    else:
        yield values.to_numpy(zero_copy_only=False).tobytes()


def read_table(store: Store, artifact: Artifact) -> pa.Table:
    with pq.ParquetFile(store.folder(artifact) / PARQUET) as file:
        return file.read()


def first_rows(store: Store, artifact: Artifact, count: int) -> list[dict[str, Any]]:
    with pq.ParquetFile(store.folder(artifact) / PARQUET) as file:
        return next((batch.to_pylist() for batch in file.iter_batches(count)), [])

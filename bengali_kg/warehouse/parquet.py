"""Tables as artifacts."""

from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from bengali_kg.warehouse.artifacts import Artifact, Plan
from bengali_kg.warehouse.store import PARQUET, Store
from bengali_kg.warehouse.tables import TABLES


def add_table(store: Store, plan: Plan, rows: pa.Table, **facts: Any) -> Artifact:
    """Keep `rows`, with the plan's labels as columns, in the table's declared schema."""
    for label, value in plan.labels.items():
        rows = rows.append_column(label, pa.repeat(value, len(rows)))
    rows = TABLES[plan.name].conform(rows)
    return store.add(plan, lambda folder: pq.write_table(rows, folder / PARQUET), rows=len(rows), **facts)


def read_table(store: Store, artifact: Artifact) -> pa.Table:
    with pq.ParquetFile(store.folder(artifact) / PARQUET) as file:
        return file.read()


def first_rows(store: Store, artifact: Artifact, count: int) -> list[dict[str, Any]]:
    with pq.ParquetFile(store.folder(artifact) / PARQUET) as file:
        return next((batch.to_pylist() for batch in file.iter_batches(count)), [])

"""Gathering what an export needs. Each function returns a line that says what it did."""

from pathlib import Path

import duckdb
import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.export.iwn import write_iwn
from bengali_kg.export.lmf import write_lmf
from bengali_kg.review.state import ReviewState
from bengali_kg.warehouse.decisions import standing
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.views import connect
from bengali_kg.wordnet.relations import forward_link


def export_iwn(store: Store, folder: Path) -> str:
    store.current().one("edges")
    with connect(store) as connection:
        source, rejected, synsets, foreign = (
            connection.table(name).to_arrow_table() for name in ("source", "rejected_rows", "synsets", "foreign_edges")
        )
        write_iwn(folder, source, rejected, synsets, pa.concat_tables([_edges(connection), foreign]))
        return f"Wrote {folder}. {standing(connection)}"


def export_lmf(store: Store, folder: Path) -> str:
    source = store.current().one("source")
    with connect(store) as connection:
        provenance = {
            forward_link(head, name, tail): {
                "dc:contributor": ", ".join(reviewers),
                "dc:date": time.date().isoformat(),
                "dc:source": "Accepted in a review with bengali-kg",
                **({"note": note} if note else {}),
            }
            for head, name, tail, reviewers, time, note in connection.execute("FROM accepted_links").fetchall()
        }
        paths = write_lmf(folder, source, connection.table("synsets").to_arrow_table(), _edges(connection), provenance)
        return f"Wrote {paths[0]} and {paths[1]}. {standing(connection)}"


def _edges(connection: duckdb.DuckDBPyConnection) -> pa.Table:
    edges, review = connection.table("edges").to_arrow_table(), ReviewState.seen_by(connection)
    # An import can't close a cycle, but an update of the wordnet can, with a link that was accepted before.
    for (head, name, tail), synsets in review.closing_cycles(edges).items():
        raise UserError(
            f"The accepted link {head} {name} {tail} closes a cycle through the synsets {synsets}. "
            "Import a sheet that rejects it, and export again."
        )
    return review.apply(edges)

"""The wordnet as its reviewers have left it."""

from typing import NamedTuple

import duckdb
import pyarrow as pa

from bengali_kg.base.relational import query
from bengali_kg.warehouse import decisions
from bengali_kg.warehouse.views import connect_to
from bengali_kg.wordnet.cycles import cycles
from bengali_kg.wordnet.links import edge_table, links

Edge = tuple[int, str, int]


class ReviewState(NamedTuple):
    accepted: list[Edge]
    refused: list[Edge]  # rejected, disputed or flagged
    decided: list[Edge]
    roots: list[int]

    @classmethod
    def of(cls, decision_log: pa.Table, synsets: pa.Table) -> ReviewState:
        with connect_to(decision_log=decision_log, synsets=synsets) as connection:
            return cls.seen_by(connection)

    @classmethod
    def seen_by(cls, connection: duckdb.DuckDBPyConnection) -> ReviewState:
        present = "head_id IN (SELECT synset_id FROM synsets) AND tail_id IN (SELECT synset_id FROM synsets)"
        accepted, refused, decided = (
            connection.execute(
                f"SELECT DISTINCT head_id, relation, tail_id FROM ({rows}) WHERE {present} ORDER BY ALL"
            ).fetchall()
            for rows in ("FROM accepted_links", decisions.REFUSED, decisions.DECIDED)
        )
        return cls(
            accepted, refused, decided, sorted({root for (root,) in connection.execute(decisions.ROOTS).fetchall()})
        )

    def closing_cycles(self, edges: pa.Table) -> dict[Edge, list[int]]:
        """The accepted links that `edges` lack and that lie on a cycle, each with the synsets of that cycle."""
        known = set(zip(*links(edges).to_pydict().values(), strict=True))
        return {
            (head, name, tail): synsets
            for kind, synsets in cycles(links(self.apply(edges)))
            for head, name, tail in self.accepted
            if name == kind and head in synsets and tail in synsets and (head, name, tail) not in known
        }

    def apply(self, edges: pa.Table) -> pa.Table:
        """`edges` with both directions of each accepted link, marked `reviewed` where the wordnet lacked them.

        An edge that came from an earlier export stays, unless its link has since been refused.
        """
        return query(
            """
            WITH kept AS (
                FROM edges EXCEPT SELECT *, true FROM refused
            )
            FROM kept UNION ALL SELECT *, true FROM accepted ANTI JOIN kept USING (head_id, relation, tail_id)
            ORDER BY ALL
            """,
            edges=edges,
            accepted=links(edge_table(self.accepted)),
            refused=links(edge_table(self.refused)),
        )

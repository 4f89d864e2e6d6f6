"""Edges as links. A link is known if it or its inverse is stated, and has one name for each direction."""

from collections.abc import Iterable

import pyarrow as pa

from bengali_kg.base.relational import query, table_of
from bengali_kg.wordnet.relations import ANY_PAIR, HYPERNYMY, link_name, may_link, relation

type Edge = tuple[int, str, int]
_EDGE = pa.schema({"head_id": pa.int64(), "relation": pa.string(), "tail_id": pa.int64()})


def edge_table(edges: Iterable[Edge]) -> pa.Table:
    return table_of(list(edges), *_EDGE.names).cast(_EDGE)


def edges_in(table: pa.Table) -> list[Edge]:
    return list(zip(*(table[name].to_pylist() for name in _EDGE.names), strict=True))


def rules(edges: pa.Table) -> pa.Table:
    """For SQL: each relation of `edges` with its name as a link, its inverse, and its allowed parts of speech."""
    rows = [
        (
            name,
            link_name(name),
            relation(name).inverse or "",
            [" ".join(pair) for pair in ANY_PAIR if may_link(name, *pair)],
        )
        for name in {HYPERNYMY, *edges["relation"].unique().to_pylist()}
    ]
    return table_of(rows, "relation", "link", "inverse", "allowed")


def links(edges: pa.Table) -> pa.Table:
    """(head_id, relation, tail_id) for the edges and their inverses.

    Unlike the view `links`, it inverts troponymy: what is known must be generous, so that it is never proposed.
    """
    return query(
        """
        SELECT head_id, link AS relation, tail_id FROM edges JOIN rules USING (relation)
        UNION SELECT tail_id, inverse, head_id FROM edges JOIN rules USING (relation) WHERE inverse != ''
        ORDER BY ALL
        """,
        edges=edges,
        rules=rules(edges),
    )

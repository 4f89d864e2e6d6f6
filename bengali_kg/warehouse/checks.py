"""What must hold of a table before it is published. A check is a query for the rows that break it."""

from collections.abc import Mapping
from typing import NamedTuple

import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.base.relational import query
from bengali_kg.warehouse.tables import TABLES
from bengali_kg.wordnet.health import MOST_LOST


class Check(NamedTuple):
    table: str
    name: str
    description: str
    violations: str = ""  # none for the checks of a release, which a step judges
    blocking: bool = True


class CheckFailed(UserError):
    def __init__(self, check: Check, problem: str) -> None:
        self.check = check
        super().__init__(f"The check {check.name} failed, so {check.table} was not published. {problem}")


def _keys_unique(table: str) -> Check:
    key = ", ".join(TABLES[table].key)
    violations = f"SELECT {key} FROM {table} GROUP BY ALL HAVING count(*) > 1"
    return Check(table, "keys_unique", f"No two rows may have the same {key}.", violations)


_HELD_OUT = """(
    SELECT fold::TEXT AS bucket, head, relation, tail FROM folds
    UNION ALL SELECT 'validation', head, relation, tail FROM validation
)"""

REACHABLE = Check("source", "source_reachable", "The look for an update must reach the source.", blocking=False)
READABLE = Check("source", "release_readable", "A release must be mostly readable, unless it was accepted on purpose.")
COMPLETE = Check(
    "source",
    "release_complete",
    f"A release may lose up to {MOST_LOST:.0%} of the synsets, words and edges, unless it was accepted on purpose.",
)
CHECKS = [
    *map(_keys_unique, ["synsets", "senses", "edges", "triples"]),
    Check(
        "edges",
        "edges_resolve",
        "Both ends of every edge must be synsets.",
        """
        FROM edges
        WHERE head_id NOT IN (SELECT synset_id FROM synsets) OR tail_id NOT IN (SELECT synset_id FROM synsets)
        """,
    ),
    Check(
        "folds",
        "folds_disjoint",
        "No triple may be in two of the test and validation sets.",
        f"SELECT head, relation, tail FROM {_HELD_OUT} GROUP BY ALL HAVING count(*) > 1",
    ),
    Check(
        "folds",
        "folds_covered",
        "Every word and relation of a held-out set must occur in the triples outside it.",
        f"""
        WITH uses AS (
            SELECT bucket, unnest(['word', 'relation', 'word']) AS kind, unnest([head, relation, tail]) AS item
            FROM (FROM {_HELD_OUT} UNION ALL SELECT 'all', head, relation, tail FROM triples)
        ), counts AS (SELECT bucket, kind, item, count(*) AS n FROM uses GROUP BY ALL)
        SELECT held.bucket, kind, item
        FROM counts held LEFT JOIN (FROM counts WHERE bucket = 'all') whole USING (kind, item)
        WHERE held.bucket != 'all' AND held.n >= coalesce(whole.n, 0)
        """,
    ),
    Check(
        "training_edges",
        "no_leak",
        "No edge between a fold's held-out synsets, in either direction, may be among its training edges.",
        """
        FROM training_edges train SEMI JOIN edge_folds test ON train.fold = test.fold
            AND least(train.head_id, train.tail_id) = least(test.head_id, test.tail_id)
            AND greatest(train.head_id, train.tail_id) = greatest(test.head_id, test.tail_id)
        """,
    ),
    Check(
        "edge_folds",
        "pairs_disjoint",
        "No synset pair may be in two of the test and validation sets.",
        """
        SELECT least(head_id, tail_id), greatest(head_id, tail_id)
        FROM (SELECT fold, head_id, tail_id FROM edge_folds UNION ALL SELECT 0, head_id, tail_id FROM edge_validation)
        GROUP BY ALL HAVING count(DISTINCT fold) > 1
        """,
    ),
]


def checks_of(*tables: str) -> list[Check]:
    return [check for check in [REACHABLE, READABLE, COMPLETE, *CHECKS] if check.table in tables]


def enforce(checks: list[Check], tables: Mapping[str, pa.Table]) -> None:
    for check in checks:
        if len(violations := query(check.violations, **tables)):
            example = violations[:1].to_pylist()[0]
            raise CheckFailed(check, f"{check.description} {len(violations):,} rows break this, such as {example}.")

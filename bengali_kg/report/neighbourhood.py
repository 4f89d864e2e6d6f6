"""One synset with its links, laid out as a tree that reads from left to right."""

from itertools import groupby
from typing import NamedTuple

import duckdb

from bengali_kg.wordnet.wording import reads

EACH = 3  # neighbours shown for a relation
ROW = 34  # pixels

# The head of the most confident suggestion, among the synsets with the most kinds of link.
_CENTRE = """
    SELECT head_id FROM links LEFT JOIN suggestions USING (head_id) GROUP BY head_id
    ORDER BY least(count(DISTINCT links.relation), 4) DESC, max(confidence) DESC NULLS LAST, head_id LIMIT 1
"""
_NEIGHBOURS = """
    SELECT proposed, relation, words[1] FROM (
        SELECT false AS proposed, relation, tail_id FROM links WHERE head_id = $centre
        UNION ALL (
            SELECT true, relation, tail_id FROM suggestions WHERE head_id = $centre
            ORDER BY confidence DESC, tail_id LIMIT 1
        )
    ) JOIN edited_synsets ON synset_id = tail_id ORDER BY proposed, relation, tail_id
"""


class Branch(NamedTuple):
    reads: str
    proposed: bool
    y: float
    leaves: list[tuple[str, float]]  # a word, and its y


class Neighbourhood(NamedTuple):
    synset_id: int
    words: list[str]
    gloss: str | None
    branches: list[Branch]
    height: float


def neighbourhood(connection: duckdb.DuckDBPyConnection) -> Neighbourhood:
    [(centre,)] = connection.execute(_CENTRE).fetchall()
    [(words, gloss)] = connection.execute("SELECT words, gloss FROM senses_of(?)", [centre]).fetchall()
    neighbours, branches, top = connection.execute(_NEIGHBOURS, {"centre": centre}).fetchall(), [], 1.5 * ROW
    for (proposed, name), rows in groupby(neighbours, lambda row: row[:2]):
        names = [word for *_, word in rows]
        shown = names if len(names) <= EACH + 1 else [*names[:EACH], f"and {len(names) - EACH:,} more"]
        leaves = [(word, top + ROW * (place + 0.5)) for place, word in enumerate(shown)]
        branches.append(Branch(reads(name), proposed, top + ROW * len(shown) / 2, leaves))
        top += ROW * (len(shown) + 0.4)
    return Neighbourhood(centre, words, gloss, branches, top)

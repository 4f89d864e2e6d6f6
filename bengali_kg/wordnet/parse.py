"""From the lines of a release to the wordnet's tables."""

from collections import Counter

import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.base.relational import query, table_of
from bengali_kg.wordnet.lines import Synset, UnreadableLine, parse_links, parse_reviewed, parse_synset
from bengali_kg.wordnet.links import edge_table
from bengali_kg.wordnet.release import RELATION_FILE, REVIEWED_FILE
from bengali_kg.wordnet.triples import require_bounded

Rejected = tuple[str, int, str, str]  # file, line, reason, text


def parse_source(source: pa.Table) -> dict[str, pa.Table]:
    """The tables `synsets`, `senses`, `edges`, `foreign_edges` and `rejected_rows`."""
    found: dict[int, Synset] = {}
    links: list[tuple[int, str, list[int]]] = []
    reviewed: set[tuple[int, str, int]] = set()
    rejected: list[Rejected] = []
    # pyiwn keeps only the last file of each relation; we merge them.
    files = source["file"].unique().to_pylist()
    relations = {file: match[1] for file in files if (match := RELATION_FILE.fullmatch(file))}
    for file, line, text in zip(*source.to_pydict().values(), strict=True):
        try:
            if file in relations:
                head, tails = parse_links(text)
                links.append((head, relations[file], tails))
            elif file == REVIEWED_FILE:
                reviewed.add(parse_reviewed(text))
            else:
                synset = parse_synset(text)
                if found.setdefault(synset.synset_id, synset) is not synset:
                    raise UnreadableLine("an earlier line has the same synset id")
        except UnreadableLine as reason:
            rejected.append((file, line, str(reason), text))
    if not found:
        raise UserError(f"The source has no readable synsets. {_commonest(rejected) or 'Its synset file is empty.'}")
    if undecodable := {row[0] for row in rejected if "\0" in row[3]}:
        raise UserError(f"{min(undecodable)} is not UTF-8, and may be UTF-16. Save it as UTF-8.")
    if not links:
        raise UserError(
            "The source has no readable relations: expected files such as synset_relations/hypernymy.noun. "
            + _commonest([row for row in rejected if row[0] in relations])
        )

    synsets = table_of([found[synset_id] for synset_id in sorted(found)], *Synset._fields)
    senses = query("SELECT unnest(words) AS word, synset_id FROM synsets ORDER BY ALL", synsets=synsets)
    stated = query(
        """
        SELECT DISTINCT head_id, relation, tail_id, added.head_id IS NOT NULL AS reviewed
        FROM (SELECT head_id, relation, unnest(tail_ids) AS tail_id FROM links)
        LEFT JOIN added USING (head_id, relation, tail_id)
        """,
        links=table_of(links, "head_id", "relation", "tail_ids"),
        added=edge_table(reviewed),
    )
    edges, foreign_edges = _by_language(stated, synsets)
    if not edges:
        raise UserError(f"None of the source's {len(stated):,} links joins two of its synsets. Do their ids match?")
    require_bounded(senses, edges)
    return {
        "synsets": synsets,
        "senses": senses,
        "edges": edges,
        "foreign_edges": foreign_edges,
        "rejected_rows": table_of(rejected, "file", "line", "reason", "text"),
    }


def _by_language(stated: pa.Table, synsets: pa.Table) -> tuple[pa.Table, pa.Table]:
    """All languages share the relations: the edges whose two ends this one has, and the others."""
    translated = "head_id IN (SELECT synset_id FROM synsets) AND tail_id IN (SELECT synset_id FROM synsets)"
    return (
        query(f"FROM stated WHERE {translated} ORDER BY ALL", stated=stated, synsets=synsets),
        query(f"FROM stated WHERE NOT ({translated}) ORDER BY ALL", stated=stated, synsets=synsets),
    )


def _commonest(rejected: list[Rejected]) -> str:
    if not rejected:
        return ""
    [(reason, count)] = Counter(row[2] for row in rejected).most_common(1)
    file, line, *_ = next(row for row in rejected if row[2] == reason)
    return f"{count:,} lines, such as line {line} of {file}, have this fault: {reason}."

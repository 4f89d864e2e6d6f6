"""From the lines of a release to the wordnet's tables."""

from collections import Counter

import pyarrow as pa

from bengali_kg.errors import UserError
from bengali_kg.relational import query, table_of
from bengali_kg.wordnet.lines import Synset, UnreadableLine, parse_links, parse_synset
from bengali_kg.wordnet.release import RELATION_FILE
from bengali_kg.wordnet.triples import require_bounded

Rejected = tuple[str, int, str, str]  # file, line, reason, text


def parse_source(source: pa.Table) -> dict[str, pa.Table]:
    """The tables `synsets`, `senses`, `edges` and `rejected_rows`."""
    found: dict[int, Synset] = {}
    links: list[tuple[int, str, list[int]]] = []
    rejected: list[Rejected] = []
    # pyiwn keeps only the last file of each relation; we merge them.
    files = source["file"].unique().to_pylist()
    relations = {file: match[1] for file in files if (match := RELATION_FILE.fullmatch(file))}
    for file, line, text in zip(*source.to_pydict().values(), strict=True):
        try:
            if file in relations:
                head, tails = parse_links(text)
                links.append((head, relations[file], tails))
            else:
                synset = parse_synset(text)
                if found.setdefault(synset.synset_id, synset) is not synset:
                    raise UnreadableLine("an earlier line has the same synset id")
        except UnreadableLine as reason:
            rejected.append((file, line, str(reason), text))
    if not found:
        raise UserError(f"The source has no readable synsets. {_commonest(rejected) or 'Its synset file is empty.'}")
    if not links:
        raise UserError(
            "The source has no readable relations: expected files such as synset_relations/hypernymy.noun. "
            + _commonest([row for row in rejected if row[0] in relations])
        )

    synsets = table_of([found[synset_id] for synset_id in sorted(found)], *Synset._fields)
    senses = query("SELECT unnest(words) AS word, synset_id FROM synsets ORDER BY ALL", synsets=synsets)
    edges = _edges(table_of(links, "head_id", "relation", "tail_ids"), synsets)
    require_bounded(senses, edges)
    return {
        "synsets": synsets,
        "senses": senses,
        "edges": edges,
        "rejected_rows": table_of(rejected, "file", "line", "reason", "text"),
    }


def _edges(links: pa.Table, synsets: pa.Table) -> pa.Table:
    """All languages share the relations, so each has only the edges whose two ends it has translated."""
    return query(
        """
        SELECT DISTINCT * FROM (SELECT head_id, relation, unnest(tail_ids) AS tail_id FROM links)
        WHERE head_id IN (SELECT synset_id FROM synsets) AND tail_id IN (SELECT synset_id FROM synsets)
        ORDER BY ALL
        """,
        links=links,
        synsets=synsets,
    )


def _commonest(rejected: list[Rejected]) -> str:
    if not rejected:
        return ""
    [(reason, count)] = Counter(row[2] for row in rejected).most_common(1)
    file, line, *_ = next(row for row in rejected if row[2] == reason)
    return f"{count:,} lines, such as line {line} of {file}, have this fault: {reason}."

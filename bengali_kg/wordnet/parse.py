"""From the lines of a release to the wordnet's tables."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.base.relational import query, table_of
from bengali_kg.wordnet.lines import (
    UNTRANSLATED,
    Synset,
    UnreadableLine,
    parse_links,
    parse_original,
    parse_reviewed,
    parse_synset,
)
from bengali_kg.wordnet.links import Edge, edge_table
from bengali_kg.wordnet.release import ADDED_FILE, PARALLEL, RELATION_FILE, REMOVED_FILE, SYNSET_FILE
from bengali_kg.wordnet.triples import require_bounded

Rejected = tuple[str, int, str, str]  # file, line, reason, text


def parse_source(source: pa.Table) -> dict[str, pa.Table]:
    """`synsets`, `senses`, `edges`, `foreign_edges`, `parallel_synsets`, `rejected_rows`, and the three of the base."""
    found: dict[int, Synset] = {}
    parallel: dict[str, dict[int, Synset]] = defaultdict(dict)
    links: list[tuple[int, str, list[int]]] = []
    reviewed: dict[str, set[Edge]] = {ADDED_FILE: set(), REMOVED_FILE: set()}
    originals: dict[int, Synset | None] = {}
    rejected: list[Rejected] = []
    # pyiwn keeps only the last file of each relation; we merge them.
    files = source["file"].unique().to_pylist()
    relations = {file: match[1] for file in files if (match := RELATION_FILE.fullmatch(file))}
    for file, line, text in zip(*source.to_pydict().values(), strict=True):
        try:
            if file in relations:
                head, tails = parse_links(text)
                links.append((head, relations[file], tails))
            elif file in reviewed:
                reviewed[file].add(parse_reviewed(text))
            elif file.startswith(PARALLEL):
                _add(parse_synset(text), parallel[file.removeprefix(PARALLEL)])
            elif SYNSET_FILE.fullmatch(file):
                _add(parse_synset(text), found)
            else:
                originals.update([parse_original(text)])
        except UnreadableLine as reason:
            if not (file.startswith(PARALLEL) and str(reason) == UNTRANSLATED):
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

    synsets, senses = _synsets_and_senses(found)
    stated = query(
        """
        SELECT DISTINCT head_id, relation, tail_id, added.head_id IS NOT NULL AS reviewed
        FROM (SELECT head_id, relation, unnest(tail_ids) AS tail_id FROM links)
        LEFT JOIN added USING (head_id, relation, tail_id)
        """,
        links=table_of(links, "head_id", "relation", "tail_ids"),
        added=edge_table(reviewed[ADDED_FILE]),
    )
    edges, foreign_edges = _by_language(stated, synsets)
    if not edges:
        raise UserError(f"None of the source's {len(stated):,} links joins two of its synsets. Do their ids match?")
    base_synsets, base_senses = _synsets_and_senses(found | originals) if originals else (synsets, senses)
    unreviewed = query(
        "SELECT * EXCLUDE (reviewed) FROM stated WHERE NOT reviewed UNION FROM removed",
        stated=stated,
        removed=edge_table(reviewed[REMOVED_FILE]),
    )
    base_edges, _ = _by_language(unreviewed, base_synsets)
    require_bounded(base_senses, base_edges)
    return {
        "synsets": synsets,
        "senses": senses,
        "edges": edges,
        "foreign_edges": foreign_edges,
        "parallel_synsets": table_of(
            [(language, *own[synset_id]) for language, own in parallel.items() for synset_id in sorted(own)],
            *("language", *Synset._fields),
        ),
        "rejected_rows": table_of(rejected, "file", "line", "reason", "text"),
        "base_synsets": base_synsets,
        "base_senses": base_senses,
        "base_edges": base_edges,
    }


def _add(synset: Synset, by_id: dict[int, Synset]) -> None:
    if by_id.setdefault(synset.synset_id, synset) is not synset:
        raise UnreadableLine("an earlier line has the same synset id")


def _synsets_and_senses(by_id: Mapping[int, Synset | None]) -> tuple[pa.Table, pa.Table]:
    synsets = table_of([synset for _, synset in sorted(by_id.items()) if synset], *Synset._fields)
    return synsets, query("SELECT unnest(words) AS word, synset_id FROM synsets ORDER BY ALL", synsets=synsets)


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

"""From the lines of a release to the wordnet's tables."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from bengali_kg.base.errors import UserError
from bengali_kg.base.relational import query, table_of
from bengali_kg.wordnet.lines import (
    UNTRANSLATED,
    Synset,
    UnreadableLine,
    parse_links,
    parse_node,
    parse_original,
    parse_reviewed,
    parse_synset,
)
from bengali_kg.wordnet.links import Edge, edge_table
from bengali_kg.wordnet.lmf.elements import ACCEPTED, Elements
from bengali_kg.wordnet.lmf.file import SYNSETS
from bengali_kg.wordnet.release import (
    ADDED_FILE,
    MAP_FILE,
    NODES_FILE,
    PARALLEL,
    RELATION_FILE,
    REMOVED_FILE,
    SYNSET_FILE,
)
from bengali_kg.wordnet.triples import require_bounded

Rejected = tuple[str, int, str, str]  # file, line, reason, text


@dataclass
class Contents:
    """What the lines of a source say."""

    synsets: dict[int, Synset] = field(default_factory=dict)
    parallel: dict[str, dict[int, Synset]] = field(default_factory=lambda: defaultdict(dict))
    links: list[tuple[int, str, list[int]]] = field(default_factory=list)
    reviewed: dict[str, set[Edge]] = field(default_factory=lambda: {ADDED_FILE: set(), REMOVED_FILE: set()})
    originals: dict[int, Synset | None] = field(default_factory=dict)
    mapped: set[tuple[int, int]] = field(default_factory=set)
    nodes: list[tuple[int, str, str | None]] = field(default_factory=list)
    source_ids: list[tuple[int, str, str | None]] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)

    def read_lines(self, source: pa.Table) -> None:
        # pyiwn keeps only the last file of each relation; we merge them.
        files = source["file"].unique().to_pylist()
        relations = {file: match[1] for file in files if (match := RELATION_FILE.fullmatch(file))}
        for file, line, text in zip(*source.to_pydict().values(), strict=True):
            try:
                if file in relations:
                    head, tails = parse_links(text)
                    self.links.append((head, relations[file], tails))
                else:
                    self._read_line(file, text)
            except UnreadableLine as reason:
                if not (file.startswith(PARALLEL) and str(reason) == UNTRANSLATED):
                    self.rejected.append((file, line, str(reason), text))

    def read_lexicon(self, elements: Elements) -> None:
        for line, element in enumerate(elements.synsets, start=1):
            for edge, relation in elements.edges(element):
                self.links.append((edge[0], edge[1], [edge[2]]))
                if (relation["meta"] or {}).get("source") == ACCEPTED:
                    self.reviewed[ADDED_FILE].add(edge)
            try:
                _add(elements.synset(element), self.synsets)
                self.source_ids.append((elements.ids[element["id"]], element["id"], element["ili"] or None))
            except UnreadableLine as reason:
                self.rejected.append((SYNSETS, line, str(reason), element["id"]))

    def _read_line(self, file: str, text: str) -> None:
        if file.startswith(PARALLEL):
            _add(parse_synset(text), self.parallel[file.removeprefix(PARALLEL)])
        elif SYNSET_FILE.fullmatch(file):
            _add(parse_synset(text), self.synsets)
        elif file == MAP_FILE:
            synset_id, nodes = parse_links(text)
            self.mapped.update((synset_id, node) for node in nodes)
        elif file == NODES_FILE:
            self.nodes.append(parse_node(text))
        elif file in self.reviewed:
            self.reviewed[file].add(parse_reviewed(text))
        else:
            self.originals.update([parse_original(text)])


def parse_source(source: pa.Table) -> dict[str, pa.Table]:
    """The tables of the wordnet, of its base, of the parallel languages and of the ontology, and `rejected_rows`."""
    found = Contents()
    found.read_lexicon(Elements(source))
    found.read_lines(source.filter(~pc.starts_with(pc.field("file"), "lmf/")))
    _require_a_graph(found)

    synsets, senses = _synsets_and_senses(found.synsets)
    stated = query(
        """
        SELECT DISTINCT head_id, relation, tail_id, added.head_id IS NOT NULL AS reviewed
        FROM (SELECT head_id, relation, unnest(tail_ids) AS tail_id FROM links)
        LEFT JOIN added USING (head_id, relation, tail_id)
        """,
        links=table_of(found.links, "head_id", "relation", "tail_ids"),
        added=edge_table(found.reviewed[ADDED_FILE]),
    )
    edges, foreign_edges = _by_language(stated, synsets)
    if not edges:
        raise UserError(f"None of the source's {len(stated):,} links joins two of its synsets. Do their ids match?")
    base_synsets, base_senses = (
        _synsets_and_senses(found.synsets | found.originals) if found.originals else (synsets, senses)
    )
    unreviewed = query(
        "SELECT * EXCLUDE (reviewed) FROM stated WHERE NOT reviewed UNION FROM removed",
        stated=stated,
        removed=edge_table(found.reviewed[REMOVED_FILE]),
    )
    base_edges, _ = _by_language(unreviewed, base_synsets)
    require_bounded(base_senses, base_edges)
    parallel = [(language, *own[synset_id]) for language, own in found.parallel.items() for synset_id in sorted(own)]
    return {
        "synsets": synsets,
        "senses": senses,
        "edges": edges,
        "foreign_edges": foreign_edges,
        "source_ids": table_of(sorted(found.source_ids), "synset_id", "source_id", "ili"),
        "parallel_synsets": table_of(parallel, "language", *Synset._fields),
        "ontology": table_of(sorted(found.mapped), "synset_id", "node_id"),
        "ontology_nodes": table_of(found.nodes, "node_id", "name", "description"),
        "rejected_rows": table_of(found.rejected, "file", "line", "reason", "text"),
        "base_synsets": base_synsets,
        "base_senses": base_senses,
        "base_edges": base_edges,
    }


def _require_a_graph(found: Contents) -> None:
    if not found.synsets:
        cause = _commonest([row for row in found.rejected if row[0].startswith(("synsets/", SYNSETS))])
        raise UserError(f"The source has no readable synsets. {cause or 'Its synset file is empty.'}")
    if undecodable := {row[0] for row in found.rejected if "\0" in row[3]}:
        raise UserError(f"{min(undecodable)} is not UTF-8, and may be UTF-16. Save it as UTF-8.")
    if not found.links:
        expected = "SynsetRelation elements" if found.source_ids else "files such as synset_relations/hypernymy.noun"
        cause = _commonest([row for row in found.rejected if RELATION_FILE.fullmatch(row[0])])
        raise UserError(f"The source has no readable relations: expected {expected}. {cause}")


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

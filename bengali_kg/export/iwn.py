"""The edited wordnet in pyiwn's layout, with what it takes to undo the edits."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import replace_text
from bengali_kg.base.relational import query
from bengali_kg.editing.draft import Draft
from bengali_kg.editing.settlement import Settlement
from bengali_kg.wordnet.lines import parse_synset, synset_line
from bengali_kg.wordnet.links import Edge
from bengali_kg.wordnet.release import ADDED_FILE, ORIGINALS_FILE, RELATION_FILE, REMOVED_FILE


def write_iwn(folder: Path, language: str, settlement: Settlement, source: pa.Table, rejected_rows: pa.Table) -> None:
    if folder.exists() and any(folder.glob("[!.]*")) and not (folder / ADDED_FILE).exists():
        raise UserError(f"{folder} is not empty, and is not an earlier export. Choose a new folder.")
    exported = [*folder.glob(ORIGINALS_FILE.format(language="*"))] or [*folder.glob("synsets/all.*")]
    if others := {f"all{path.suffix}" for path in exported} - {f"all.{language}"}:
        raise UserError(f"{folder} holds an export of another language ({min(others)}). Choose a new folder.")
    base, edited = settlement.base, settlement.wordnet
    before, after = set(base.edges()), set(edited.edges())
    changed = [own for own, synset in sorted(edited.synsets.items()) if base.synsets.get(own) != synset]
    files = {
        ADDED_FILE: _edge_lines(after - before),
        REMOVED_FILE: _edge_lines(before - after),
        ORIGINALS_FILE.format(language=language): [
            synset_line(base.synsets[own]) if own in base.synsets else str(own) for own in changed
        ],
        f"synsets/all.{language}": _synset_lines(edited, source, rejected_rows),
        **_relation_files(edited),
        **_evidence_files(source),
    }
    for name, lines in files.items():
        replace_text(folder / name, "".join(f"{line}\n" for line in lines))
    for path in folder.glob("synset_relations/*"):
        if (name := path.relative_to(folder).as_posix()) not in files and RELATION_FILE.fullmatch(name):
            path.unlink()


def _synset_lines(edited: Draft, source: pa.Table, rejected_rows: pa.Table) -> list[str]:
    """A synset that no edit has touched keeps its line, letter for letter, and its place."""
    sql = "SELECT text FROM source ANTI JOIN rejected USING (file, line) WHERE file LIKE 'synsets/%' ORDER BY line"
    lines = {}
    for text in query(sql, source=source, rejected=rejected_rows)["text"].to_pylist():
        stated = parse_synset(text)
        if synset := edited.synsets.get(stated.synset_id):
            lines[synset.synset_id] = text if synset == stated else synset_line(synset)
    return [
        *lines.values(),
        *(synset_line(edited.synsets[own]) for own in sorted(edited.synsets.keys() - lines.keys())),
    ]


def _evidence_files(source: pa.Table) -> dict[str, list[str]]:
    """The parallel languages and the ontology as they came, so that a run on the export proposes as well."""
    sql = """
        SELECT replace(file, 'parallel/', 'synsets/'), list(text ORDER BY line) FROM source
        WHERE split_part(file, '/', 1) IN ('parallel', 'ontology') GROUP BY file
    """
    return dict(zip(*query(sql, source=source).to_pydict().values(), strict=True))


def _relation_files(edited: Draft) -> dict[str, list[str]]:
    """pyiwn keeps only one file of each relation, so each gets just one, named after its commonest part of speech."""
    tails: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for head, name, tail in sorted(edited.edges()):
        tails[name][head].append(str(tail))
    files = {}
    for name, by_head in tails.items():
        parts = Counter(edited.synsets[head].pos for head in by_head if head in edited.synsets)
        pos = max(parts, key=parts.__getitem__, default="noun")
        files[f"synset_relations/{name}.{pos}"] = [f"{head}\t{','.join(own)}" for head, own in by_head.items()]
    return files


def _edge_lines(edges: Iterable[Edge]) -> list[str]:
    return ["\t".join(map(str, edge)) for edge in sorted(edges)]

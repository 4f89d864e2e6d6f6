"""A lexicon that came in WN-LMF goes out as it came, with only the edits changed."""

import re
from pathlib import Path
from typing import Any

import pyarrow as pa
from wn import lmf
from wn.constants import REVERSE_RELATIONS, SYNSET_RELATIONS

from bengali_kg.base.files import replacing
from bengali_kg.base.text import for_xml
from bengali_kg.editing.draft import Draft
from bengali_kg.export.lmf import POS as LETTERS
from bengali_kg.export.lmf import Provenance
from bengali_kg.warehouse.artifacts import digest_of
from bengali_kg.wordnet.lines import Synset
from bengali_kg.wordnet.links import Edge
from bengali_kg.wordnet.lmf.elements import POS, Element, Elements, elements_of, word_of
from bengali_kg.wordnet.lmf.file import HEADER
from bengali_kg.wordnet.relations import forward_link, relation


def write_lexicon(folder: Path, source: pa.Table, release: Draft, edited: Draft, provenance: Provenance) -> list[Path]:
    [header], elements = elements_of(source, HEADER), Elements(source)
    name = re.sub(r"[^\w.-]", "_", header["id"])
    original = _write(folder / f"{name}.xml", header, elements)

    editor, before, after = Editor(elements, header["id"]), set(release.edges()), set(edited.edges())
    changed = [own for synset_id, own in sorted(edited.synsets.items()) if release.synsets.get(synset_id) != own]
    for synset in changed:
        editor.revise(release.synsets.get(synset.synset_id), synset)
    editor.unlink(before - after)
    for edge in sorted(after - before):
        editor.link(
            edge,
            {key.removeprefix("dc:"): for_xml(text) for key, text in provenance.get(forward_link(*edge), {}).items()},
        )
    editor.drop_loose_ends()
    version = f"{header['version']}-edited-{digest_of([changed, sorted(before ^ after)])[:6]}"
    return [original, _write(folder / f"{name}-edited.xml", header | {"version": version}, elements)]


class Editor:
    """Changes the elements in place."""

    def __init__(self, elements: Elements, name: str) -> None:
        self.elements, self.name = elements, name
        self.synsets = {elements.ids[synset["id"]]: synset for synset in elements.synsets}
        self.entries = {
            (word_of(own), POS.get(own["lemma"]["partOfSpeech"])): own for own in reversed(elements.entries)
        }
        self.removed: set[str] = set()  # senses, and entries that they have left empty

    def revise(self, old: Synset | None, new: Synset) -> None:
        if new.synset_id not in self.synsets:
            self.synsets[new.synset_id] = {"id": f"{self.name}-{new.synset_id}", "ili": "", "meta": None}
            self.elements.synsets.append(self.synsets[new.synset_id])
        element, kept = self.synsets[new.synset_id], {}
        has_new_pos = not old or old.pos != new.pos
        for sense, entry in self.elements.senses[element["id"]]:
            if word_of(entry) in new.words:
                kept[word_of(entry)] = sense
            else:
                self.removed.add(sense["id"])
            if has_new_pos or sense["id"] in self.removed:
                entry["senses"].remove(sense)
                self.removed |= set() if entry["senses"] else {entry["id"]}
        for word in new.words:
            if has_new_pos or word not in kept:
                new_sense = {"id": f"{element['id']}-{digest_of(word)[:8]}", "synset": element["id"], "meta": None}
                self._entry(word, new.pos).setdefault("senses", []).append(kept.setdefault(word, new_sense))
        element["members"] = [kept[word]["id"] for word in new.words]
        if has_new_pos:
            element["partOfSpeech"] = LETTERS[new.pos]
        if new.gloss and new.gloss != (old and old.gloss):
            element["definitions"] = [{"text": new.gloss, "meta": None}, *element.get("definitions", [])[1:]]

    def unlink(self, edges: set[Edge]) -> None:
        for synset_id in {end for head, _, tail in edges for end in (head, tail)}:
            element = self.synsets[synset_id]
            gone = [stated for edge, stated in self.elements.edges(element) if edge in edges]
            element["relations"] = [stated for stated in element.get("relations", []) if stated not in gone]

    def link(self, edge: Edge, about: dict[str, str]) -> None:
        head, name, tail = edge
        meaning = relation(name)
        kind = name if name in SYNSET_RELATIONS else meaning.gwa
        self._state(head, kind, tail, about | ({"type": name} if kind == "other" else {}))
        if not meaning.inverse and kind in REVERSE_RELATIONS:  # our own inverse would be an edge of its own
            self._state(tail, REVERSE_RELATIONS[kind], head, about)

    def drop_loose_ends(self) -> None:
        """The entries that have lost their last sense, and the relations to senses that are gone."""
        self.elements.entries = [
            own for own in self.elements.entries if own.get("senses") or own["id"] not in self.removed
        ]
        for sense in (sense for entry in self.elements.entries for sense in entry.get("senses", [])):
            sense["relations"] = [own for own in sense.get("relations", []) if own["target"] not in self.removed]

    def _state(self, head: int, kind: str, tail: int, about: dict[str, str]) -> None:
        stated = {"relType": kind, "target": self.synsets[tail]["id"], "meta": about or None}
        self.synsets[head].setdefault("relations", []).append(stated)

    def _entry(self, word: str, pos: str) -> Element:
        if (word, pos) not in self.entries:
            lemma = {"writtenForm": word.replace("_", " "), "partOfSpeech": LETTERS[pos]}
            self.entries[word, pos] = {
                "id": f"{self.name}-w{digest_of([word, pos])[:16]}",
                "lemma": lemma,
                "meta": None,
            }
            self.elements.entries.append(self.entries[word, pos])
        return self.entries[word, pos]


def _write(path: Path, header: Element, elements: Elements) -> Path:
    lexicon = header | {"entries": elements.entries, "synsets": elements.synsets}
    resource: Any = {"lmf_version": header["lmf_version"], "lexicons": [lexicon]}
    with replacing(path) as draft:
        lmf.dump(resource, draft)
    return path

"""The wordnet in the Global WordNet Association's WN-LMF.

There is a base lexicon, and an extension with what reviewers have added. An extension can't remove or change anything,
so there is also the edited wordnet as a whole.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from bengali_kg.base.files import replace_text
from bengali_kg.base.text import for_xml
from bengali_kg.editing.draft import Draft
from bengali_kg.warehouse.artifacts import Artifact, digest_of
from bengali_kg.wordnet.lines import Synset
from bengali_kg.wordnet.links import Edge
from bengali_kg.wordnet.lmf.elements import REVERSES
from bengali_kg.wordnet.lmf.file import CODES, PROLOGUE
from bengali_kg.wordnet.relations import forward_link, relation
from bengali_kg.wordnet.spelling import usual_spellings

POS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}

Provenance = Mapping[Edge, Mapping[str, str]]  # attributes for each accepted link


def write_lmf(folder: Path, source: Artifact, base: Draft, edited: Draft, provenance: Provenance) -> list[Path]:
    code, sample = CODES.get(source.facts["language"], "und"), source.facts["data"] == "sample"
    name = f"{'sample' if sample else 'iwn'}-{code}"
    label = "A model-written sample wordnet" if sample else f"{source.facts['language'].title()} wordnet"
    about = {"language": code, "email": "", "license": "The terms of the source wordnet apply."}
    before, after = _edges_within(base), _edges_within(edited)
    version = source.digest[:12]
    own_version = f"{version}-{digest_of([sorted(edited.synsets.values()), sorted(after)])[:6]}"

    original = Element("Lexicon", about, id=name, label=label, version=version)
    _add_entries(original, name, _senses(base))
    _add_relations(name, _add_synsets(original, name, base.synsets.values()), before, {})

    extension = Element(
        "LexiconExtension", about, id=f"{name}-reviewed", label=f"{label}: additions", version=own_version
    )
    SubElement(extension, "Extends", ref=name, version=version)
    _add_relations(name, _add_additions(extension, name, base, edited, after - before), after - before, provenance)

    own_name = f"{name}-edited"
    whole = Element("Lexicon", about, id=own_name, label=f"{label}, edited", version=own_version)
    _add_entries(whole, own_name, _senses(edited))
    _add_relations(own_name, _add_synsets(whole, own_name, edited.synsets.values()), after, provenance, both_ways=True)
    return [_write(folder, lexicon) for lexicon in (original, extension, whole)]


class Sense(NamedTuple):
    word: str
    pos: str
    synset_id: int
    place: int  # among the synset's words


def _senses(wordnet: Draft) -> list[Sense]:
    synsets = wordnet.synsets.values()
    return [Sense(word, own.pos, own.synset_id, place) for own in synsets for place, word in enumerate(own.words)]


def _edges_within(wordnet: Draft) -> set[Edge]:
    return {edge for edge in wordnet.edges() if edge[0] in wordnet.synsets and edge[2] in wordnet.synsets}


def _add_additions(extension: Element, name: str, base: Draft, edited: Draft, edges: set[Edge]) -> dict[int, Element]:
    """The new words and synsets, and the synsets of the base that they or `edges` refer to."""
    senses = []
    for sense in _senses(edited):
        if not (old := base.synsets.get(sense.synset_id)):
            senses.append(sense)
        elif sense.word not in old.words:
            senses.append(sense._replace(pos=old.pos, place=len(old.words) + sense.place))
    _add_entries(extension, name, senses, external={(sense.word, sense.pos) for sense in _senses(base)})
    new = _add_synsets(extension, name, [synset for own, synset in edited.synsets.items() if own not in base.synsets])
    mentioned = {sense.synset_id for sense in senses} | {end for head, _, tail in edges for end in (head, tail)}
    return new | {
        own: SubElement(extension, "ExternalSynset", id=f"{name}-{own}") for own in sorted(mentioned - set(new))
    }


def _add_entries(lexicon: Element, name: str, senses: list[Sense], external: Container[tuple[str, str]] = ()) -> None:
    by_entry = defaultdict(list)
    for sense in senses:
        by_entry[sense.word, sense.pos].append(sense)
    for (word, pos), own in by_entry.items():
        tag = "ExternalLexicalEntry" if (word, pos) in external else "LexicalEntry"
        entry = SubElement(lexicon, tag, id=f"{name}-w{digest_of([word, pos])[:16]}")
        if tag == "LexicalEntry":
            SubElement(entry, "Lemma", writtenForm=word.replace("_", " "), partOfSpeech=POS[pos])
            for spelling in usual_spellings(word):
                SubElement(entry, "Form", writtenForm=spelling.replace("_", " "))
        for sense in own:
            SubElement(entry, "Sense", id=f"{name}-{sense.synset_id}-{sense.place}", synset=f"{name}-{sense.synset_id}")


def _add_synsets(lexicon: Element, name: str, synsets: Iterable[Synset]) -> dict[int, Element]:
    elements = {}
    for synset in synsets:
        own = f"{name}-{synset.synset_id}"
        order = " ".join(f"{own}-{place}" for place in range(len(synset.words)))
        element = SubElement(lexicon, "Synset", id=own, ili="", partOfSpeech=POS[synset.pos], members=order)
        for tag, text in [("Definition", synset.gloss), *(("Example", example) for example in synset.examples)]:
            if text:
                SubElement(element, tag).text = text
        elements[synset.synset_id] = element
    return elements


def _add_relations(
    name: str, synsets: dict[int, Element], edges: set[Edge], provenance: Provenance, both_ways: bool = False
) -> None:
    """A validator expects `both_ways`: each relation's reverse, where the Association names one."""
    relations: dict[tuple[int, str, str, int], Mapping[str, str]] = {}
    for head, kind, tail in edges:
        meaning, about = relation(kind), provenance.get(forward_link(head, kind, tail), {})
        relations[head, meaning.gwa, kind if meaning.gwa == "other" else "", tail] = about
        reverse = relation(meaning.inverse).gwa if meaning.inverse else REVERSES.get(meaning.gwa, "other")
        if both_ways and reverse != "other":
            relations[tail, reverse, "", head] = about
    for (head, gwa, subtype, tail), about in sorted(relations.items(), reverse=True):
        attributes = {"relType": gwa, "target": f"{name}-{tail}", **about, **({"dc:type": subtype} if subtype else {})}
        # Relations go after the definition and before the examples.
        synsets[head].insert(len(synsets[head].findall("Definition")), Element("SynsetRelation", attributes))


def _write(folder: Path, lexicon: Element) -> Path:
    root = Element("LexicalResource", {"xmlns:dc": "https://globalwordnet.github.io/schemas/dc/"})
    root.append(lexicon)
    indent(root)
    path = folder / f"{lexicon.get('id')}.xml"
    replace_text(path, PROLOGUE.format(version="1.4") + for_xml(tostring(root, encoding="unicode")) + "\n")
    return path

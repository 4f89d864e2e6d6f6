"""The wordnet in the Global WordNet Association's WN-LMF: a base lexicon, and an extension with the accepted links."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import pyarrow as pa

from bengali_kg.base.files import replace_text
from bengali_kg.base.text import for_xml
from bengali_kg.warehouse.artifacts import Artifact, digest_of
from bengali_kg.wordnet.relations import forward_link, link_name, relation
from bengali_kg.wordnet.spelling import usual_spellings

PROLOGUE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">
"""
CODES = {
    **{"assamese": "as", "bengali": "bn", "bodo": "brx", "english": "en", "gujarati": "gu", "hindi": "hi"},
    **{"kannada": "kn", "kashmiri": "ks", "konkani": "kok", "malayalam": "ml", "marathi": "mr", "meitei": "mni"},
    **{"nepali": "ne", "oriya": "or", "punjabi": "pa", "sanskrit": "sa", "tamil": "ta", "telugu": "te", "urdu": "ur"},
}
POS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}

Provenance = Mapping[tuple[int, str, int], Mapping[str, str]]  # attributes for each accepted link


def write_lmf(folder: Path, source: Artifact, synsets: pa.Table, edges: pa.Table, provenance: Provenance) -> list[Path]:
    code, sample = CODES.get(source.facts["language"], "und"), source.facts["data"] == "sample"
    name = f"{'sample' if sample else 'iwn'}-{code}"
    label = "A model-written sample wordnet" if sample else f"{source.facts['language'].title()} wordnet"
    stated, added = ([edge for edge in edges.to_pylist() if edge["reviewed"] == wanted] for wanted in (False, True))
    about = {"language": code, "email": "", "license": "The terms of the source wordnet apply."}
    version = source.digest[:12]

    base = Element("Lexicon", about, id=name, label=label, version=version)
    _add_relations(name, _add_synsets(base, name, synsets), stated, {})

    own_version = f"{version}-{digest_of(added)[:6]}"
    extension = Element(
        "LexiconExtension", about, id=f"{name}-reviewed", label=f"{label}: accepted links", version=own_version
    )
    SubElement(extension, "Extends", ref=name, version=version)
    ends = sorted({edge[end] for edge in added for end in ("head_id", "tail_id")})
    _add_relations(
        name, {end: SubElement(extension, "ExternalSynset", id=f"{name}-{end}") for end in ends}, added, provenance
    )
    return [_write(folder, lexicon) for lexicon in (base, extension)]


def _add_synsets(lexicon: Element, name: str, synsets: pa.Table) -> dict[int, Element]:
    rows: list[dict[str, Any]] = synsets.to_pylist()
    senses = defaultdict(list)
    for row in rows:
        for place, word in enumerate(row["words"]):
            senses[word, row["pos"]].append((f"{name}-{row['synset_id']}", place))
    for (word, pos), members in senses.items():
        entry = SubElement(lexicon, "LexicalEntry", id=f"{name}-w{digest_of([word, pos])[:16]}")
        SubElement(entry, "Lemma", writtenForm=word.replace("_", " "), partOfSpeech=POS[pos])
        for spelling in usual_spellings(word):
            SubElement(entry, "Form", writtenForm=spelling.replace("_", " "))
        for synset, place in members:
            SubElement(entry, "Sense", id=f"{synset}-{place}", synset=synset)
    elements = {}
    for row in rows:
        synset = f"{name}-{row['synset_id']}"
        order = " ".join(f"{synset}-{place}" for place in range(len(row["words"])))
        element = SubElement(lexicon, "Synset", id=synset, ili="", partOfSpeech=POS[row["pos"]], members=order)
        for tag, text in [("Definition", row["gloss"]), *(("Example", example) for example in row["examples"])]:
            if text:
                SubElement(element, tag).text = text
        elements[row["synset_id"]] = element
    return elements


def _add_relations(name: str, synsets: dict[int, Element], edges: list[dict[str, Any]], provenance: Provenance) -> None:
    for head, kind, tail in sorted(
        {(edge["head_id"], link_name(edge["relation"]), edge["tail_id"]) for edge in edges}, reverse=True
    ):
        attributes = {
            "relType": relation(kind).gwa,
            "target": f"{name}-{tail}",
            **provenance.get(forward_link(head, kind, tail), {}),
        }
        if relation(kind).gwa == "other":
            attributes["dc:type"] = kind
        # Relations go after the definition and before the examples.
        synsets[head].insert(len(synsets[head].findall("Definition")), Element("SynsetRelation", attributes))


def _write(folder: Path, lexicon: Element) -> Path:
    root = Element("LexicalResource", {"xmlns:dc": "https://globalwordnet.github.io/schemas/dc/"})
    root.append(lexicon)
    indent(root)
    path = folder / f"{lexicon.get('id')}.xml"
    replace_text(path, PROLOGUE + for_xml(tostring(root, encoding="unicode")) + "\n")
    return path

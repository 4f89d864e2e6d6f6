"""What the elements of a lexicon are in our terms. What has no place there stays in the source, for the export."""

import hashlib
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bengali_kg.wordnet.lines import Synset, UnreadableLine, stored_form
from bengali_kg.wordnet.links import Edge
from bengali_kg.wordnet.lmf.file import ENTRIES, SYNSETS
from bengali_kg.wordnet.relations import HYPERNYMY, HYPONYMY, by_gwa_name

POS = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb", "s": "adjective"}
ACCEPTED = "Accepted in a review with bengali-kg"  # the dc:source of a link that reviewers added
REVERSES = {"entails": "is_entailed_by", "is_caused_by": "causes"}  # of the relations that have no inverse of ours
_NAMES = by_gwa_name() | {"instance_hypernym": HYPERNYMY, "instance_hyponym": HYPONYMY}
_TURNED = {reverse: _NAMES[name] for name, reverse in REVERSES.items()}
_HASHED = range(10**9, 10**10)

type Element = dict[str, Any]


class Elements:
    def __init__(self, source: pa.Table) -> None:
        self.entries, self.synsets = elements_of(source, ENTRIES), elements_of(source, SYNSETS)
        self.ids = _numbered(synset["id"] for synset in self.synsets)
        self.senses: dict[str, list[tuple[Element, Element]]] = defaultdict(list)  # by synset, each with its entry
        for entry in self.entries:
            for sense in entry.get("senses", []):
                self.senses[sense["synset"]].append((sense, entry))

    def synset(self, element: Element) -> Synset:
        # Some wordnets list their members by entry, and not by sense.
        places = {member: place for place, member in enumerate(element.get("members", []))}
        own = sorted(
            self.senses[element["id"]],
            key=lambda pair: places.get(pair[0]["id"], places.get(pair[1]["id"], len(places))),
        )
        if not (words := list(dict.fromkeys(filter(None, (word_of(entry) for _, entry in own))))):
            raise UnreadableLine("the synset has no words")
        if (pos := element.get("partOfSpeech") or own[0][1]["lemma"]["partOfSpeech"]) not in POS:
            raise UnreadableLine(f"the part of speech is {pos}, and not one of {', '.join(POS)}")
        glosses, examples = (_texts(element.get(name, [])) for name in ("definitions", "examples"))
        return Synset(self.ids[element["id"]], POS[pos], words, glosses[0] if glosses else None, examples)

    def edges(self, element: Element) -> Iterator[tuple[Edge, Element]]:
        """Each with the relation that states it. One that leads out of the lexicon is none."""
        for relation in element.get("relations", []):
            if relation["target"] in self.ids:
                head, tail, name = self.ids[element["id"]], self.ids[relation["target"]], relation["relType"]
                if name == "other":
                    name = re.sub(r"\W", "_", (relation["meta"] or {}).get("type", name).lower())
                yield (tail, _TURNED[name], head) if name in _TURNED else (head, _NAMES.get(name, name), tail), relation


def elements_of(source: pa.Table, file: str) -> list[Element]:
    return list(map(json.loads, source.filter(pc.field("file") == file)["text"].to_pylist()))


def word_of(entry: Element) -> str:
    """In a release's files, a comma would part two words."""
    return stored_form(entry["lemma"]["writtenForm"].replace(",", " "))


def _texts(elements: list[Element]) -> list[str]:
    texts = (" ".join(unicodedata.normalize("NFC", element["text"]).split()) for element in elements)
    return list(filter(None, texts))


def _numbered(names: Iterable[str]) -> dict[str, int]:
    """A number for each id, which the next release of the wordnet gets too.

    >>> _numbered(["iwn-bn-2063", "oewn-00001740-v"])
    {'iwn-bn-2063': 2063, 'oewn-00001740-v': 200001740}
    """
    numbers: dict[int, str] = {}
    for name in sorted(set(names)):
        numbers[next(number for number in _numbers_for(name) if number not in numbers)] = name
    return {name: number for number, name in numbers.items()}


def _numbers_for(name: str) -> Iterator[int]:
    if found := re.search(r"(?<!\d)(\d{1,8})-([nvars])$", name):
        yield "nvar".find(found[2].replace("s", "a")) * 10**8 + 10**8 + int(found[1])
    elif found := re.search(r"-(\d{1,11})$", name):
        yield int(found[1])
    start = int.from_bytes(hashlib.sha256(name.encode()).digest())
    yield from (_HASHED[(start + step) % len(_HASHED)] for step in count())

"""The line formats of a release.

synsets/all.<language>               id TAB word,word,... TAB gloss:"example  /  example" TAB pos
synset_relations/<relation>.<pos>    id TAB id,id,...
ontology/map                         id TAB node,node,...
ontology/nodes                       node TAB name TAB description
"""

import re
import unicodedata
from typing import NamedTuple

from bengali_kg.wordnet.release import PARTS_OF_SPEECH

_ID = re.compile(r"\d{1,18}")
_NOT_UTF8 = re.compile(r"\\x[89a-f][0-9a-f]|\0")
_DOUBLED_POS = re.compile(rf'({"|".join(PARTS_OF_SPEECH)}):""', re.IGNORECASE)
_QUOTED_EXAMPLES = re.compile(r'(.*?):(".*)')
# A colon of prose, of a ratio or of a URL, and one that is typed for a visarga as in দু:খ, starts no example.
_VISARGA = "দু|নি|অন্ত|পুন|প্রাত|অত|মন|স্বত|বহি|অধ|শির|বয়|চতু|दु|नि|अंत|अन्त|पुन|प्रात|अत|मन|स्वत|बहि"
_PART_OF_GLOSS = re.compile(rf":(?=[\s\d/])|(?<![\u0900-\u09ff])(?:{_VISARGA}):")
STEM = 3  # characters of a word that its inflected forms keep
# A slash parts two examples, unless it stands inside something like and/or or 1/2.
_NEXT_EXAMPLE = re.compile(r"(?<![a-zA-Z\d])/|/(?![a-zA-Z\d])")
_NO_GLOSS = ("", "-", "null")
UNTRANSLATED = "this language has not filled the synset in (null)"


class UnreadableLine(ValueError):
    """The message is the reason that `rejected_rows` gives."""


class Synset(NamedTuple):
    synset_id: int
    pos: str
    words: list[str]
    gloss: str | None
    examples: list[str]


def parse_synset(text: str) -> Synset:
    columns = [_unquoted(column.strip()) for column in _normalised(text).strip().split("\t")]
    if len(columns) < 3 or not columns[-1]:
        raise UnreadableLine("expected an id, words, a gloss and a part of speech, with tabs between them")
    synset_id, (*middle, pos) = _parse_id(columns[0]), filter(None, columns[1:])
    if middle and (doubled := _DOUBLED_POS.fullmatch(middle[-1])):
        middle, pos = middle[:-1], doubled[1]
    # One column after a gap is a gloss that has no words; more than one follow a stray tab.
    words = _parse_words(middle[0]) if len(middle) > 1 or (middle and columns[1]) else []
    if words == ["null"] or pos == "null":
        raise UnreadableLine(UNTRANSLATED)
    if pos.lower() not in PARTS_OF_SPEECH:
        raise UnreadableLine(f"the last column is not one of {', '.join(PARTS_OF_SPEECH)}")
    if not words:
        raise UnreadableLine("the synset has no words")
    return Synset(synset_id, pos.lower(), words, *_parse_gloss(" ".join(middle[1:]), words))


def parse_links(text: str) -> tuple[int, list[int]]:
    """The id of the head, and those of its tails."""
    ids = [_parse_id(field) for field in re.findall(r'[^\s,;"]+', _normalised(text))]
    if len(ids) < 2:
        raise UnreadableLine("expected a synset id, a tab, and the ids that it links to")
    return ids[0], ids[1:]


def parse_node(text: str) -> tuple[int, str, str | None]:
    node, name, *description = [*_normalised(text).strip().split("\t"), ""]
    if not name.strip():
        raise UnreadableLine("expected the number of a node, a tab and its name")
    return _parse_id(node.strip()), name.strip(), " ".join(" ".join(description).split()) or None


def parse_reviewed(text: str) -> tuple[int, str, int]:
    """A line `head_id TAB relation TAB tail_id` of the edges that reviewers added or removed."""
    match _normalised(text).split():
        case head, relation, tail:
            return _parse_id(head), relation.lower(), _parse_id(tail)
    raise UnreadableLine("expected a synset id, a relation and a synset id")


def parse_original(text: str) -> tuple[int, Synset | None]:
    """A synset as it was before reviewers changed it. Of one that they made, the line has only the id."""
    if _ID.fullmatch(text.strip()):
        return int(text), None
    return (synset := parse_synset(text)).synset_id, synset


def synset_line(synset: Synset) -> str:
    """The quotes are there even without examples, so that no colon in the gloss is taken to start one."""
    gloss = f'{synset.gloss or "-"}:"{"  /  ".join(synset.examples)}"' if synset.gloss or synset.examples else "-"
    return "\t".join([str(synset.synset_id), ",".join(synset.words), gloss, synset.pos])


def stored_form(word: str) -> str:
    return "_".join(unicodedata.normalize("NFC", word).rstrip("। ").split())


def _normalised(text: str) -> str:
    if _NOT_UTF8.search(text):
        raise UnreadableLine("the text is not UTF-8")
    return unicodedata.normalize("NFC", text)


def _unquoted(column: str) -> str:
    """A column without the quoting that a spreadsheet adds when it saves one."""
    if column.startswith('"') and re.fullmatch(r'"(?:[^"]|"")*"', column):
        return column[1:-1].replace('""', '"').strip()
    return column


def _parse_id(field: str) -> int:
    if not _ID.fullmatch(field):
        raise UnreadableLine("a synset id is not a whole number")
    return int(field)


def _parse_words(column: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(stored_form, column.split(",")))))


def _parse_gloss(column: str, words: list[str]) -> tuple[str | None, list[str]]:
    quoted = _QUOTED_EXAMPLES.fullmatch(column)
    gloss, rest = (quoted[1], quoted[2]) if quoted else _part_bare_examples(column, words)
    parts = (part.strip() for part in _NEXT_EXAMPLE.split(rest.replace('"', "")))
    return None if gloss.strip() in _NO_GLOSS else gloss.strip(), [part for part in parts if part not in _NO_GLOSS]


def _part_bare_examples(column: str, words: list[str]) -> tuple[str, str]:
    """Without quotes, what follows the last colon must be several examples, or a sentence with one of `words`."""
    own = {found.end() - 1 for found in _PART_OF_GLOSS.finditer(column)}
    if not (colons := [place for place, sign in enumerate(column) if sign == ":" and place not in own]):
        return column, ""
    gloss, rest = column[: colons[-1]], column[colons[-1] + 1 :]
    uses_a_word = " " in rest and any(word.partition("_")[0][:STEM] in rest for word in words)
    are_examples = uses_a_word or rest in _NO_GLOSS or rest.endswith('"') or _NEXT_EXAMPLE.search(rest)
    return (gloss, rest) if are_examples else (column, "")

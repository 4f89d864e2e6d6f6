"""The synsets, words and edit that the cells of a row name."""

import re
import unicodedata
from dataclasses import replace

from bengali_kg.base.text import for_xml, visible
from bengali_kg.editing.edits import CREATING, NEEDS, NEW_IDS, Edit, Fact, Kind, new_synset_id
from bengali_kg.editing.settlement import Settlement
from bengali_kg.editing.verdicts import Seen
from bengali_kg.review.columns import as_name
from bengali_kg.review.synsets import Entry, Wordnet
from bengali_kg.wordnet.lines import Synset, UnreadableLine, parse_synset, stored_form, synset_line
from bengali_kg.wordnet.relations import HYPERNYMY, forward_link, may_link
from bengali_kg.wordnet.spelling import lookup_key

MAX_WORD, MAX_GLOSS = 200, 2000  # characters
type Cells = dict[str, str]


class CellReader:
    """Each method raises a ValueError that names what is wrong."""

    def __init__(self, wordnet: Wordnet, settlement: Settlement, language: str) -> None:
        self.wordnet, self.settlement, self.language = wordnet, settlement, language
        stated = {name for (name,) in wordnet.connection.execute("SELECT DISTINCT relation FROM edges").fetchall()}
        self.relations = {HYPERNYMY, *stated, *(forward_link(0, name, 0)[1] for name in stated)}

    def edit(self, cells: Cells) -> Edit:
        kind = _kind(cells)
        if kind in CREATING:
            return self._new_synset(kind, cells)
        if kind == Kind.ADD_WORD and self._is_untranslated(cells.get("head_id", "")) and cells.get("word"):
            return self.wordnet.word_edit(_id_in("synset_id", cells["head_id"]), word_of(cells["word"]))
        head = self.entry("head_id", cells.get("head_id", ""))
        if "word" in NEEDS[kind]:
            word = self.word_in(head, cells.get("word", ""), however_typed=kind != Kind.ADD_WORD)
            new_word = (
                word_of(cells.get("new_word") or cells.get("better_target", "")) if "new_word" in NEEDS[kind] else ""
            )
            return Edit(kind, head.synset_id, word=word, new_word=new_word)
        if kind == Kind.CHANGE_GLOSS:
            return Edit(kind, head.synset_id, gloss=_gloss_of(cells))
        if kind == Kind.CHANGE_POS:
            return Edit(kind, head.synset_id, pos=cells.get("pos", "").lower())
        name = self._relation(cells.get("relation", ""))
        tail_id = self.entry("tail_id", cells["tail_id"]).synset_id if cells.get("tail_id") else None
        moved_to = (cells.get("new_tail_id") or cells.get("better_target")) if kind == Kind.MOVE_LINK else None
        return Edit(kind, head.synset_id, name, tail_id, self.target(head, name, moved_to) if moved_to else None)

    def entry(self, column: str, text: str) -> Entry:
        if (synset_id := _id_in(column, text)) not in self.wordnet.entries:
            raise ValueError(f"{column} is {text}, and the wordnet has no such synset")
        return self.wordnet.entries[synset_id]

    def target(self, head: Entry, name: str, text: str) -> int:
        """Given an id, a word that has one fitting sense, or `word (id)` as the sheet writes it."""
        if match := re.fullmatch(r"([\d.,]+)|.*\((\d+)\)", text):
            return self.entry("better_target", match[1] or match[2]).synset_id
        senses = [
            sense
            for sense in self.wordnet.senses(text)
            if sense.synset_id != head.synset_id and may_link(name, head.pos, sense.pos)
        ]
        if len(senses) == 1:
            return senses[0].synset_id
        if not senses:
            hint = "" if self.wordnet.senses(text) else self.wordnet.hint(text)
            raise ValueError(f"the wordnet has no synset {text!r} that fits {name}{hint}")
        choices = "; ".join(f"{sense.synset_id} ({sense.gloss or ', '.join(sense.words)})" for sense in senses)
        raise ValueError(f"{text} has {len(senses)} senses. Write the id of one: {choices}")

    def synset_like(self, proposed: Entry, text: str) -> int:
        """Another synset for a word. If `text` is a word, its sense has the part of speech of the proposed one."""
        if (synset_id := self.target(proposed, "similar", text)) == proposed.synset_id:
            raise ValueError("the better target is the proposed one. To take it, write accept")
        return synset_id

    def word_in(self, synset: Entry, text: str, however_typed: bool) -> str:
        """As the synset stores or stored it. Any other is a new word."""
        released = self.settlement.release.synsets.get(synset.synset_id)
        stored, typed = [*synset.words, *(released.words if released else [])], stored_form(text)
        if self.settlement.ledger.mentions(Fact("word", synset.synset_id, typed)):
            return typed
        same = [word for word in stored if for_xml(word) == typed]
        alike = [word for word in stored if however_typed and typed and lookup_key(word) == lookup_key(typed)]
        return (same or alike or [word_of(text)])[0]

    def seen(self, synset_id: int, cells: Cells, end: str | None = None) -> Seen:
        """The synset, with its words as the sheet shows them for that end."""
        entry = self.wordnet.entries[synset_id]
        written = unicodedata.normalize("NFC", cells.get(f"{end}_words", ""))
        stored = {for_xml(word): word for word in entry.words}  # as an .xlsx file has to write them
        shown = [stored.get(word, word) for word in map(str.strip, written.split(",")) if word] or entry.words
        if not any(
            word in entry.words or self.settlement.ledger.mentions(Fact("word", synset_id, word)) for word in shown
        ):
            # A spreadsheet turns a word such as 007 or TRUE into a value, so only letters can show that a row is amiss.
            if not all(word.isascii() and not word.islower() for word in entry.words):
                cause = "The file is not UTF-8" if "??" in written else "Is the row mixed up, or from another wordnet"
                raise ValueError(f"{end}_id is {entry}, but {end}_words says {written}. {cause}")
            shown = entry.words
        return Seen(synset_id, entry.pos, tuple(shown))

    def _is_untranslated(self, text: str) -> bool:
        return (synset_id := _id_in("head_id", text)) not in self.wordnet.entries and synset_id in self.wordnet.parallel

    def _new_synset(self, kind: Kind, cells: Cells) -> Edit:
        words = tuple(dict.fromkeys(word_of(word) for word in cells.get("word", "").split(",") if word.strip()))
        pos, gloss = cells.get("pos", "").lower(), _gloss_of(cells)
        if kind == Kind.TRANSLATE_SYNSET:
            if (synset_id := _id_in("synset_id", cells.get("head_id", ""))) >= NEW_IDS.start:
                raise ValueError(f"{synset_id} is no id that the languages share")
            return Edit(kind, synset_id, words=words, pos=pos, gloss=gloss)
        parent = self.entry("parent_id", cells.get("tail_id", ""))
        name = self._relation(cells.get("relation") or HYPERNYMY)
        edit = Edit(kind, 0, name, parent.synset_id, words=words, pos=pos or parent.pos, gloss=gloss)
        return replace(edit, synset_id=new_synset_id(self.language, parent.synset_id, edit.pos, words))

    def _relation(self, text: str) -> str:
        if (name := text.lower()) not in self.relations:
            raise ValueError(f"the relation {name!r} is not one of {', '.join(sorted(self.relations))}")
        return name


def word_of(text: str) -> str:
    """In the form in which the wordnet stores one. Nothing stays nothing."""
    if (word := stored_form(text)) and not (any(map(str.isalnum, word)) and _can_be_stored([word], None)):
        raise ValueError(f"{text[:MAX_WORD]!r} can't be a word. Give one word, with a letter in it and no comma")
    if len(word) > MAX_WORD:
        raise ValueError(f"a word may have {MAX_WORD} characters")
    return word


def _gloss_of(cells: Cells) -> str:
    if len(gloss := " ".join(unicodedata.normalize("NFC", cells.get("gloss", "")).split())) > MAX_GLOSS:
        raise ValueError(f"a gloss may have {MAX_GLOSS:,} characters")
    if gloss and not _can_be_stored(["a"], gloss):
        raise ValueError(f"the wordnet's files could not hold the gloss {gloss!r}. They take :\" to start an example")
    return gloss


def _can_be_stored(words: list[str], gloss: str | None) -> bool:
    line = synset_line(synset := Synset(0, "noun", words, gloss, []))
    try:
        return parse_synset(line) == synset and line == visible(for_xml(line))
    except UnreadableLine:
        return False


def _kind(cells: Cells) -> Kind:
    if not (written := cells.get("edit")):
        return Kind.ADD_WORD if cells.get("word") and not cells.get("relation") else Kind.ADD_LINK
    if (name := as_name(written)) not in Kind:
        raise ValueError(f"the edit {written!r} is not one of {', '.join(kind.replace('_', ' ') for kind in Kind)}")
    return Kind.RESPELL_WORD if name == Kind.REMOVE_WORD and cells.get("new_word") else Kind(name)


def _id_in(column: str, text: str) -> int:
    if not (match := re.fullmatch(r"(\d{1,18})(?:[.,]00?)?", text)):
        raise ValueError(f"{column} is {text!r}, which is not a synset id")
    return int(match[1])

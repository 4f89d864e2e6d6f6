"""The changes that a reviewer can make, each as the facts that it makes true or false."""

import hashlib
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal, NamedTuple

from bengali_kg.wordnet.relations import forward_link
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

# Far above IndoWordNet's ids, which have five digits. A spreadsheet would save a twelfth digit as 1.2E+11.
NEW_IDS = range(10**10, 10**11)


class Kind(StrEnum):
    ADD_LINK = "add_link"
    REMOVE_LINK = "remove_link"
    MOVE_LINK = "move_link"
    ADD_INVERSE = "add_inverse"
    ADD_WORD = "add_word"
    REMOVE_WORD = "remove_word"
    RESPELL_WORD = "respell_word"
    ADD_SYNSET = "add_synset"
    TRANSLATE_SYNSET = "translate_synset"
    CHANGE_GLOSS = "change_gloss"
    CHANGE_POS = "change_pos"


NEEDS = {
    Kind.ADD_LINK: ("relation",),  # one without a tail asks whether its head is a root
    Kind.REMOVE_LINK: ("relation", "tail_id"),
    Kind.MOVE_LINK: ("relation", "tail_id", "new_tail_id"),
    Kind.ADD_INVERSE: ("relation", "tail_id"),
    Kind.ADD_WORD: ("word",),
    Kind.REMOVE_WORD: ("word",),
    Kind.RESPELL_WORD: ("word", "new_word"),
    Kind.ADD_SYNSET: ("relation", "tail_id", "words", "pos"),
    Kind.TRANSLATE_SYNSET: ("words", "pos"),
    Kind.CHANGE_GLOSS: ("gloss",),
    Kind.CHANGE_POS: ("pos",),
}
CREATING = (Kind.ADD_SYNSET, Kind.TRANSLATE_SYNSET)
_OPPOSITES = {
    Kind.ADD_LINK: Kind.REMOVE_LINK,
    Kind.REMOVE_LINK: Kind.ADD_LINK,
    Kind.ADD_WORD: Kind.REMOVE_WORD,
    Kind.REMOVE_WORD: Kind.ADD_WORD,
}

type Value = bool | str | None
type Effects = dict[Fact, Value]


class Fact(NamedTuple):
    """Something that a wordnet says of a synset. A gloss and a pos have text as their value; the rest, yes or no."""

    about: Literal["link", "inverse", "word", "synset", "gloss", "pos", "root"]
    synset_id: int
    name: str = ""  # the relation, or the word
    tail_id: int = 0


@dataclass(frozen=True, slots=True)
class Edit:
    kind: Kind
    synset_id: int  # that is changed or made; of a link, its head
    relation: str = ""
    tail_id: int | None = None
    new_tail_id: int | None = None
    word: str = ""
    new_word: str = ""
    words: tuple[str, ...] = ()
    pos: str = ""
    gloss: str = ""

    def __post_init__(self) -> None:
        if lacking := [name for name in NEEDS[self.kind] if getattr(self, name) in (None, "", ())]:
            raise ValueError(f"{self.kind} needs {' and '.join(lacking)}")
        if not all(0 <= (own or 0) < 10**18 for own in (self.synset_id, self.tail_id, self.new_tail_id)):
            raise ValueError("a synset id has up to 18 digits")
        if self.pos not in ("", *PARTS_OF_SPEECH):
            raise ValueError(f"pos is {self.pos!r}, which is not one of {', '.join(PARTS_OF_SPEECH)}")

    def effects(self) -> Effects:
        """The first is what the edit is for. A later edit can build on the others."""
        match self.kind:
            case Kind.ADD_LINK | Kind.REMOVE_LINK:
                return {} if self.tail_id is None else {self._link(self.tail_id): self.kind == Kind.ADD_LINK}
            case Kind.MOVE_LINK:
                return {self._link(self.tail_id): False, self._link(self.new_tail_id): True}
            case Kind.ADD_INVERSE:
                return {self._link(self.tail_id): True, self._link(self.tail_id)._replace(about="inverse"): True}
            case Kind.ADD_WORD | Kind.REMOVE_WORD:
                return {self._word(self.word): self.kind == Kind.ADD_WORD}
            case Kind.RESPELL_WORD:
                return {self._word(self.word): False, self._word(self.new_word): True}
            case Kind.ADD_SYNSET | Kind.TRANSLATE_SYNSET:
                parent = [] if self.tail_id is None else [self._link(self.tail_id)]
                effects: Effects = {Fact("synset", self.synset_id): True, Fact("pos", self.synset_id): self.pos}
                effects |= {Fact("gloss", self.synset_id): self.gloss} if self.gloss else {}
                return effects | dict.fromkeys([*map(self._word, self.words), *parent], True)
            case Kind.CHANGE_GLOSS:
                return {Fact("gloss", self.synset_id): self.gloss}
            case Kind.CHANGE_POS:
                return {Fact("pos", self.synset_id): self.pos}

    def opposite(self) -> Edit | None:
        """What a rejection asks for. To reject most kinds is only to object."""
        return replace(self, kind=_OPPOSITES[self.kind]) if self.kind in _OPPOSITES else None

    def topic(self) -> Fact | Edit:
        """The same for an edit and its opposite, and for either direction of a symmetric link."""
        return next(iter(self.effects()), Fact("root", self.synset_id)) if self.kind in _OPPOSITES else self

    def synset_ids(self) -> list[int]:
        """Those that it needs the wordnet to have."""
        own = None if self.kind in CREATING else self.synset_id
        return [found for found in (own, self.tail_id, self.new_tail_id) if found is not None]

    def _link(self, tail_id: int | None) -> Fact:
        assert tail_id is not None
        return Fact("link", *forward_link(self.synset_id, self.relation, tail_id))

    def _word(self, word: str) -> Fact:
        return Fact("word", self.synset_id, word)


def new_synset_id(language: str, parent_id: int, pos: str, words: tuple[str, ...]) -> int:
    """A hash, so that warehouses need not agree on a counter, and the same row is always the same synset."""
    digest = hashlib.sha256("\t".join([language, str(parent_id), pos, *sorted(words)]).encode()).digest()
    return NEW_IDS[int.from_bytes(digest) % len(NEW_IDS)]

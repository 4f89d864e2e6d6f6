"""What a reviewer says of an edit, and the entries in which the log keeps that."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime, BaseModel

from bengali_kg.editing.edits import Edit, Fact, Kind

type Answer = Literal["accept", "reject", "unsure", "root"]
KEY_LENGTH = 16
REPAIR_NOTE = "A missing inverse."  # by which format 2 marks an `add_inverse`


@dataclass(frozen=True, slots=True)
class Seen:
    """A synset as the reviewer saw it."""

    synset_id: int
    pos: str
    words: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Verdict:
    edit: Edit
    verdict: Answer
    seen: tuple[Seen, ...]
    better_id: int | None = None
    note: str | None = None

    def answers(self) -> list[tuple[Edit, Answer]]:
        """To name a better target is also to accept the link to that."""
        better = [] if self.better_id is None else [replace(self.edit, tail_id=self.better_id)]
        return [(self.edit, self.verdict), *((edit, "accept") for edit in better)]

    def facts(self) -> list[Fact]:
        return [fact for edit, _ in self.answers() for fact in edit.effects()]

    def says_the_same(self, other: Verdict) -> bool:
        return replace(self, seen=other.seen) == other


class Logged(BaseModel, frozen=True, extra="forbid"):
    format: Literal[3] = 3
    key: str  # random, so that it holds across warehouses
    batch: str  # the key of the import
    time: AwareDatetime
    reviewer: str
    language: str
    adjudicates: bool = False
    sheet: str | None = None  # the name of its file
    said: Verdict
    stated: tuple[bool | str | None, ...] | None  # the value of each of its facts in the release of the time


class Withdrawal(BaseModel, frozen=True, extra="forbid"):
    format: Literal[3] = 3
    key: str
    batch: str | None = None  # if it came from a sheet
    time: AwareDatetime
    withdraws: str  # the key of a verdict, or of an import


class Remark(BaseModel, frozen=True, extra="forbid"):
    """A note that was added to a verdict later."""

    format: Literal[3] = 3
    key: str
    batch: str
    time: AwareDatetime
    remarks_on: str  # the key of the verdict
    note: str


type Entry = Logged | Withdrawal | Remark


def in_order(entry: Entry) -> tuple[datetime, str]:
    """Which does not depend on an entry's place in a file."""
    return entry.time, entry.key


class Format2(BaseModel, extra="forbid"):
    """A verdict on a link, numbered within its warehouse."""

    format: Literal[2]
    id: int
    time: AwareDatetime
    reviewer: str
    language: str
    head_id: int
    relation: str
    tail_id: int
    verdict: Answer
    note: str | None
    head_pos: str
    head_words: tuple[str, ...]
    tail_pos: str
    tail_words: tuple[str, ...]
    better_id: int | None
    better_pos: str | None
    better_words: tuple[str, ...] | None
    symmetric: bool

    def migrated(self) -> Logged:
        seen = [Seen(self.head_id, self.head_pos, self.head_words), Seen(self.tail_id, self.tail_pos, self.tail_words)]
        if self.better_id is not None:
            seen.append(Seen(self.better_id, self.better_pos or "", self.better_words or ()))
        kind = Kind.ADD_INVERSE if (self.verdict, self.note) == ("accept", REPAIR_NOTE) else Kind.ADD_LINK
        edit = Edit(kind, self.head_id, self.relation, self.tail_id)
        return Logged(
            key=_key_of(self.model_dump_json()),
            batch=_key_of(f"{self.reviewer} {self.time}"),
            time=self.time + timedelta(microseconds=self.id),  # only its number orders the verdicts of one second
            reviewer=self.reviewer,
            language=self.language,
            said=Verdict(edit, self.verdict, tuple(seen), self.better_id, self.note),
            stated=None,
        )


def _key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:KEY_LENGTH]

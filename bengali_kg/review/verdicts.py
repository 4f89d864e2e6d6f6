"""Reading what a reviewer wrote in a sheet."""

import re
import unicodedata
from typing import NamedTuple

from bengali_kg.base.errors import UserError
from bengali_kg.base.text import for_xml
from bengali_kg.review.sheets import CHOICES, TO_FILL_IN, Row
from bengali_kg.review.synsets import Entry, Wordnet
from bengali_kg.wordnet.relations import HYPERNYMY, forward_link, may_link

SHOWN = 10
NOTE_ONLY = ""  # in the place of a verdict
_SPELLINGS = {
    "accept": "accept, accepted, yes, y, ok, true, ✓, ✔, হ্যাঁ, হ্যা, হাঁ, ঠিক, গ্রহণ",
    "reject": "reject, rejected, no, n, false, ✗, ✘, না, ভুল, বাতিল",
    "unsure": "unsure, not sure, maybe, ?, অনিশ্চিত, জানি না",
    "root": "is a root, is root, root, মূল",
}


class Verdict(NamedTuple):
    """On one link, in the direction in which it is proposed. The synsets are described as the reviewer saw."""

    head_id: int
    relation: str
    tail_id: int
    verdict: str
    note: str | None
    head_pos: str
    head_words: list[str]
    tail_pos: str
    tail_words: list[str]
    better_id: int | None = None
    better_pos: str | None = None
    better_words: list[str] | None = None

    @classmethod
    def on(
        cls, head: Entry, relation: str, tail: Entry, verdict: str, note: str | None, better: Entry | None = None
    ) -> Verdict:
        ends = head.pos, head.words, tail.pos, tail.words
        made = cls(head.synset_id, relation, tail.synset_id, verdict, note, *ends)
        return (
            made._replace(better_id=better.synset_id, better_pos=better.pos, better_words=better.words)
            if better
            else made
        )

    def claims(self) -> dict[object, bool]:
        """What this says is so, or is not: of its link, of the better one, and of the head being a root."""
        claims: dict[object, bool] = (
            {} if self.verdict in ("unsure", NOTE_ONLY) else {self.link: self.verdict == "accept"}
        )
        if self.better_id is not None:
            claims[forward_link(self.head_id, self.relation, self.better_id)] = True
        if self.relation == HYPERNYMY and (self.verdict == "root" or any(claims.values())):
            claims["root", self.head_id] = self.verdict == "root"
        return claims

    @property
    def link(self) -> tuple[int, str, int]:
        return forward_link(self.head_id, self.relation, self.tail_id)


class _Problem(ValueError):
    pass


def read_verdicts(wordnet: Wordnet, rows: list[Row]) -> dict[str, Verdict]:
    """The verdict of each row that has one, by its place. One row with a problem refuses them all."""
    stated = wordnet.connection.execute("SELECT DISTINCT relation FROM edges").fetchall()
    relations = {HYPERNYMY, *(forward_link(0, name, 0)[1] for (name,) in stated)}
    verdicts, problems = {}, []
    for place, cells in rows:
        try:
            if any(cells.get(name) for name in TO_FILL_IN):
                verdicts[place] = _verdict(wordnet, relations, cells)
        except _Problem as problem:
            problems.append(f"{place}: {problem}.")
    if problems := problems + _contradictions(verdicts):
        more = [f"And {len(problems) - SHOWN} more."] if problems[SHOWN:] else []
        raise UserError("\n".join(["Nothing was imported.", *problems[:SHOWN], *more]))
    return verdicts


def _verdict(wordnet: Wordnet, relations: set[str], cells: dict[str, str]) -> Verdict:
    head, tail = _end(wordnet, cells, "head"), _end(wordnet, cells, "tail")
    if (name := cells.get("relation", "").lower()) not in relations:
        raise _Problem(f"the relation {name!r} is not one of {', '.join(sorted(relations))}")
    better = _better(wordnet, head, name, cells["better_target"]) if cells.get("better_target") else None
    written = cells.get("verdict") or ("reject" if better else "")  # a better target alone rejects the proposal
    if (verdict := _MEANINGS.get(_plain(written)) if written else NOTE_ONLY) is None:
        raise _Problem(f"the verdict {written!r} is not one of {', '.join(CHOICES)}")
    if verdict == "unsure" and better:
        raise _Problem(
            "a better target is accepted, which does not go with unsure. If it is a guess, put it in the note"
        )
    if verdict == "root" and (name != HYPERNYMY or better):
        raise _Problem("'is a root' is for a proposed hypernym, and goes with no better target")
    if better and better.synset_id == tail.synset_id:
        raise _Problem("the better target is the proposed one. To take it, write accept")
    for target in filter(None, [tail if verdict == "accept" else None, better]):
        if target.synset_id == head.synset_id:
            raise _Problem(f"{head} can't be linked to itself")
        if not may_link(name, head.pos, target.pos):
            raise _Problem(f"{name} can't link the {head.pos} {head} to the {target.pos} {target}")
    return Verdict.on(head, name, tail, verdict, cells.get("note") or None, better)


def _end(wordnet: Wordnet, cells: dict[str, str], end: str) -> Entry:
    """The synset, with its words as the sheet shows them."""
    entry = _entry(wordnet, f"{end}_id", cells.get(f"{end}_id", ""))
    written = unicodedata.normalize("NFC", cells.get(f"{end}_words", ""))
    stored = {for_xml(word): word for word in entry.words}  # as an .xlsx file has to write them
    shown = [stored.get(word, word) for word in map(str.strip, written.split(",")) if word] or entry.words
    # A spreadsheet turns a word such as 007 or TRUE into a value, so only letters can show that a row is amiss.
    if not set(shown) & set(entry.words):
        if all(word.isascii() and not word.islower() for word in entry.words):
            return entry
        cause = "The file was not saved as UTF-8" if "??" in written else "Is the row mixed up, or from another wordnet"
        raise _Problem(f"{end}_id is {entry}, but {end}_words says {written}. {cause}")
    return entry._replace(words=shown)


def _entry(wordnet: Wordnet, column: str, text: str) -> Entry:
    if not (match := re.fullmatch(r"(\d{1,18})(?:[.,]00?)?", text)):
        raise _Problem(f"{column} is {text!r}, which is not a synset id")
    if int(match[1]) not in wordnet.entries:
        raise _Problem(f"{column} is {text}, and the wordnet has no such synset")
    return wordnet.entries[int(match[1])]


def _better(wordnet: Wordnet, head: Entry, name: str, text: str) -> Entry:
    """An id, a word that has one fitting sense, or `word (id)` as the sheet writes it."""
    if match := re.fullmatch(r"([\d.,]+)|.*\((\d+)\)", text):
        return _entry(wordnet, "better_target", match[1] or match[2])
    senses = [
        sense
        for sense in wordnet.senses(text)
        if sense.synset_id != head.synset_id and may_link(name, head.pos, sense.pos)
    ]
    if len(senses) == 1:
        return senses[0]
    if not senses:
        hint = "" if wordnet.senses(text) else wordnet.hint(text)
        raise _Problem(f"the wordnet has no synset {text!r} that fits {name}{hint}")
    choices = "; ".join(f"{sense.synset_id} ({sense.gloss or ', '.join(sense.words)})" for sense in senses)
    raise _Problem(f"{text} has {len(senses)} senses. Write the id of one: {choices}")


def _contradictions(verdicts: dict[str, Verdict]) -> list[str]:
    said: dict[object, tuple[str, object]] = {}
    problems = []
    for place, row in verdicts.items():
        claims = [(("row", row.link), (row.verdict, row.better_id, row.note)), *row.claims().items()]
        if others := [said[about][0] for about, claim in claims if said.setdefault(about, (place, claim))[1] != claim]:
            problems.append(f"{place}: it contradicts {others[0].lower()}, on synset {row.head_id}.")
    return problems


def _plain(text: str) -> str:
    visible = "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join(visible.casefold().replace("_", " ").strip(" .।!\ufe0f").split())


_MEANINGS = {_plain(word): verdict for verdict, words in _SPELLINGS.items() for word in words.split(", ")}

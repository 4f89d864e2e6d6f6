"""Reading what a reviewer wrote in a sheet."""

import re
import unicodedata
from typing import NamedTuple

from bengali_kg.errors import UserError
from bengali_kg.review.sheets import CHOICES, Row
from bengali_kg.review.synsets import Entry, Wordnet
from bengali_kg.wordnet.relations import HYPERNYMY, forward_link, may_link

SHOWN = 10
_SPELLINGS = {
    "accept": "accept, accepted, yes, y, ok, true, ✓, ✔, হ্যাঁ, হ্যা, হাঁ, ঠিক, গ্রহণ",
    "reject": "reject, rejected, no, n, false, ✗, ✘, না, ভুল, বাতিল",
    "unsure": "unsure, not sure, maybe, ?, অনিশ্চিত, জানি না",
    "root": "is a root, is root, root, মূল",
}


class Verdict(NamedTuple):
    """On one link, in its forward direction. The words are those that the reviewer saw."""

    head_id: int
    relation: str
    tail_id: int
    verdict: str
    head_words: list[str]
    tail_words: list[str]
    better_id: int | None = None
    better_words: list[str] | None = None
    note: str | None = None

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
            if any(cells.get(name) for name in ("verdict", "better_target", "note")):
                verdicts[place] = _verdict(wordnet, relations, cells)
        except _Problem as problem:
            problems.append(f"{place}: {problem}.")
    if problems := problems + _contradictions(verdicts):
        more = [f"And {len(problems) - SHOWN} more."] if problems[SHOWN:] else []
        raise UserError("\n".join(["Nothing was imported.", *problems[:SHOWN], *more]))
    return verdicts


def _verdict(wordnet: Wordnet, relations: set[str], cells: dict[str, str]) -> Verdict:
    (head, head_words), (tail, tail_words) = _end(wordnet, cells, "head"), _end(wordnet, cells, "tail")
    if (name := cells.get("relation", "").lower()) not in relations:
        raise _Problem(f"the relation {name!r} is not one of {', '.join(sorted(relations))}")
    better = _better(wordnet, head, name, cells["better_target"]) if cells.get("better_target") else None
    # A better target alone rejects the proposal, and a note alone is kept as a doubt.
    written = cells.get("verdict") or ("reject" if better else "unsure")
    if not (verdict := _MEANINGS.get(_plain(written))):
        raise _Problem(f"the verdict {written!r} is not one of {', '.join(CHOICES)}")
    if verdict == "root" and (name != HYPERNYMY or better):
        raise _Problem("'is a root' is for a proposed hypernym, and goes with no better target")
    if better == tail:
        raise _Problem("the better target is the proposed one. To take it, write accept")
    for target in filter(None, [tail if verdict == "accept" else None, better]):
        if target == head:
            raise _Problem(f"{head} can't be linked to itself")
        if not may_link(name, head.pos, target.pos):
            raise _Problem(f"{name} can't link the {head.pos} {head} to the {target.pos} {target}")
    better_id, better_words = (better.synset_id, better.words) if better else (None, None)
    note = cells.get("note") or None
    return Verdict(head.synset_id, name, tail.synset_id, verdict, head_words, tail_words, better_id, better_words, note)


def _end(wordnet: Wordnet, cells: dict[str, str], end: str) -> tuple[Entry, list[str]]:
    """The synset, and its words as the sheet shows them."""
    entry = _entry(wordnet, f"{end}_id", cells.get(f"{end}_id", ""))
    written = unicodedata.normalize("NFC", cells.get(f"{end}_words", ""))
    shown = [word for word in map(str.strip, written.split(",")) if word] or entry.words
    # A spreadsheet turns a word such as 007 or TRUE into a value, so only letters can show that a row is amiss.
    if not set(shown) & set(entry.words):
        if all(word.isascii() and not word.islower() for word in entry.words):
            return entry, entry.words
        cause = "The file was not saved as UTF-8" if "??" in written else "Is the row mixed up, or from another wordnet"
        raise _Problem(f"{end}_id is {entry}, but {end}_words says {written}. {cause}")
    return entry, shown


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
    senses = [sense for sense in wordnet.senses(text) if sense != head and may_link(name, head.pos, sense.pos)]
    if len(senses) == 1:
        return senses[0]
    if not senses:
        raise _Problem(f"the wordnet has no synset {text!r} that fits {name}")
    choices = "; ".join(f"{sense.synset_id} ({sense.gloss or ', '.join(sense.words)})" for sense in senses)
    raise _Problem(f"{text} has {len(senses)} senses. Write the id of one: {choices}")


def _contradictions(verdicts: dict[str, Verdict]) -> list[str]:
    said: dict[object, tuple[str, object]] = {}
    problems = []
    for place, row in verdicts.items():
        claims: list[tuple[object, object]] = [(("row", row.link), (row.verdict, row.better_id, row.note))]
        if row.verdict != "unsure":
            claims.append((row.link, row.verdict == "accept"))
        if row.better_id is not None:
            claims.append((forward_link(row.head_id, row.relation, row.better_id), True))
        if row.relation == HYPERNYMY and (row.verdict in ("accept", "root") or row.better_id is not None):
            claims.append((("root", row.head_id), row.verdict == "root"))
        if others := [said[about][0] for about, claim in claims if said.setdefault(about, (place, claim))[1] != claim]:
            problems.append(f"{place}: it contradicts {others[0].lower()}, on synset {row.head_id}.")
    return problems


def _plain(text: str) -> str:
    visible = "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join(visible.casefold().replace("_", " ").strip(" .।!\ufe0f").split())


_MEANINGS = {_plain(word): verdict for verdict, words in _SPELLINGS.items() for word in words.split(", ")}

"""Reading what a reviewer wrote in a sheet."""

import unicodedata
from collections.abc import Hashable
from dataclasses import replace
from typing import Literal, NamedTuple

from bengali_kg.base.errors import UserError, listed
from bengali_kg.base.text import for_xml
from bengali_kg.editing.edits import CREATING, Edit, Fact, Kind
from bengali_kg.editing.opinions import claims_of
from bengali_kg.editing.sentences import sentence, short_name
from bengali_kg.editing.verdicts import Answer, Seen, Verdict
from bengali_kg.review.cells import CellReader, Cells, word_of
from bengali_kg.review.columns import CHOICES, SENTENCES, TO_FILL_IN
from bengali_kg.review.sheets import Row
from bengali_kg.review.translations import Translations
from bengali_kg.wordnet.relations import HYPERNYMY, may_link

NOTHING_IMPORTED = "Nothing was imported."
_SPELLINGS: dict[Answer | Literal["withdraw"], str] = {
    "accept": "accept, accepted, yes, y, ok, true, ✓, ✔, হ্যাঁ, হ্যা, হাঁ, ঠিক, গ্রহণ",
    "reject": "reject, rejected, no, n, false, ✗, ✘, না, ভুল, বাতিল",
    "unsure": "unsure, not sure, maybe, ?, অনিশ্চিত, জানি না",
    "root": "is a root, is root, root, মূল",
    "withdraw": "withdraw, withdrawn, প্রত্যাহার",
}


class Said(NamedTuple):
    """What one row says. To write only a note, or to withdraw, is to be `unsure` and to mean something by it."""

    place: str
    verdict: Verdict
    means: Literal["verdict", "note", "withdraw"] = "verdict"
    unused: tuple[str, ...] = ()  # the columns in which it has something that its edit has no place for


def read_verdicts(reader: CellReader, rows: list[Row]) -> list[Said]:
    """Those of the rows that are filled in. One row with a problem refuses them all."""
    found, problems, translations = [], [], Translations(reader.settlement)
    for row in rows:
        try:
            for part in _parts(reader, row) if any(row.cells.get(name) for name in TO_FILL_IN) else []:
                said = _said(reader, part)
                is_typed = part.cells.get("edit", "").lower().startswith("translate") and not part.cells.get("proposal")
                meant = said.verdict if is_typed else translations.as_meant(said.verdict)
                found.append(said._replace(verdict=meant, unused=_unused(said, part.cells)))
        except ValueError as problem:
            problems.append(f"{row.place}: {problem}.")
    if problems := problems + _contradictions(found):
        raise UserError(listed(NOTHING_IMPORTED, problems))
    return found


def _parts(reader: CellReader, row: Row) -> list[Row]:
    """A better synset for a word makes two verdicts of one row: on the proposal, and an acceptance of the other."""
    better, answer = row.cells.get("better_target"), _MEANINGS.get(_plain(row.cells.get("verdict", "")))
    if not better or answer in ("unsure", "withdraw") or (edit := reader.edit(row.cells)).kind != Kind.ADD_WORD:
        return [row]
    better_id = reader.synset_like(reader.wordnet.entries[edit.synset_id], better)
    proposed = row.cells | {"better_target": "", "verdict": row.cells.get("verdict") or "reject"}
    return [
        Row(row.place, proposed),
        Row(row.place, {"head_id": str(better_id), "word": edit.word, "verdict": "accept"}),
    ]


def _said(reader: CellReader, row: Row) -> Said:
    edit, cells = reader.edit(row.cells), row.cells
    ends = {edit.tail_id: "tail", edit.synset_id: "head"}
    seen = {own: reader.seen(own, cells, ends.get(own)) for own in edit.synset_ids()}
    _require_same_sentence(_as_proposed(edit, cells), seen, cells)
    written = cells.get("verdict", "")
    if written and _plain(written) not in _MEANINGS:
        raise ValueError(f"the verdict {written!r} is not one of {', '.join(CHOICES)}")
    answer, note = _MEANINGS.get(_plain(written)), cells.get("note") or None
    better = cells.get("better_target")
    if (edit.new_tail_id is not None or edit.new_word) and not (cells.get("new_tail_id") or cells.get("new_word")):
        answer, better = answer or "accept", None  # it has gone into the edit
    if answer == "withdraw" or not (answer or better):
        return Said(row.place, Verdict(edit, "unsure", tuple(seen.values()), note=note), answer or "note")

    verdict = Verdict(edit, answer or "reject", (), note=note)  # a better target alone rejects the proposal
    if better:
        verdict = _with_better_target(reader, verdict, better, is_kept=answer == "reject")
    ids = {own: None for part, _ in verdict.answers() for own in part.synset_ids()}
    verdict = replace(verdict, seen=tuple(seen.get(own) or reader.seen(own, {}) for own in ids))
    for part, part_answer in verdict.answers():
        _require_sense(reader, part, part_answer)
    return Said(row.place, verdict)


def _as_proposed(edit: Edit, cells: Cells) -> Edit:
    """A spelling that is typed beside a word to remove respells it."""
    is_removal = edit.kind == Kind.RESPELL_WORD and cells["edit"].lower().startswith("remove")
    return replace(edit, kind=Kind.REMOVE_WORD, new_word="") if is_removal else edit


def _unused(said: Said, cells: Cells) -> tuple[str, ...]:
    edit = said.verdict.edit
    used = {name: getattr(edit, name) for name in ("relation", "tail_id", "new_tail_id", "new_word", "pos", "gloss")}
    used |= {"word": edit.word or edit.words, "note": said.means != "withdraw"}
    return tuple(name for name, value in used.items() if cells.get(name) and not value)


def _with_better_target(reader: CellReader, verdict: Verdict, text: str, is_kept: bool) -> Verdict:
    """In the place of a word it is a spelling. In that of a link which the wordnet states, it is a move."""
    edit = verdict.edit
    if verdict.verdict in ("unsure", "root"):
        raise ValueError(
            "a better target is accepted, so it goes with neither unsure nor root. Put a guess in the note"
        )
    if is_kept and edit.kind in (Kind.REMOVE_LINK, Kind.REMOVE_WORD):
        raise ValueError("to reject a removal keeps what is there, which a better target would replace. Give only one")
    if edit.kind in (Kind.REMOVE_WORD, Kind.RESPELL_WORD):
        return replace(verdict, edit=replace(edit, kind=Kind.RESPELL_WORD, new_word=word_of(text)), verdict="accept")
    if edit.kind not in (Kind.ADD_LINK, Kind.REMOVE_LINK, Kind.MOVE_LINK):
        raise ValueError(f"{edit.kind.replace('_', ' ')} takes no better target. Reject it, and add a row of your own")

    better_id = reader.target(reader.wordnet.entries[edit.synset_id], edit.relation, text)
    if better_id == edit.tail_id:
        raise ValueError("the better target is the proposed one. To take it, write accept")
    if edit.tail_id is None:
        return replace(verdict, edit=replace(edit, tail_id=better_id), verdict="accept")
    rejects_stated = verdict.verdict == "reject" and reader.settlement.release.has(edit.effects())
    if edit.kind == Kind.ADD_LINK and not rejects_stated:
        return replace(verdict, better_id=better_id)
    return replace(verdict, edit=replace(edit, kind=Kind.MOVE_LINK, new_tail_id=better_id), verdict="accept")


def _require_same_sentence(edit: Edit, seen: dict[int, Seen], cells: Cells) -> None:
    """A sort of only some columns leaves each verdict beside its sentence, and beside the ids of another row."""
    for column in filter(cells.get, SENTENCES):
        written = unicodedata.normalize("NFC", cells[column]).split()
        expected = for_xml(sentence(edit, lambda synset_id: short_name(seen[synset_id].words)))
        if cells.get("head_words") and edit.kind != Kind.MOVE_LINK:
            fits = written == expected.split()
        else:  # the words may have changed since
            fits = all(set(written) & {word + end for word in own.words for end in ("", ",")} for own in seen.values())
        if not fits:
            raise ValueError(
                f"{column} says “{' '.join(written)}”, but the ids and the other cells say “{expected}”. Were only "
                f"some columns sorted? If the row is your own, empty its {column}"
            )


def _require_sense(reader: CellReader, edit: Edit, answer: Answer) -> None:
    settlement, effects = reader.settlement, edit.effects()
    if answer == "root" and (edit.relation != HYPERNYMY or edit.kind != Kind.ADD_LINK):
        raise ValueError("'is a root' is for a proposed hypernym")
    if not effects and answer in ("accept", "reject"):
        raise ValueError("the row has no tail_id. Give a better target, or write 'is a root'")
    if edit.new_word == edit.word != "" or edit.new_tail_id == edit.tail_id is not None:
        raise ValueError("the edit would change nothing")
    if edit.kind in (Kind.REMOVE_LINK, Kind.MOVE_LINK, Kind.ADD_INVERSE, Kind.REMOVE_WORD, Kind.RESPELL_WORD):
        fact = next(iter(effects))
        if not (settlement.wordnet.value(fact) or settlement.ledger.mentions(fact)):
            missing = f"word {edit.word}" if edit.word else f"{edit.relation} link to {edit.tail_id}"
            raise ValueError(f"{reader.wordnet.entries[edit.synset_id]} has no {missing}")
    if answer == "accept":
        _require_new_synset(reader, edit)
        _require_fitting_link(reader, edit)


def _require_new_synset(reader: CellReader, edit: Edit) -> None:
    if edit.kind not in CREATING or reader.settlement.ledger.mentions(Fact("synset", edit.synset_id)):
        return
    twin = reader.settlement.release.twin_of(edit) if edit.kind == Kind.ADD_SYNSET else None
    if known := reader.wordnet.entries.get(edit.synset_id if twin is None else twin):
        raise ValueError(f"the wordnet has that synset already, as {known}")


def _require_fitting_link(reader: CellReader, edit: Edit) -> None:
    if edit.kind not in (Kind.ADD_LINK, Kind.MOVE_LINK, Kind.ADD_SYNSET):
        return
    entries = reader.wordnet.entries
    tail = entries[edit.synset_ids()[-1]]
    head, pos = (edit.words[0], edit.pos) if edit.words else (entries[edit.synset_id], entries[edit.synset_id].pos)
    if tail.synset_id == edit.synset_id:
        raise ValueError(f"{head} can't be linked to itself")
    if not may_link(edit.relation, pos, tail.pos):
        raise ValueError(f"{edit.relation} can't link the {pos} {head} to the {tail.pos} {tail}")


def _contradictions(rows: list[Said]) -> list[str]:
    first: dict[Hashable, tuple[str, object]] = {}
    problems = []
    for place, verdict, means, _ in rows:
        edit = verdict.edit
        claims = [(("row", edit.topic()), (means, edit.kind, verdict.verdict, verdict.better_id, verdict.note))]
        for subject, claim in [*claims, *(item for answer in verdict.answers() for item in claims_of(*answer).items())]:
            other_place, other_claim = first.setdefault(subject, (place, claim))
            if other_claim != claim:
                problems.append(f"{place}: it contradicts {other_place.lower()}, on synset {edit.synset_id}.")
                break
    return problems


def _plain(text: str) -> str:
    visible = "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join(visible.casefold().replace("_", " ").strip(" .।!\ufe0f").split())


_MEANINGS = {_plain(word): answer for answer, words in _SPELLINGS.items() for word in words.split(", ")}

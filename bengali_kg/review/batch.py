"""Choosing the rows of a review sheet, and writing each so that it can be judged alone."""

import re
import zlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

from bengali_kg.base.errors import UserError
from bengali_kg.editing.edits import Edit
from bengali_kg.editing.sentences import sentence, short_name
from bengali_kg.review import proposals
from bengali_kg.review.columns import OF_AN_END, TO_FILL_IN
from bengali_kg.review.proposals import Proposal
from bengali_kg.review.recording import Review
from bengali_kg.review.repairs import repairs
from bengali_kg.review.synsets import Wordnet
from bengali_kg.wordnet.relations import HYPERNYMY, HYPONYMY

KINDS = ("links", "words", "moves", "findings", "disputed", "flagged")
ASSETS = {"links": "suggestions", "words": "word_suggestions", "moves": "moves"}  # of the kinds that need one
CHILDREN, PARALLEL_WORDS = 4, 6
TARGET_SHARE, TARGET_LEAST = 0.05, 3  # of a sheet's rows, the most that may have one tail


@dataclass(frozen=True)
class Batch:
    kind: str
    limit: int
    relation: str | None
    pos: str | None
    under: str | None
    part: str


def awaiting(wordnet: Wordnet, review: Review, kind: str) -> list[Proposal]:
    match kind:
        case "links":
            return proposals.links(wordnet)
        case "words":
            return proposals.words(wordnet)
        case "moves":
            return proposals.moves(wordnet)
        case "findings":
            return list(repairs(review.settlement, proposals.links(wordnet)))
        case "disputed":
            return list(proposals.disputed(review.settlement))
    return list(proposals.flagged(review.settlement))


def sheet_rows(wordnet: Wordnet, review: Review, batch: Batch) -> list[dict[str, Any]]:
    found = filtered(wordnet, awaiting(wordnet, review, batch.kind), batch)
    if batch.kind == "links":
        return [_row(wordnet, proposal, "link") for proposal in _varied(found, batch.limit)]
    if batch.kind == "words":
        return [_word_row(wordnet, proposal) for proposal in found[: batch.limit]]
    return [edit_row(wordnet, proposal) for proposal in found[: batch.limit]]


def edit_row(wordnet: Wordnet, proposal: Proposal) -> dict[str, Any]:
    """For an edit of any kind."""
    return _row(wordnet, proposal, "proposal") | _particulars(proposal.edit)


def _varied(found: list[Proposal], limit: int) -> list[Proposal]:
    """The first of them, each head's together, without too many for one tail."""
    chosen: dict[int, list[Proposal]] = {}
    tails: Counter[int | None] = Counter()
    deferred, most = set(), max(TARGET_LEAST, limit * TARGET_SHARE)
    for proposal in found:
        query = proposal.edit.synset_id, proposal.edit.relation
        if tails[proposal.edit.tail_id] + 1 > most:
            deferred.add(query)  # or the reviewer would see a head's worse candidates without its better one
        elif query not in deferred and limit:
            limit -= 1
            tails[proposal.edit.tail_id] += 1
            chosen.setdefault(proposal.edit.synset_id, []).append(proposal)
    return [proposal for of_head in chosen.values() for proposal in of_head]


def filtered(wordnet: Wordnet, found: list[Proposal], batch: Batch) -> list[Proposal]:
    if batch.relation and batch.relation not in (relations := sorted({row.edit.relation for row in found} - {""})):
        raise UserError(
            f"Nothing awaits review for {batch.relation!r}. There is for: {', '.join(relations) or 'none'}."
        )
    if not (part := re.fullmatch(r"(\d+)/(\d+)", batch.part)) or not 1 <= int(part[1]) <= int(part[2]):
        raise UserError(f"--part takes which part of how many, such as 1/3, and got {batch.part!r}.")
    below = None
    if batch.under:
        if not (senses := wordnet.senses(batch.under)):
            raise UserError(f"The wordnet has no word {batch.under!r}{wordnet.hint(batch.under)}.")
        below = wordnet.with_descendants(sense.synset_id for sense in senses)

    def is_wanted(edit: Edit) -> bool:
        head = wordnet.entries.get(edit.synset_id, edit)
        return (
            batch.relation in (None, edit.relation)
            and batch.pos in (None, head.pos)
            and (below is None or edit.synset_id in below or (edit.relation == HYPERNYMY and edit.tail_id in below))
            # A head's part depends on its id alone, so parts never overlap, even if they are exported days apart.
            and zlib.crc32(str(edit.synset_id).encode()) % int(part[2]) == int(part[1]) - 1
        )

    return [proposal for proposal in found if is_wanted(proposal.edit)]


def _row(wordnet: Wordnet, proposal: Proposal, first_column: str) -> dict[str, Any]:
    edit = proposal.edit
    return {
        first_column: sentence(edit, lambda synset_id: short_name(wordnet.entries[synset_id].words)),
        **dict.fromkeys(TO_FILL_IN),
        "confidence": proposal.confidence and round(proposal.confidence, 3),
        "evidence": proposal.evidence,
        **_end(wordnet, "head", edit.synset_id),
        "relation": edit.relation or None,
        **_end(wordnet, "tail", edit.tail_id),
    }


def _word_row(wordnet: Wordnet, proposal: Proposal) -> dict[str, Any]:
    row, edit = _row(wordnet, proposal, "proposal"), proposal.edit
    languages = wordnet.parallel.get(edit.synset_id, {})
    return {
        **{name: row[name] for name in ("proposal", *TO_FILL_IN, "confidence", "evidence")},
        "word": edit.word or edit.words[0],
        "frequency": round(proposal.frequency or 0, 2),
        "synset_id": edit.synset_id,
        "head_words": row["head_words"],
        "parallel_words": "; ".join(", ".join(entry.words[:PARALLEL_WORDS]) for entry in languages.values()),
        "head_gloss": row["head_gloss"] or next((entry.gloss for entry in languages.values() if entry.gloss), None),
        **{name: row[name] for name in ("head_pos", "head_hypernyms")},
        "edit": edit.kind.replace("_", " "),
        "pos": edit.pos or None,
    }


def _particulars(edit: Edit) -> dict[str, Any]:
    return {
        "edit": edit.kind.replace("_", " "),
        "new_tail_id": edit.new_tail_id,
        "word": edit.word or ", ".join(edit.words) or None,
        **{name: getattr(edit, name) or None for name in ("new_word", "pos", "gloss")},
    }


def _end(wordnet: Wordnet, end: str, synset_id: int | None) -> dict[str, Any]:
    about: dict[str, Any] = dict.fromkeys(OF_AN_END) | {"id": synset_id}
    if synset_id is not None and synset_id in wordnet.entries:
        entry, children = wordnet.entries[synset_id], wordnet.tails(synset_id, HYPONYMY)
        more = f" and {len(children) - CHILDREN} more" if children[CHILDREN:] else ""
        about |= {
            "pos": entry.pos,
            "words": ", ".join(entry.words),
            "gloss": entry.gloss,
            "hypernyms": " > ".join(map(str, wordnet.chain(synset_id))),
            "children": ", ".join(wordnet.entries[child].words[0] for child in children[:CHILDREN]) + more,
        }
    return {f"{end}_{part}": value for part, value in about.items()}

"""Choosing the rows of a review sheet, and writing each so that it can be judged alone."""

import re
import zlib
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from bengali_kg.base.errors import UserError
from bengali_kg.review.sheets import TO_FILL_IN
from bengali_kg.review.synsets import Wordnet
from bengali_kg.wordnet.relations import HYPERNYMY, HYPONYMY
from bengali_kg.wordnet.wording import reads

CHILDREN = 4
TARGET_SHARE, TARGET_LEAST = 0.05, 3  # of a sheet's rows, the most that may have one tail

PROPOSALS = (
    "SELECT head_id, relation, tail_id, confidence, evidence FROM suggestions ORDER BY confidence DESC, head_id, rank"
)
FLAGGED = """
    SELECT head_id, relation, tail_id, NULL, string_agg(
        format('{} said {} when the words were {} and {}.', reviewer, verdict, head_words, tail_words), ' ' ORDER BY id
    ) FROM decisions WHERE flag = 'changed' GROUP BY ALL ORDER BY ALL
"""


class Proposal(NamedTuple):
    head_id: int
    relation: str
    tail_id: int
    confidence: float | None
    evidence: str


@dataclass(frozen=True)
class Batch:
    limit: int
    relation: str | None
    pos: str | None
    under: str | None
    part: str
    flagged: bool


def sheet_rows(wordnet: Wordnet, batch: Batch) -> list[dict[str, Any]]:
    """The most confident proposals of `batch`, each head's together."""
    chosen: dict[int, list[Proposal]] = {}
    tails: Counter[int] = Counter()
    deferred, size = set(), 0
    most = batch.limit if batch.flagged else max(TARGET_LEAST, batch.limit * TARGET_SHARE)
    for proposal in _candidates(wordnet, batch):
        query = proposal.head_id, proposal.relation
        if tails[proposal.tail_id] + 1 > most:
            deferred.add(query)  # or the reviewer would see a head's worse candidates without its better one
        elif query not in deferred and size < batch.limit:
            size += 1
            tails[proposal.tail_id] += 1
            chosen.setdefault(proposal.head_id, []).append(proposal)
    return [_row(wordnet, proposal) for proposals in chosen.values() for proposal in proposals]


def _candidates(wordnet: Wordnet, batch: Batch) -> list[Proposal]:
    found = list(map(Proposal._make, wordnet.connection.execute(FLAGGED if batch.flagged else PROPOSALS).fetchall()))
    if batch.relation and batch.relation not in (relations := sorted({row.relation for row in found})):
        raise UserError(
            f"Nothing awaits review for {batch.relation!r}. There is for: {', '.join(relations) or 'none'}."
        )
    if not (match := re.fullmatch(r"(\d+)/(\d+)", batch.part)) or not 1 <= int(match[1]) <= int(match[2]):
        raise UserError(f"--part takes which part of how many, such as 1/3, and got {batch.part!r}.")
    if batch.under:
        if not (senses := wordnet.senses(batch.under)):
            raise UserError(f"The wordnet has no word {batch.under!r}{wordnet.hint(batch.under)}.")
        below = wordnet.with_descendants(sense.synset_id for sense in senses)
        found = [row for row in found if row.head_id in below or (row.relation == HYPERNYMY and row.tail_id in below)]
    # A head's part depends on its id alone, so parts never overlap, even if they are exported days apart.
    return [
        row
        for row in found
        if batch.relation in (None, row.relation)
        and batch.pos in (None, wordnet.entries[row.head_id].pos)
        and zlib.crc32(str(row.head_id).encode()) % int(match[2]) == int(match[1]) - 1
    ]


def _row(wordnet: Wordnet, proposal: Proposal) -> dict[str, Any]:
    head, tail = wordnet.entries[proposal.head_id], wordnet.entries[proposal.tail_id]
    return {
        "link": " ".join([" / ".join(head.words[:3]), reads(proposal.relation), " / ".join(tail.words[:3])]),
        **dict.fromkeys(TO_FILL_IN),
        "confidence": proposal.confidence and round(proposal.confidence, 3),
        "evidence": proposal.evidence,
        **_end(wordnet, "head", proposal.head_id),
        "relation": proposal.relation,
        **_end(wordnet, "tail", proposal.tail_id),
    }


def _end(wordnet: Wordnet, end: str, synset_id: int) -> dict[str, Any]:
    entry, children = wordnet.entries[synset_id], wordnet.links(synset_id)[HYPONYMY]
    some = [wordnet.entries[child].words[0] for child in children[:CHILDREN]]
    return {
        f"{end}_id": synset_id,
        f"{end}_pos": entry.pos,
        f"{end}_words": ", ".join(entry.words),
        f"{end}_gloss": entry.gloss,
        f"{end}_hypernyms": " > ".join(map(str, wordnet.chain(synset_id))),
        f"{end}_children": ", ".join(some) + (f" and {len(children) - CHILDREN} more" if children[CHILDREN:] else ""),
    }

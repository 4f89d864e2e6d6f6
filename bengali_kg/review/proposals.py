"""What awaits review, of each kind."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from bengali_kg.editing.edits import Edit, Kind
from bengali_kg.editing.opinions import Opinion
from bengali_kg.editing.settlement import Settlement
from bengali_kg.review.synsets import Wordnet
from bengali_kg.warehouse.decisions import COMMON_AND_CONFIDENT


class Proposal(NamedTuple):
    edit: Edit
    evidence: str
    confidence: float | None = None
    frequency: float | None = None
    label: str = ""  # which kind of word, move or fault it is


def links(wordnet: Wordnet) -> list[Proposal]:
    """The most confident first."""
    sql = "SELECT head_id, relation, tail_id, evidence, confidence FROM suggestions ORDER BY 5 DESC, head_id, rank"
    return [
        Proposal(Edit(Kind.ADD_LINK, head_id, relation, tail_id), evidence, confidence)
        for head_id, relation, tail_id, evidence, confidence in wordnet.connection.execute(sql).fetchall()
    ]


def runners_up(wordnet: Wordnet) -> list[Proposal]:
    sql = "SELECT head_id, relation, tail_id FROM runners_up ORDER BY rank"
    return [Proposal(Edit(Kind.ADD_LINK, *link), "") for link in wordnet.connection.execute(sql).fetchall()]


def moves(wordnet: Wordnet) -> list[Proposal]:
    sql = """
        SELECT head_id, relation, tail_id, new_tail_id, kind, evidence, confidence FROM moves
        ORDER BY kind DESC, confidence DESC, head_id
    """
    opening = {"nearer": "It may hang too high.", "doubtful": "The stated link looks wrong."}
    return [
        Proposal(Edit(Kind.MOVE_LINK, *link), f"{opening[kind]} {evidence}", confidence, label=kind)
        for *link, kind, evidence, confidence in wordnet.connection.execute(sql).fetchall()
    ]


def words(wordnet: Wordnet) -> list[Proposal]:
    """The common, confident ones first. A synset without words of ours gets its first by translation."""
    sql = f"""
        SELECT word, synset_id, evidence, confidence, frequency, kind FROM word_suggestions
        ORDER BY {COMMON_AND_CONFIDENT}
    """
    return [
        Proposal(wordnet.word_edit(synset_id, word), *about)
        for word, synset_id, *about in wordnet.connection.execute(sql).fetchall()
        if synset_id in wordnet.entries or synset_id in wordnet.parallel
    ]


def disputed(settlement: Settlement) -> Iterator[Proposal]:
    return _decided(settlement, lambda opinion: opinion.disputed)


def flagged(settlement: Settlement) -> Iterator[Proposal]:
    return _decided(settlement, lambda opinion: opinion.flag is not None and not opinion.overruled)


def _decided(settlement: Settlement, is_wanted: Callable[[Opinion], bool]) -> Iterator[Proposal]:
    by_topic: dict[Hashable, list[Opinion]] = defaultdict(list)
    for opinion in filter(is_wanted, settlement.opinions()):
        if all(synset_id in settlement.wordnet.synsets for synset_id in opinion.edit.synset_ids()):
            by_topic[opinion.edit.topic()].append(opinion)
    for opinions in sorted(by_topic.values(), key=lambda opinions: opinions[0].edit.synset_id):
        edit = opinions[0].edit
        yield Proposal(
            edit, " ".join(_testimony(opinion, edit, settlement.ledger.notes(opinion.logged)) for opinion in opinions)
        )


def _testimony(opinion: Opinion, edit: Edit, notes: list[str]) -> str:
    """As an answer on `edit`, which may be the opposite of the one that was judged."""
    answers = {"accept": "accept", "reject": "reject", "root": "is a root", "unsure": "unsure"}
    if opinion.edit.kind != edit.kind:
        answers |= {"accept": "reject", "reject": "accept"}
    note = f" (“{' '.join(notes)}”)" if notes else ""
    since = f", but {opinion.cause}" if opinion.flag else ""
    return f"{opinion.logged.reviewer} said {answers[opinion.answer]}{note}{since}."

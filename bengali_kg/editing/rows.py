"""A settlement as the rows of tables."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bengali_kg.base.relational import table_of
from bengali_kg.editing.edits import Edit, Fact, Kind
from bengali_kg.editing.opinions import Opinion
from bengali_kg.editing.sentences import sentence, short_name
from bengali_kg.editing.settlement import Settlement
from bengali_kg.editing.verdicts import Logged, in_order
from bengali_kg.wordnet.lines import Synset
from bengali_kg.wordnet.links import edge_table
from bengali_kg.wordnet.relations import relation

type Row = dict[str, Any]
_BEST_FIRST = ("applied", "adopted", "flagged")


def edited_tables(settlement: Settlement) -> dict[str, pa.Table]:
    """`synsets`, `edges` and `foreign_edges`, as a release with the edits would give them."""
    synsets, original = settlement.wordnet.synsets, set(settlement.base.edges())
    edges = sorted(settlement.wordnet.edges())
    every = edge_table(edges).append_column("reviewed", pa.array([edge not in original for edge in edges], pa.bool_()))
    is_own = pc.field("head_id").isin(ids := pa.array(synsets.keys(), pa.int64())) & pc.field("tail_id").isin(ids)
    return {
        "synsets": table_of([synsets[synset_id] for synset_id in sorted(synsets)], *Synset._fields),
        "edges": every.filter(is_own),
        "foreign_edges": every.filter(~is_own),
    }


def verdict_rows(settlement: Settlement) -> tuple[list[Row], list[Row]]:
    """Those of `decision_log`, and those of `decisions`."""
    log, decisions = [], []
    for number, logged in enumerate(sorted(settlement.ledger.verdicts.values(), key=in_order), start=1):
        said, note = logged.said, " ".join(settlement.ledger.notes(logged)) or None
        row = _verdict_row(number, logged, said.edit) | {"note": note}
        log.append(row | {"withdrawn": not settlement.ledger.counts(logged)})
        for opinion in settlement.opinions_of(logged):
            is_better = opinion.edit != said.edit
            of_better = _verdict_row(number, logged, opinion.edit) | {"better_id": None} if is_better else {}
            is_root_no_more = opinion.answer == "root" and Fact("root", said.edit.synset_id) not in opinion.claims
            outcome = {
                "verdict": "reject" if is_root_no_more else opinion.answer,
                "instead_of": said.edit.tail_id if is_better else None,
                "disputed": opinion.disputed,
                "overruled": opinion.overruled,
                "flag": opinion.flag,
            }
            decisions.append(row | of_better | outcome)
    return log, decisions


def settled_edits(settlement: Settlement) -> Iterator[tuple[Edit, list[Opinion]]]:
    """Each with the opinions that give it its status. One reviewer's is enough to apply it."""
    by_edit: dict[Hashable, list[Opinion]] = defaultdict(list)
    for opinion in settlement.opinions():
        is_edit = (
            opinion.status == "applied" or opinion.flag == "contradicted" or settlement.fit.asks_for_a_change(opinion)
        )
        if opinion.wanted and opinion.status and is_edit:
            by_edit[opinion.wanted.topic()].append(opinion)
    for opinions in by_edit.values():
        status = min((str(opinion.status) for opinion in opinions), key=_BEST_FIRST.index)
        deciding = [opinion for opinion in opinions if opinion.status == status]
        assert deciding[0].wanted
        yield deciding[0].wanted, deciding


def edit_rows(settlement: Settlement) -> Iterator[Row]:
    for edit, opinions in settled_edits(settlement):
        first = opinions[0]
        outcome = {"status": first.status, "flag": first.flag, "cause": first.cause}
        yield _edit_row(edit) | outcome | {"description": description(edit, first)} | credit(settlement, opinions)


def accepted_link_rows(settlement: Settlement) -> list[Row]:
    by_link: dict[Fact, list[Opinion]] = defaultdict(list)
    for opinion in settlement.opinions():
        if opinion.answer == "accept" and opinion.stands and opinion.flag not in ("gone", "changed"):
            for fact, value in opinion.effects().items():
                if fact.about == "link" and value and opinion.edit.synset_id in settlement.wordnet.synsets:
                    by_link[fact].append(opinion)
    rows = []
    for opinions in by_link.values():
        edit = opinions[0].edit
        tail_id = edit.new_tail_id if edit.kind == Kind.MOVE_LINK else edit.tail_id
        rows.append(
            {"head_id": edit.synset_id, "relation": edit.relation, "tail_id": tail_id} | credit(settlement, opinions)
        )
    return sorted(rows, key=lambda row: (row["head_id"], row["relation"], row["tail_id"]))


def description(edit: Edit, opinion: Opinion) -> str:
    """With each synset as the reviewer saw it, so that it holds when one has gone."""
    names = {seen.synset_id: f"{short_name(seen.words)} ({seen.synset_id})" for seen in opinion.logged.said.seen}
    if edit.kind == Kind.ADD_SYNSET:
        edit = replace(edit, words=(*edit.words[:-1], f"{edit.words[-1]} ({edit.synset_id})"))
    return sentence(edit, lambda synset_id: names.get(synset_id, str(synset_id)))


def credit(settlement: Settlement, opinions: list[Opinion]) -> Row:
    verdicts = [opinion.logged for opinion in opinions]
    return {
        "reviewers": sorted({logged.reviewer for logged in verdicts}),
        "time": _in_utc(max(logged.time for logged in verdicts)),
        "note": " ".join(note for logged in verdicts for note in settlement.ledger.notes(logged)) or None,
    }


def _edit_row(edit: Edit) -> Row:
    return {
        "kind": edit.kind.value,
        "synset_id": edit.synset_id,
        "head_id": edit.synset_id if edit.relation else None,
        "tail_id": edit.tail_id,
        "new_tail_id": edit.new_tail_id,
        **{name: getattr(edit, name) or None for name in ("relation", "word", "new_word", "words", "pos", "gloss")},
    }


def _verdict_row(number: int, logged: Logged, edit: Edit) -> Row:
    said, row = logged.said, _edit_row(edit)
    row |= {name: getattr(logged, name) for name in ("key", "batch", "reviewer", "language", "adjudicates", "sheet")}
    row |= {"id": number, "time": _in_utc(logged.time), "verdict": said.verdict}
    row |= {"better_id": said.better_id, "symmetric": relation(edit.relation).inverse == edit.relation}
    for seen in said.seen:
        for end, synset_id in (("head", edit.synset_id), ("tail", edit.tail_id), ("better", said.better_id)):
            if seen.synset_id == synset_id:
                row |= {f"{end}_pos": seen.pos, f"{end}_words": seen.words}
    return row


def _in_utc(time: datetime) -> datetime:
    return time.astimezone(UTC).replace(tzinfo=None, microsecond=0)

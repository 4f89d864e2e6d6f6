"""The faults of the edited wordnet, each with the edits that could mend it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

from bengali_kg.editing.draft import Draft
from bengali_kg.editing.edits import Edit, Fact, Kind
from bengali_kg.editing.rows import edited_tables
from bengali_kg.editing.settlement import Settlement
from bengali_kg.review.proposals import Proposal
from bengali_kg.wordnet.findings import find_faults
from bengali_kg.wordnet.links import Edge, edges_in
from bengali_kg.wordnet.relations import HYPERNYMY, forward_link, may_link
from bengali_kg.wordnet.release import PARTS_OF_SPEECH
from bengali_kg.wordnet.word_findings import mended

PARENTS = 3  # that are offered for an orphan
# The surest and gravest first. Other kinds have no repair.
ORDER = (
    *("cycle", "self_link", "wrong_pos", "missing_hypernym"),
    *("malformed_word", "stray_characters", "near_duplicate", "missing_inverse"),
)
type Finding = dict[str, Any]


def repairs(settlement: Settlement, suggested: list[Proposal]) -> Iterator[Proposal]:
    """Those that nobody has decided."""
    parents: dict[int, list[Proposal]] = defaultdict(list)
    for proposal in suggested:
        if proposal.edit.relation == HYPERNYMY:
            parents[proposal.edit.synset_id].append(proposal)
    opinions = [opinion for opinion in settlement.opinions() if opinion.answer != "unsure"]
    closed = {opinion.edit.topic() for opinion in opinions}
    roots = {opinion.edit.synset_id for opinion in opinions if opinion.claims.get(Fact("root", opinion.edit.synset_id))}

    tables = edited_tables(settlement)
    touching: dict[int, list[Edge]] = defaultdict(list)
    for edge in edges_in(tables["edges"]):
        touching[edge[0]].append(edge)
        touching[edge[2]].append(edge)

    findings = [row for row in find_faults(**tables).to_pylist() if row["kind"] in ORDER]
    for finding in sorted(findings, key=lambda row: ORDER.index(row["kind"])):
        fault = f"{finding['kind'].replace('_', ' ').capitalize()}: {finding['detail']}"
        offered = [Proposal(edit, fault) for edit in _edits(settlement.wordnet, finding, touching)]
        if finding["kind"] == "missing_hypernym":
            likely = [own._replace(evidence=f"{fault} {own.evidence}") for own in parents[finding["head_id"]][:PARENTS]]
            offered = [] if finding["head_id"] in roots else likely or offered
        for proposal in offered:
            if (topic := proposal.edit.topic()) not in closed:
                closed.add(topic)
                yield proposal._replace(label=finding["kind"])


def _edits(wordnet: Draft, finding: Finding, touching: dict[int, list[Edge]]) -> list[Edit]:
    ids, name, word = finding["synset_ids"], finding["relation"], finding["word"]
    match finding["kind"]:
        case "cycle":
            on_it = [(head, tail) for head in ids for tail in wordnet.links[head, name] if tail in ids and tail != head]
            return [Edit(Kind.REMOVE_LINK, head, name, tail) for head, tail in on_it]
        case "self_link":
            return [Edit(Kind.REMOVE_LINK, *forward_link(ids[0], name, ids[0]))]
        case "wrong_pos":
            changes = [Edit(Kind.CHANGE_POS, own, pos=pos) for own, pos in product(ids, PARTS_OF_SPEECH)]
            fitting = [
                edit for edit in changes if _mends(wordnet, edit, (ids[0], name, ids[1]), touching[edit.synset_id])
            ]
            return [Edit(Kind.REMOVE_LINK, *forward_link(ids[0], name, ids[1])), *fitting]
        case "missing_hypernym":
            return [Edit(Kind.ADD_LINK, ids[0], HYPERNYMY)]
        case "missing_inverse":
            return [Edit(Kind.ADD_INVERSE, *forward_link(finding["head_id"], name, finding["tail_id"]))]
        case "malformed_word" | "stray_characters" if new_word := mended(word):
            return [Edit(Kind.RESPELL_WORD, ids[0], word=word, new_word=new_word)]
    return [Edit(Kind.REMOVE_WORD, ids[0], word=word)]


def _mends(wordnet: Draft, change: Edit, faulty: Edge, edges: list[Edge]) -> bool:
    """Whether a new part of speech suits the faulty edge, and more of the synset's `edges` than the old one does."""

    def is_sound(edge: Edge, pos: str) -> bool:
        head, tail = (pos if end == change.synset_id else wordnet.synsets[end].pos for end in edge[::2])
        return may_link(edge[1], head, tail)

    new, old = (
        sum(is_sound(edge, pos) for edge in edges) for pos in (change.pos, wordnet.synsets[change.synset_id].pos)
    )
    return is_sound(faulty, change.pos) and new > old

"""The faults of the edited wordnet, each with the edits that could mend it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

from bengali_kg.editing.edits import Edit, Fact, Kind
from bengali_kg.editing.rows import edited_tables
from bengali_kg.editing.settlement import Settlement
from bengali_kg.review.proposals import Proposal
from bengali_kg.wordnet.findings import find_faults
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

    findings = [row for row in find_faults(**edited_tables(settlement)).to_pylist() if row["kind"] in ORDER]
    for finding in sorted(findings, key=lambda row: ORDER.index(row["kind"])):
        fault = f"{finding['kind'].replace('_', ' ').capitalize()}: {finding['detail']}"
        offered = [Proposal(edit, fault) for edit in _edits(settlement, finding)]
        if finding["kind"] == "missing_hypernym":
            likely = [own._replace(evidence=f"{fault} {own.evidence}") for own in parents[finding["head_id"]][:PARENTS]]
            offered = [] if finding["head_id"] in roots else likely or offered
        for proposal in offered:
            if (topic := proposal.edit.topic()) not in closed:
                closed.add(topic)
                yield proposal


def _edits(settlement: Settlement, finding: Finding) -> list[Edit]:
    wordnet, ids, name, word = settlement.wordnet, finding["synset_ids"], finding["relation"], finding["word"]
    match finding["kind"]:
        case "cycle":
            on_it = [(head, tail) for head in ids for tail in wordnet.links[head, name] if tail in ids and tail != head]
            return [Edit(Kind.REMOVE_LINK, head, name, tail) for head, tail in on_it]
        case "self_link":
            return [Edit(Kind.REMOVE_LINK, *forward_link(ids[0], name, ids[0]))]
        case "wrong_pos":
            head, tail = (wordnet.synsets[synset_id] for synset_id in ids)
            fitting = [
                Edit(Kind.CHANGE_POS, end.synset_id, pos=pos)
                for end, pos in product((head, tail), PARTS_OF_SPEECH)
                if may_link(name, *(pos if own is end else own.pos for own in (head, tail)))
            ]
            return [Edit(Kind.REMOVE_LINK, *forward_link(ids[0], name, ids[1])), *fitting]
        case "missing_hypernym":
            return [Edit(Kind.ADD_LINK, ids[0], HYPERNYMY)]
        case "missing_inverse":
            return [Edit(Kind.ADD_INVERSE, *forward_link(finding["head_id"], name, finding["tail_id"]))]
        case "malformed_word" | "stray_characters" if new_word := mended(word):
            return [Edit(Kind.RESPELL_WORD, ids[0], word=word, new_word=new_word)]
    return [Edit(Kind.REMOVE_WORD, ids[0], word=word)]

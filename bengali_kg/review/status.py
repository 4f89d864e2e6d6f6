"""Where the review stands."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import combinations
from typing import NamedTuple

from bengali_kg.editing.opinions import reviewer_of
from bengali_kg.editing.rows import settled_edits
from bengali_kg.editing.settlement import Settlement
from bengali_kg.review.batch import KINDS, awaiting
from bengali_kg.review.recording import Review
from bengali_kg.review.synsets import Wordnet

LAST_IMPORTS = 10

_DONE = """
    SELECT replace(kind, '_', ' '), min(reviewer), count(*), count(*) FILTER (verdict = 'accept'),
        count(*) FILTER (verdict IN ('reject', 'root')), count(*) FILTER (verdict = 'unsure')
    FROM decisions GROUP BY kind, lower(reviewer) ORDER BY ALL
"""
# A link is not proposed again once it is decided, so its last confidence is the one that the reviewer saw.
_BANDS = """
    SELECT format('{:.1f} to {:.1f}', band / 5, (band + 1) / 5), count(*),
        format('{:.0f}%', 100 * avg((verdict = 'accept')::INT))
    FROM decisions JOIN (
        SELECT head_id, relation, tail_id, least(floor(5 * arg_max(confidence, release)), 4) AS band
        FROM suggestion_history GROUP BY head_id, relation, tail_id
    ) USING (head_id, relation, tail_id)
    WHERE kind = 'add_link' AND verdict != 'unsure' AND instead_of IS NULL GROUP BY band ORDER BY band DESC
"""
_IMPORTS = f"""
    SELECT batch, strftime(min(time), '%Y-%m-%d %H:%M'), min(reviewer), coalesce(min(sheet), ''), count(*),
        count(*) FILTER (withdrawn)
    FROM decision_log GROUP BY batch ORDER BY min(id) DESC LIMIT {LAST_IMPORTS}
"""


class Listing(NamedTuple):
    title: str
    header: list[str]
    rows: list[tuple[object, ...]]


def standing(settlement: Settlement) -> str:
    """In a sentence or two."""
    count = Counter(opinions[0].status for _, opinions in settled_edits(settlement))
    changes = filter(
        settlement.fit.asks_for_a_change, (opinion for opinion in settlement.opinions() if opinion.disputed)
    )
    disputed = len({opinion.edit.topic() for opinion in changes})
    adopted = f", and {count['adopted']:,} that the release has adopted" if count["adopted"] else ""
    left_out = f" Exports leave out {disputed:,} disputed and {count['flagged']:,} flagged ones."
    return f"Edits: {count['applied']:,} applied{adopted}." + (left_out if disputed or count["flagged"] else "")


def status(wordnet: Wordnet, review: Review) -> list[Listing]:
    def rows(sql: str) -> list[tuple[object, ...]]:
        return wordnet.connection.execute(sql).fetchall()

    left: list[tuple[object, ...]] = [(kind, len(awaiting(wordnet, review, kind))) for kind in KINDS]
    return [
        Listing("Left to review", ["--kind", "rows"], left),
        Listing("Done", ["edit", "reviewer", "verdicts", "accept", "reject", "unsure"], rows(_DONE)),
        Listing("Agreement", ["reviewers", "both decided", "agree", "Cohen's κ"], list(_agreement(review.settlement))),
        Listing("Suggestions accepted", ["confidence", "verdicts", "accepted"], rows(_BANDS)),
        Listing("Last imports", ["key", "time (UTC)", "reviewer", "file", "verdicts", "withdrawn"], rows(_IMPORTS)),
    ]


def _agreement(settlement: Settlement) -> Iterator[tuple[object, ...]]:
    """For each two reviewers. An adjudicator has seen the others' answers, and so is left out."""
    answers: dict[Hashable, dict[str, bool]] = defaultdict(dict)
    names = {}
    for opinion in settlement.opinions():
        if opinion.answer != "unsure" and not opinion.logged.adjudicates:
            is_for = (opinion.answer == "accept") != opinion.edit.kind.startswith("remove")
            answers[opinion.edit.topic()][reviewer_of(opinion.logged)] = is_for
            names[reviewer_of(opinion.logged)] = opinion.logged.reviewer
    pairs: dict[tuple[str, str], list[tuple[bool, bool]]] = defaultdict(list)
    for by_reviewer in answers.values():
        for first, second in combinations(sorted(by_reviewer), 2):
            pairs[first, second].append((by_reviewer[first], by_reviewer[second]))
    for (first, second), both in sorted(pairs.items()):
        agree = sum(one == other for one, other in both) / len(both)
        one_for, other_for = (sum(column) / len(both) for column in zip(*both, strict=True))
        chance = one_for * other_for + (1 - one_for) * (1 - other_for)
        kappa = f"{(agree - chance) / (1 - chance):.2f}" if chance < 1 else "–"
        yield f"{names[first]} and {names[second]}", len(both), f"{agree:.0%}", kappa

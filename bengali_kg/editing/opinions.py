"""Which verdicts stand against each other: a reviewer's later one, an adjudicator's, or neither."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Literal

from bengali_kg.editing.edits import CREATING, Edit, Effects, Fact
from bengali_kg.editing.verdicts import Answer, Logged, in_order
from bengali_kg.wordnet.relations import HYPERNYMY

type Claims = dict[Hashable, object]
type Status = Literal["applied", "adopted", "unchanged", "flagged"]
type Flag = Literal["gone", "changed", "contradicted"]
ADJUDICATORS = None  # in the place of a reviewer


@dataclass(slots=True, eq=False)
class Opinion:
    """One answer on one edit, and what has come of it."""

    logged: Logged
    edit: Edit
    answer: Answer
    wanted: Edit | None
    claims: Claims  # that are still in force
    # What `weigh` finds:
    revised: bool = False  # in whole or in part, by its own reviewer
    overruled: bool = False  # as a whole
    disputed: bool = False
    amends: bool = False  # a part of another opinion's edit
    # What the wordnet makes of it:
    status: Status | None = None
    flag: Flag | None = None
    cause: str | None = None

    @property
    def stands(self) -> bool:
        return not (self.overruled or self.disputed)

    def effects(self) -> Effects:
        """Those of the wanted edit that are still claimed."""
        wanted = self.wanted.effects() if self.wanted else {}
        return {fact: value for fact, value in wanted.items() if fact in self.claims}


def reviewer_of(logged: Logged) -> str:
    """One person is one reviewer, however they type their name."""
    return logged.reviewer.casefold()


def opinions_in(logged: Logged) -> list[Opinion]:
    answers = logged.said.answers()
    return [Opinion(logged, edit, answer, wanted_by(edit, answer), claims_of(edit, answer)) for edit, answer in answers]


def wanted_by(edit: Edit, answer: Answer) -> Edit | None:
    if answer == "unsure" or not edit.effects():
        return None
    return edit if answer == "accept" else edit.opposite()


def claims_of(edit: Edit, answer: Answer) -> Claims:
    """Two answers are at odds if they give the same thing different values."""
    claims: Claims = {}
    if wanted := wanted_by(edit, answer):
        claims.update(wanted.effects().items())
    if answer != "unsure" and edit.topic() == edit:
        claims[edit] = answer == "accept"
        if wanted and len(wanted.effects()) > 1:  # two moves of one link agree on all else
            claims["outcome", next(iter(wanted.effects()))] = wanted
    if answer == "root":
        claims[Fact("root", edit.synset_id)] = True
    elif answer == "accept" and edit.kind not in CREATING:
        links = [fact for fact, holds in edit.effects().items() if holds and fact.about == "link"]
        claims.update((Fact("root", link.synset_id), False) for link in links if link.name == HYPERNYMY)
    return claims


def weigh(verdicts: Iterable[Logged]) -> list[Opinion]:
    """Each reviewer's latest opinion on each edit, oldest first."""
    latest = {(reviewer_of(logged), logged.said.edit.topic()): logged for logged in sorted(verdicts, key=in_order)}
    given = [opinion for logged in sorted(latest.values(), key=in_order) for opinion in opinions_in(logged)]
    kept = set({(reviewer_of(opinion.logged), opinion.edit.topic()): opinion for opinion in given}.values())
    opinions = [opinion for opinion in given if opinion in kept]
    # Anyone may go on to edit a new synset, so what it starts with is at odds with nothing.
    starts_with = {
        opinion: {fact: opinion.claims.pop(fact) for fact in list(opinion.effects())[1:]}
        for opinion in opinions
        if opinion.edit.kind in CREATING
    }
    _overrule(opinions)
    _mark_disputes([opinion for opinion in opinions if not opinion.overruled])
    _start_synsets(starts_with, [opinion for opinion in opinions if opinion.stands])
    return opinions


def _start_synsets(starts_with: dict[Opinion, dict[Fact, object]], standing: list[Opinion]) -> None:
    """Give each its claims back, but for those that an edit which stands has changed."""
    claimed = {subject: opinion for opinion in standing for subject in opinion.claims}
    for opinion, claims in starts_with.items():
        for fact, value in claims.items():
            if fact in claimed and claimed[fact].claims[fact] != value:
                claimed[fact].amends |= opinion.stands
            else:
                opinion.claims[fact] = value


def _overrule(opinions: list[Opinion]) -> None:
    """An opinion gives way to its reviewer's later ones, and to those of adjudicators, of which the latest counts."""
    binding: dict[tuple[str | None, Hashable], Opinion] = {}
    strongest_first = sorted(opinions, key=lambda opinion: opinion.logged.adjudicates)[::-1]
    for opinion in strongest_first:
        reviewer = reviewer_of(opinion.logged)
        for subject, value in list(opinion.claims.items()):
            stronger = binding.get((ADJUDICATORS, subject)) or binding.get((reviewer, subject))
            if stronger and stronger.claims[subject] != value:
                opinion.revised |= reviewer_of(stronger.logged) == reviewer
                opinion.overruled |= not _can_do_without(opinion, subject)
                stronger.amends |= not opinion.overruled and opinion.answer != "root"
                del opinion.claims[subject]
        if not opinion.overruled:
            for subject in opinion.claims:
                binding.setdefault((ADJUDICATORS if opinion.logged.adjudicates else reviewer, subject), opinion)


def _can_do_without(opinion: Opinion, subject: Hashable) -> bool:
    """A move stays when its link is moved on, and `is a root` stays a rejection when another parent is found."""
    if opinion.answer == "root":
        return subject == Fact("root", opinion.edit.synset_id)
    return subject in list(opinion.edit.effects())[1:]


def _mark_disputes(opinions: list[Opinion]) -> None:
    values: dict[Hashable, set[object]] = defaultdict(set)
    for opinion in opinions:
        for subject, value in opinion.claims.items():
            values[subject].add(value)
    for opinion in opinions:
        opinion.disputed = any(len(values[subject]) > 1 for subject in opinion.claims)

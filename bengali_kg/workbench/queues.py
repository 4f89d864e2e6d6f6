"""What awaits review, and who is looking at what."""

import time
from collections import defaultdict
from collections.abc import Hashable
from itertools import chain
from typing import Literal

from pydantic import BaseModel

from bengali_kg.editing.edits import Edit, Fact, Kind
from bengali_kg.editing.opinions import reviewer_of
from bengali_kg.editing.settlement import Settlement
from bengali_kg.review.batch import Batch, awaiting, filtered
from bengali_kg.review.proposals import Proposal, runners_up
from bengali_kg.review.recording import Review
from bengali_kg.review.synsets import Wordnet
from bengali_kg.wordnet.relations import HYPERNYMY

type Name = Literal["words", "links", "moves", "findings", "disputed"]
PATIENCE = 600  # seconds for which an item stays with a reviewer who has not answered


class Choice(BaseModel, frozen=True):
    """A queue, with its filters."""

    name: Name
    label: str = ""  # a relation, or a kind of word, move or fault
    pos: str = ""
    under: str = ""
    least: float = 0


class Hands:
    """Who holds which item, and who has passed it by. This outlasts a new release or an import."""

    def __init__(self) -> None:
        self.held: dict[str, tuple[Hashable, float]] = {}  # by reviewer: a topic, and until when
        self.skipped: dict[str, set[Hashable]] = defaultdict(set)

    def give(self, reviewer: str, topic: Hashable) -> None:
        self.held[reviewer] = topic, time.monotonic() + PATIENCE

    def of_others(self, reviewer: str) -> list[Hashable]:
        now = time.monotonic()
        return [topic for other, (topic, until) in self.held.items() if other != reviewer and until > now]


class Queues:
    def __init__(self, wordnet: Wordnet, review: Review, hands: Hands, verdicts_needed: int) -> None:
        self.wordnet, self.review, self.hands, self.needed = wordnet, review, hands, verdicts_needed
        self.settlement: Settlement = review.settlement
        self._proposed: dict[Name, dict[Hashable, Proposal]] = {}
        self._rivals: dict[Name, dict[Hashable, list[Proposal]]] = {}
        self._chosen: dict[Choice, dict[Hashable, Proposal]] = {}
        self._left: dict[Choice, dict[Hashable, Proposal]] = {}

    def next(self, choice: Choice, reviewer: str) -> Proposal | None:
        """The one that the reviewer holds, or else the first that wants another verdict and is not in other hands."""
        left, taken = self.left(choice), self.hands.of_others(reviewer)
        held = [topic for topic, _ in filter(None, [self.hands.held.pop(reviewer, None)]) if topic in left]
        for topic in chain(held, left):
            judges = set() if choice.name == "disputed" else self._judges(topic)
            is_theirs = reviewer in judges or topic in self.hands.skipped[reviewer]
            if (
                not is_theirs
                and len(judges) + taken.count(topic) < self._wanted(choice)
                and self._still_fits(left[topic].edit)
            ):
                self.hands.give(reviewer, topic)
                return left[topic]
        return None

    def left(self, choice: Choice) -> dict[Hashable, Proposal]:
        if choice not in self._left:
            self._left[choice] = {
                topic: own for topic, own in self.chosen(choice).items() if self._is_open(choice.name, topic)
            }
        return self._left[choice]

    def chosen(self, choice: Choice) -> dict[Hashable, Proposal]:
        """With those that are decided."""
        if choice not in self._chosen:
            found = self.proposed(choice.name)
            if choice != Choice(name=choice.name):
                fitting = [
                    own
                    for own in found.values()
                    if choice.label in ("", label_of(own)) and (own.confidence or 1) >= choice.least
                ]
                batch = Batch(choice.name, len(found), None, choice.pos or None, choice.under or None, "1/1")
                found = _by_topic(filtered(self.wordnet, fitting, batch))
            self._chosen[choice] = found
        return self._chosen[choice]

    def proposed(self, name: Name) -> dict[Hashable, Proposal]:
        if name not in self._proposed:
            self._proposed[name] = _by_topic(awaiting(self.wordnet, self.review, name))
        return self._proposed[name]

    def rivals(self, name: Name, edit: Edit) -> list[Proposal]:
        """The other synsets that are proposed for the same word, or for the same head and relation."""
        if name not in self._rivals:
            self._rivals[name] = defaultdict(list)
            proposed = self.proposed(name)
            weaker = _by_topic(runners_up(self.wordnet) if name in ("links", "findings") else [])
            for proposal in chain(proposed.values(), (own for topic, own in weaker.items() if topic not in proposed)):
                self._rivals[name][_question(proposal.edit)].append(proposal)
        others = [
            own
            for own in self._rivals[name].get(_question(edit), [])
            if own.edit != edit and own.edit.kind == edit.kind
        ]
        return [own for own in others if not self._judges(own.edit.topic()) and self._still_fits(own.edit)]

    def about(self, synset_id: int) -> list[Proposal]:
        """The undecided words, links and moves of a synset."""
        names: list[Name] = ["moves", "links", "words"]
        found = (own for name in names for own in self.proposed(name).values() if own.edit.synset_id == synset_id)
        return [own for own in found if not self._judges(own.edit.topic()) and self._still_fits(own.edit)]

    def heed(self, edits: list[Edit], is_undone: bool = False) -> None:
        """Verdicts on `edits` have been given, or taken back."""
        if is_undone:
            self._left.clear()
        for choice, left in self._left.items():
            for topic in (edit.topic() for edit in edits):
                if not self._is_open(choice.name, topic):
                    left.pop(topic, None)
        if any(self._is_open("disputed", edit.topic()) for edit in edits):
            self._proposed.pop("disputed", None)
            for cache in (self._chosen, self._left):
                for choice in [own for own in cache if own.name == "disputed"]:
                    del cache[choice]

    def _wanted(self, choice: Choice) -> int:
        return 1 if choice.name == "disputed" else self.needed

    def _is_open(self, name: Name, topic: Hashable) -> bool:
        if name == "disputed":
            verdicts = self.settlement.ledger.about(topic)
            return any(opinion.disputed for logged in verdicts for opinion in self.settlement.opinions_of(logged))
        return len(self._judges(topic)) < self.needed

    def _judges(self, topic: Hashable) -> set[str]:
        ledger = self.settlement.ledger
        if not ledger.mentions(topic):
            return set()
        return {
            reviewer_of(logged)
            for logged in filter(ledger.counts, ledger.about(topic))
            if any(answer != "unsure" for _, answer in logged.said.answers())
        }

    def _still_fits(self, edit: Edit) -> bool:
        """Other edits may have done it already, or have taken away what it is about."""
        draft, effects = self.settlement.wordnet, edit.effects()
        if not all(synset_id in draft.synsets for synset_id in edit.synset_ids()):
            return False
        if self._judges(edit.topic()):
            return True
        is_root = edit.relation == HYPERNYMY and edit.kind == Kind.ADD_LINK and self._is_called_a_root(edit.synset_id)
        can_remove = all(draft.value(fact) for fact, value in effects.items() if value is False)
        return can_remove and not is_root and not (effects and draft.has(effects))

    def _is_called_a_root(self, synset_id: int) -> bool:
        ledger = self.settlement.ledger
        return any(
            logged.said.verdict == "root" and ledger.counts(logged) for logged in ledger.about(Fact("root", synset_id))
        )


def label_of(proposal: Proposal) -> str:
    return proposal.label or proposal.edit.relation


def _by_topic(proposals: list[Proposal]) -> dict[Hashable, Proposal]:
    return {proposal.edit.topic(): proposal for proposal in proposals}


def _question(edit: Edit) -> Hashable:
    return edit.word or edit.words or (edit.synset_id, edit.relation)

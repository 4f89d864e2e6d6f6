"""Which rows of a sheet say something new.

People go on with a sheet and import it again. Its old rows must not undo what they have said in between.
"""

from datetime import datetime
from typing import NamedTuple

from bengali_kg.editing.opinions import reviewer_of
from bengali_kg.editing.settlement import Settlement
from bengali_kg.editing.verdicts import Logged, Verdict


class Signature(NamedTuple):
    reviewer: str
    adjudicates: bool = False
    sheet: str | None = None  # the name of the file
    saved: datetime | None = None  # when that was last changed


class Earlier:
    """What the reviewer has said on the edit of one row. An import that was withdrawn is forgotten."""

    def __init__(self, settlement: Settlement, verdict: Verdict, signature: Signature) -> None:
        self.settlement, self.verdict, self.signature = settlement, verdict, signature
        self.ledger, topic = settlement.ledger, verdict.edit.topic()
        self.ever = [
            logged
            for logged in self.ledger.about(topic)
            if reviewer_of(logged) == signature.reviewer.casefold()
            and any(edit.topic() == topic for edit, _ in logged.said.answers())
            and not self.ledger.is_withdrawn(logged.batch)
        ]
        self.in_force = list(filter(self.ledger.counts, self.ever))

    def has_the_note(self) -> bool:
        return any(self.verdict.note in self.ledger.notes(logged) for logged in self.in_force)

    def has_withdrawn(self) -> bool:
        return len(self.in_force) < len(self.ever)

    def still_says_it(self) -> bool:
        if not self.in_force or not self.verdict.says_the_same((latest := self.in_force[-1]).said):
            return False
        opinions = self.settlement.opinions_of(latest)
        if len(opinions) < len(latest.said.answers()) or any(opinion.revised for opinion in opinions):
            return False
        if self.signature.adjudicates and not (latest.adjudicates and all(opinion.stands for opinion in opinions)):
            return False
        return not self._looks_again_at(latest)

    def has_gone_back_on_it(self, is_alone: bool) -> bool:
        """A verdict that comes alone is meant, unless its file is an old one."""
        same = [logged for logged in self.ever if self.verdict.says_the_same(logged.said)]
        if not same or self.signature.adjudicates > same[-1].adjudicates or self._looks_again_at(same[-1]):
            return False
        last_import = self.ledger.last_import.get((reviewer_of(same[-1]), self.signature.sheet))
        return (
            not is_alone
            or self.is_older_than_the_last()
            or bool(self.signature.sheet and last_import == same[-1].batch)
        )

    def is_older_than_the_last(self) -> bool:
        return self.signature.saved is not None and self.signature.saved < self.ever[-1].time and len(self.ever) > 1

    def _looks_again_at(self, logged: Logged) -> bool:
        """That lifts a flag, which to import the old sheet again does not."""
        flags = {opinion.flag for opinion in self.settlement.opinions_of(logged)}
        return ("changed" in flags and self.verdict.seen != logged.said.seen) or (
            "contradicted" in flags and self.signature.sheet != logged.sheet
        )

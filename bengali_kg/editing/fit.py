"""How an opinion fits the release of today, which may not be the one that its reviewer saw."""

from functools import cached_property
from typing import NamedTuple

from bengali_kg.editing.draft import Draft
from bengali_kg.editing.edits import Effects, Fact, Kind
from bengali_kg.editing.ledger import Ledger
from bengali_kg.editing.opinions import Flag, Opinion, Status, opinions_in
from bengali_kg.editing.verdicts import Seen
from bengali_kg.wordnet.relations import HYPERNYMY, forward_link


class Fit(NamedTuple):
    status: Status
    flag: Flag | None = None
    cause: str | None = None


class ReleaseFit:
    def __init__(self, release: Draft, base: Draft, ledger: Ledger) -> None:
        self.release, self.base, self.ledger = release, base, ledger
        # What the release has only because it is an export with this log's edits.
        self.exported = {
            fact
            for logged in (ledger.verdicts.values() if base is not release else ())
            for opinion in opinions_in(logged)
            for fact, value in opinion.effects().items()
            if self._before(opinion)[fact] != value == release.value(fact) != base.value(fact)
        }

    def __call__(self, opinion: Opinion) -> Fit:
        edit, effects, before = opinion.edit, opinion.effects(), self._before(opinion)
        is_change = before != effects
        if gone := [synset_id for synset_id in edit.synset_ids() if self._is_gone(synset_id)]:
            return Fit("flagged", "gone", f"the wordnet has no synset {gone[0]}")
        if opinion.wanted and edit.kind == Kind.ADD_SYNSET and (twin := self.base.twin_of(edit)):
            return Fit("adopted", cause=f"the wordnet has it as the synset {twin}")
        if is_change and self.release.has(effects) and self.base.has(effects):
            return Fit("adopted")
        if edit.relation and forward_link(0, edit.relation, 0)[1] not in self._relations:
            return Fit("flagged", "gone", f"the wordnet has no relation {edit.relation}")
        for seen in opinion.logged.said.seen:
            if seen.synset_id in edit.synset_ids() and self._has_changed(seen):
                return Fit("flagged", "changed", f"the synset {seen.synset_id} was {', '.join(seen.words)}")
        if self.release.has(effects):
            return Fit("adopted" if is_change else "applied" if opinion.amends else "unchanged")
        if not self.release.has({fact: was for fact, was in before.items() if fact not in self.exported}):
            return Fit("flagged", "contradicted", "a later release has changed this in another way")
        return Fit("applied")

    def asks_for_a_change(self, opinion: Opinion) -> bool:
        """To reject a link that the release never had is no edit."""
        return self._before(opinion) != opinion.effects()

    @cached_property
    def _relations(self) -> set[str]:
        return {HYPERNYMY, *(name for wordnet in (self.release, self.base) for _, name in wordnet.links)}

    def _before(self, opinion: Opinion) -> Effects:
        """The opinion's facts, as the release had them when it was given."""
        logged, effects = opinion.logged, opinion.effects()
        if logged.stated is not None:
            stated = dict(zip(logged.said.facts(), logged.stated, strict=True))
            return {fact: stated[fact] for fact in effects}
        # Format 2 does not say. What was accepted is taken to have been missing.
        missing = list(effects)[-1:] if opinion.answer == "accept" else []
        return {fact: fact not in missing and self.release.value(fact) for fact in effects}

    def _is_gone(self, synset_id: int) -> bool:
        return synset_id not in self.release.synsets and not self.ledger.mentions(Fact("synset", synset_id))

    def _has_changed(self, seen: Seen) -> bool:
        """In a way that no reviewer has had a say in."""
        if not (synset := self.release.synsets.get(seen.synset_id)):
            return False
        differing = [Fact("word", seen.synset_id, word) for word in set(seen.words) ^ set(synset.words)]
        differing += [Fact("pos", seen.synset_id)] if seen.pos != synset.pos else []
        return not all(map(self.ledger.mentions, differing))

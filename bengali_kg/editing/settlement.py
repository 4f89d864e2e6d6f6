"""What a log of verdicts makes of a release."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from bengali_kg.editing.draft import Blocked, Draft
from bengali_kg.editing.edits import CREATING, Fact
from bengali_kg.editing.fit import ReleaseFit
from bengali_kg.editing.ledger import Ledger
from bengali_kg.editing.opinions import Opinion, weigh
from bengali_kg.editing.verdicts import Entry, Logged, Withdrawal, in_order
from bengali_kg.wordnet.links import edges_in


def settle(
    decisions: Iterable[Entry],
    synsets: pa.Table,
    edges: pa.Table,
    foreign_edges: pa.Table,
    base_synsets: pa.Table,
    base_edges: pa.Table,
) -> Settlement:
    every = pa.concat_tables([edges, foreign_edges])
    stated, unreviewed = edges_in(every), edges_in(every.filter(~pc.field("reviewed")))
    release, original = Draft.of(synsets, stated), {*unreviewed, *edges_in(base_edges)}
    is_export = original != set(stated) or not base_synsets.equals(synsets)
    return Settlement(release, Draft.of(base_synsets, original) if is_export else release, decisions)


class Settlement:
    """`wordnet` is the release with the edits that stand. If the release is our export, `base` is its origin."""

    def __init__(self, release: Draft, base: Draft, entries: Iterable[Entry]) -> None:
        self.release, self.base, self.ledger = release, base, Ledger()
        self.ledger.add(entries)
        self._settle_all()

    def add(self, entries: Sequence[Entry]) -> None:
        """In a time that depends on the verdicts about the same things, and seldom on all the others."""
        self.ledger.add(entries)
        verdicts = self.ledger.verdicts
        withdrawn = {entry.withdraws for entry in entries if isinstance(entry, Withdrawal)}
        touched = [entry for entry in entries if isinstance(entry, Logged)]
        # To speak of a word or a synset can lift the flag of another verdict.
        synset_ids = {fact.synset_id for logged in touched for fact in logged.said.facts() if fact.about != "link"}
        others = withdrawn.union(*(self._flagged.get(synset_id, ()) for synset_id in synset_ids))
        group = self.ledger.connected([*touched, *(verdicts[key] for key in others if key in verdicts)])
        withdraws_an_import = not all(key in verdicts for key in withdrawn)
        if withdraws_an_import or not self._settle_again(group):
            self._settle_all()

    def opinions(self) -> list[Opinion]:
        """Oldest first."""
        every = (opinion for own in self._opinions.values() for opinion in own)
        return sorted(every, key=lambda opinion: in_order(opinion.logged))

    def opinions_of(self, logged: Logged) -> list[Opinion]:
        """Those that its reviewer has not replaced."""
        return self._opinions.get(logged.key, [])

    def _settle_all(self) -> None:
        self.wordnet, self.fit = self.release.copy(), ReleaseFit(self.release, self.base, self.ledger)
        self._opinions: dict[str, list[Opinion]] = {}
        self._flagged: dict[int, set[str]] = defaultdict(set)  # the keys of such verdicts on each synset
        opinions = self._weigh(self.ledger.verdicts.values())
        upheld = (fact for opinion in opinions if opinion.status not in (None, "flagged") for fact in opinion.effects())
        lapsed = self.fit.exported.difference(upheld) if self.fit.exported else set()
        self._undo_exported(lapsed)
        self._apply([opinion for opinion in opinions if opinion.status == "applied"])
        self._undo_exported(lapsed)  # a word that was its synset's last may have company now

    def _settle_again(self, group: list[Logged]) -> bool:
        """Take the group's edits back, and apply them anew. That won't do where other edits may stand on them."""
        if any(self.base.value(fact) != self.release.value(fact) for logged in group for fact in logged.said.facts()):
            return False
        before = [opinion for logged in group for opinion in self._opinions.pop(logged.key, [])]
        now = [opinion for opinion in self._weigh(group) if opinion.status == "applied"]
        still = {claim for opinion in now for claim in opinion.effects().items()}
        for opinion in reversed([opinion for opinion in before if opinion.status == "applied"]):
            lapsed = [fact for fact, value in opinion.effects().items() if (fact, value) not in still]
            if any(fact.about != "link" and fact.synset_id not in self.release.synsets for fact in lapsed):
                return False
            try:
                self.wordnet.restore(lapsed, self.release)
            except Blocked:
                return False
        self._apply([*set(self._blocked).difference(before), *now])
        return not set(self._blocked) & set(now)  # which of two edits must give way depends on all the log's order

    def _weigh(self, verdicts: Iterable[Logged]) -> list[Opinion]:
        opinions = weigh(filter(self.ledger.counts, verdicts))
        for opinion in opinions:
            self._opinions.setdefault(opinion.logged.key, []).append(opinion)
            status, opinion.flag, opinion.cause = self.fit(opinion)
            opinion.status = status if opinion.wanted and opinion.stands else None
            for synset_id in opinion.edit.synset_ids() if opinion.flag else ():
                self._flagged[synset_id].add(opinion.logged.key)
        return opinions

    def _undo_exported(self, facts: set[Fact]) -> None:
        """An edit that came back with our own export must leave again once it no longer stands."""
        together: dict[Fact | int, list[Fact]] = defaultdict(list)
        for fact in sorted(facts, key=lambda fact: (bool(self.base.value(fact)), fact)):  # removals first
            together[fact if fact.about in ("link", "inverse") else fact.synset_id].append(fact)
        for own in together.values():
            with suppress(Blocked):
                self.wordnet.restore(own, self.base)

    def _apply(self, waiting: list[Opinion]) -> None:
        """One that is blocked is tried again after the others, which may clear its way."""
        waiting = sorted(waiting, key=lambda opinion: (opinion.edit.kind not in CREATING, in_order(opinion.logged)))
        self._blocked = list(self._blocked_among(waiting))
        while len(self._blocked) < len(waiting):
            waiting = self._blocked
            self._blocked = list(self._blocked_among(waiting))

    def _blocked_among(self, opinions: list[Opinion]) -> Iterator[Opinion]:
        for opinion in opinions:
            try:
                self.wordnet.apply(opinion.edit, opinion.effects())
                opinion.status, opinion.flag, opinion.cause = "applied", None, None
            except Blocked as obstacle:
                opinion.status, opinion.flag, opinion.cause = "flagged", obstacle.flag, str(obstacle)
                yield opinion

"""What a log of verdicts makes of a release."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from bengali_kg.editing.draft import Blocked, Draft
from bengali_kg.editing.edits import Effects, Fact, Kind
from bengali_kg.editing.opinions import Flag, Opinion, Status, claims_of, opinions_in, weigh
from bengali_kg.editing.verdicts import Entry, Logged, Seen, Withdrawal, in_order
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
        self.release, self.base = release, base
        self.verdicts: dict[str, Logged] = {}
        self.withdrawals: dict[str, Withdrawal] = {}  # by the key that they withdraw
        self._about: dict[Hashable, list[Logged]] = defaultdict(list)
        self._index(entries)
        self._settle_all()

    def add(self, entries: Sequence[Entry]) -> None:
        """In a time that depends on the verdicts about the same things, and seldom on all the others."""
        self._index(entries)
        withdrawn = {entry.withdraws for entry in entries if isinstance(entry, Withdrawal)}
        touched = [entry for entry in entries if isinstance(entry, Logged)]
        # To speak of a word or a synset can lift the flag of another verdict.
        synset_ids = {fact.synset_id for logged in touched for fact in logged.said.facts() if fact.about != "link"}
        others = withdrawn.union(*(self._flagged.get(synset_id, ()) for synset_id in synset_ids))
        touched += [self.verdicts[key] for key in others & self.verdicts.keys()]
        if withdrawn - self.verdicts.keys() or not self._settle_again(self._connected(touched)):
            self._settle_all()

    def opinions(self) -> list[Opinion]:
        """Oldest first."""
        every = (opinion for own in self._opinions.values() for opinion in own)
        return sorted(every, key=lambda opinion: in_order(opinion.logged))

    def opinions_of(self, logged: Logged) -> list[Opinion]:
        """Those that its reviewer has not replaced."""
        return self._opinions.get(logged.key, [])

    def about(self, subject: Hashable) -> list[Logged]:
        """Every verdict that bears on a fact or an edit, oldest first."""
        return sorted(self._about.get(subject, []), key=in_order)

    def is_withdrawn(self, logged: Logged) -> bool:
        return logged.key in self.withdrawals or logged.batch in self.withdrawals

    def asks_for_a_change(self, opinion: Opinion) -> bool:
        """To reject a link that the release never had is no edit."""
        return bool(opinion.effects()) and self._before(opinion) != opinion.effects()

    def _index(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if isinstance(entry, Withdrawal):
                self.withdrawals[entry.withdraws] = entry
            else:
                self.verdicts[entry.key] = entry
                for subject in _subjects(entry):
                    self._about[subject].append(entry)

    def _connected(self, verdicts: list[Logged]) -> list[Logged]:
        """With all those that could overrule or dispute them, and so on."""
        found, met = {logged.key: logged for logged in verdicts}, set[Hashable]()
        while subjects := {subject for logged in found.values() for subject in _subjects(logged)} - met:
            met |= subjects
            found |= {logged.key: logged for subject in subjects for logged in self._about[subject]}
        return list(found.values())

    def _settle_all(self) -> None:
        self.wordnet = self.release.copy()
        self._opinions: dict[str, list[Opinion]] = {}
        self._flagged: dict[int, set[str]] = defaultdict(set)  # the keys of such verdicts on each synset
        opinions = self._weigh(self.verdicts.values())
        if self.base is not self.release:
            self._undo_exported(opinions)
        self._apply([opinion for opinion in opinions if opinion.status == "applied"])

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
        waiting = [*set(self._blocked).difference(before), *now]
        self._apply(sorted(waiting, key=lambda opinion: in_order(opinion.logged)))
        return not set(self._blocked) & set(now)  # which of two edits must give way depends on all the log's order

    def _weigh(self, verdicts: Iterable[Logged]) -> list[Opinion]:
        opinions = weigh(logged for logged in verdicts if not self.is_withdrawn(logged))
        for opinion in opinions:
            self._opinions.setdefault(opinion.logged.key, []).append(opinion)
            status, opinion.flag, opinion.cause = self._standing_in_the_release(opinion)
            opinion.status = status if opinion.wanted and opinion.stands else None
            for synset_id in opinion.edit.synset_ids() if opinion.flag else ():
                self._flagged[synset_id].add(opinion.logged.key)
        return opinions

    def _standing_in_the_release(self, opinion: Opinion) -> tuple[Status, Flag | None, str | None]:
        effects, ids, is_change = opinion.effects(), opinion.edit.synset_ids(), self.asks_for_a_change(opinion)
        if gone := [own for own in ids if own not in self.release.synsets and Fact("synset", own) not in self._about]:
            return "flagged", "gone", f"the wordnet has no synset {gone[0]}"
        if opinion.wanted and opinion.wanted.kind == Kind.ADD_SYNSET and (twin := self.base.twin_of(opinion.wanted)):
            return "adopted", None, f"the wordnet has it as the synset {twin}"
        if is_change and self.release.has(effects) and self.base.has(effects):
            return "adopted", None, None
        if changed := [seen for seen in opinion.logged.said.seen if seen.synset_id in ids and self._has_changed(seen)]:
            return "flagged", "changed", f"the synset {changed[0].synset_id} was {', '.join(changed[0].words)}"
        if self.release.has(effects):
            return "adopted" if is_change else "applied" if opinion.amends else "unchanged", None, None
        if not self.release.has(self._before(opinion)):
            return "flagged", "contradicted", "a later release has changed this in another way"
        return "applied", None, None

    def _before(self, opinion: Opinion) -> Effects:
        """The opinion's facts, as the release had them when it was given."""
        logged, effects = opinion.logged, opinion.effects()
        if logged.stated is not None:
            stated = dict(zip(logged.said.facts(), logged.stated, strict=True))
            return {fact: stated[fact] for fact in effects}
        # Format 2 does not say. What was accepted is taken to have been missing.
        missing = list(effects)[-1:] if opinion.answer == "accept" else []
        return {fact: fact not in missing and self.release.value(fact) for fact in effects}

    def _has_changed(self, seen: Seen) -> bool:
        """In a way that no reviewer has had a say in."""
        if not (synset := self.release.synsets.get(seen.synset_id)):
            return False
        differing = [Fact("word", seen.synset_id, word) for word in set(seen.words) ^ set(synset.words)]
        differing += [Fact("pos", seen.synset_id)] if seen.pos != synset.pos else []
        return any(fact not in self._about for fact in differing)

    def _undo_exported(self, opinions: list[Opinion]) -> None:
        """An edit that came back with our own export must leave again once it no longer stands."""
        upheld = {fact for opinion in opinions if opinion.status not in (None, "flagged") for fact in opinion.effects()}
        for logged in sorted(self.verdicts.values(), key=in_order, reverse=True):
            for opinion in opinions_in(logged):
                if self.asks_for_a_change(opinion) and self.wordnet.has(effects := opinion.effects()):
                    with suppress(Blocked):
                        self.wordnet.restore([fact for fact in effects if fact not in upheld], self.base)

    def _apply(self, waiting: list[Opinion]) -> None:
        """One that is blocked is tried again after the others, which may clear its way."""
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


def _subjects(logged: Logged) -> set[Hashable]:
    answers = logged.said.answers()
    claimed = {subject for edit, answer in answers for subject in claims_of(edit, answer)}
    return claimed | {edit.topic() for edit, _ in answers} | set(logged.said.facts())

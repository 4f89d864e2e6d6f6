"""Adding to the log of decisions: all that is given, or nothing."""

import secrets
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from bengali_kg.base.errors import UserError, listed
from bengali_kg.editing.log import append_entries, read_entries
from bengali_kg.editing.opinions import reviewer_of
from bengali_kg.editing.settlement import Settlement
from bengali_kg.editing.verdicts import KEY_LENGTH, Entry, Logged, Verdict, Withdrawal, in_order
from bengali_kg.review.verdicts import NOTHING_IMPORTED, Said
from bengali_kg.warehouse.settled import read_settlement
from bengali_kg.warehouse.store import Store

TICK = timedelta(microseconds=1)


class Signature(NamedTuple):
    reviewer: str
    adjudicates: bool = False
    sheet: str | None = None


class Receipt(NamedTuple):
    batch: str
    new: int
    withdrawn: int
    outdated: list[str]  # the places of rows that repeat what their reviewer has since revised


class Review:
    """A warehouse's log with what it settles, kept in memory. It is read again if something else has changed either."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._read_at: object = None

    @property
    def settlement(self) -> Settlement:
        with self.store.lock:
            if self._read_at != (state := self._state_on_disk()):
                self._settlement, self._read_at = read_settlement(self.store), state
                self.language: str = self.store.current().one("source").facts["language"]
                self._names: dict[str, str] = {}
                self._last_batch: dict[tuple[str, str | None], str] = {}  # of each reviewer and file
                self._last_time = datetime.min.replace(tzinfo=UTC)
                self._note([*self._settlement.verdicts.values(), *self._settlement.withdrawals.values()])
            return self._settlement

    def record(self, rows: Sequence[Said], signature: Signature, revise: bool = False) -> Receipt:
        """Log those of `rows` that say something new. With `revise`, so does a return to an earlier verdict."""
        with self.store.lock:
            settlement, clock, batch = self.settlement, self._clock(), _new_key()
            signature = signature._replace(reviewer=self._known_as(signature.reviewer))
            entries: dict[str, Entry] = {}
            places, outdated = {}, []
            # A later entry wins, and a doubt about a link must not undo its choice as a better target in this sheet.
            for place, verdict, means in sorted(rows, key=lambda row: row.verdict.verdict != "unsure"):
                own = self._earlier(verdict, signature.reviewer)
                in_force = [logged for logged in own if logged.key not in settlement.withdrawals]
                if means == "withdraw":
                    entries |= {
                        old.key: Withdrawal(key=_new_key(), time=next(clock), withdraws=old.key) for old in in_force
                    }
                    continue
                if means == "note" and in_force:
                    verdict = replace(in_force[-1].said, note=verdict.note)
                if in_force and self._still_says(in_force[-1], verdict, signature):
                    continue
                if not revise and self._is_outdated(verdict, own, signature, is_alone=len(rows) == 1):
                    outdated.append(place)
                    continue
                stated = tuple(map(settlement.release.value, verdict.facts()))
                about = {"batch": batch, "language": self.language, **signature._asdict()}
                logged = Logged(key=_new_key(), time=next(clock), said=verdict, stated=stated, **about)
                entries[f"{verdict.edit.topic()}"], places[logged.key] = logged, place
            self._commit(list(entries.values()), places)
        new = sum(isinstance(entry, Logged) for entry in entries.values())
        return Receipt(batch, new, len(entries) - new, outdated)

    def withdraw(self, keys: Sequence[str]) -> int:
        """Take back verdicts or whole imports, as if they had never been given. Returns how many verdicts that is."""
        with self.store.lock:
            settlement, clock = self.settlement, self._clock()
            verdicts = settlement.verdicts.values()
            if unknown := set(keys) - {key for logged in verdicts for key in (logged.key, logged.batch)}:
                raise UserError(
                    f"The log has no import or verdict with the key {min(unknown)!r}. `bengali-kg review status` lists "
                    "the imports, and the view decisions has the key of each verdict."
                )
            before = sum(map(settlement.is_withdrawn, verdicts))
            new = sorted(set(keys) - settlement.withdrawals.keys())
            self._commit([Withdrawal(key=_new_key(), time=next(clock), withdraws=key) for key in new], {})
            return sum(map(settlement.is_withdrawn, verdicts)) - before

    def merge(self, logs: Sequence[Path]) -> int:
        """Add the entries of other logs that this one lacks. Returns how many."""
        with self.store.lock:
            known = self.settlement.verdicts.keys() | {entry.key for entry in read_entries(self.store.decisions_log)}
            new: dict[str, Entry] = {}
            for path in logs:
                if not path.is_file():
                    raise UserError(f"There is no log {path}.")
                for entry in read_entries(
                    path, way_on="Nothing was merged. Mend such a line, or remove it from a copy."
                ):
                    if isinstance(entry, Logged) and entry.language != self.language:
                        raise UserError(
                            f"{path} has verdicts on {entry.language}, and this wordnet is {self.language}."
                        )
                    if entry.key not in known:
                        new[entry.key] = entry
            self._commit(list(new.values()), {})
            return len(new)

    def _commit(self, entries: list[Entry], places: dict[str, str]) -> None:
        """Unless the wordnet blocks one of those that have a place."""
        if not entries:
            return
        self._read_at = None  # so that, after a failure, memory does not hold what the disk lacks
        self._settlement.add(entries)
        blocked = [
            f"{place}: {opinion.cause}."
            for key, place in places.items()
            if key in self._settlement.verdicts
            for opinion in self._settlement.opinions_of(self._settlement.verdicts[key])
            if opinion.status == "flagged" and opinion.flag != "changed"
        ]
        if blocked:
            raise UserError(listed(NOTHING_IMPORTED, blocked))
        append_entries(self.store.decisions_log, entries)
        self._note(entries)
        self._read_at = self._state_on_disk()

    def _earlier(self, verdict: Verdict, reviewer: str) -> list[Logged]:
        """The reviewer's verdicts on the same edit, oldest first. An import that was withdrawn is forgotten."""
        topic = verdict.edit.topic()
        return [
            logged
            for logged in self._settlement.about(topic)
            if (reviewer_of(logged), logged.said.edit.topic()) == (reviewer.casefold(), topic)
            and logged.batch not in self._settlement.withdrawals
        ]

    def _still_says(self, latest: Logged, verdict: Verdict, signature: Signature) -> bool:
        opinions = self._settlement.opinions_of(latest)
        if len(opinions) < len(latest.said.answers()) or any(opinion.revised for opinion in opinions):
            return False
        # A flag is lifted by looking again, and not by importing the old sheet again.
        flags = {opinion.flag for opinion in opinions}
        looked_again = ("changed" in flags and verdict.seen != latest.said.seen) or (
            "contradicted" in flags and signature.sheet != latest.sheet
        )
        return verdict.says_the_same(latest.said) and latest.adjudicates >= signature.adjudicates and not looked_again

    def _is_outdated(self, verdict: Verdict, own: list[Logged], signature: Signature, is_alone: bool) -> bool:
        """People go on with a sheet and import it again. Its old rows must not undo what they have said in between."""
        same = [logged for logged in own if verdict.says_the_same(logged.said)]
        if not same or signature.adjudicates > max(logged.adjudicates for logged in same):
            return False
        if any(opinion.flag and not opinion.revised for opinion in self._settlement.opinions_of(same[-1])):
            return False
        return not is_alone or same[-1].batch == self._last_batch.get((signature.reviewer, signature.sheet))

    def _known_as(self, reviewer: str) -> str:
        if not (name := " ".join(unicodedata.normalize("NFC", reviewer).split())):
            raise UserError("--reviewer needs a name.")
        return self._names.get(name.casefold(), name)

    def _clock(self) -> Iterator[datetime]:
        """Each time is after all in the log, even if they came from a machine whose clock is ahead."""
        time = max(datetime.now(UTC), self._last_time)
        while True:
            yield (time := time + TICK)

    def _note(self, entries: Sequence[Entry]) -> None:
        for entry in sorted(entries, key=in_order):
            self._last_time = max(self._last_time, entry.time)
            if isinstance(entry, Logged):
                name = self._names.setdefault(reviewer_of(entry), entry.reviewer)
                self._last_batch[name, entry.sheet] = entry.batch if entry.sheet else ""

    def _state_on_disk(self) -> object:
        found = [path.stat() for path in (self.store.decisions_log, self.store.manifest) if path.exists()]
        return [(file.st_ino, file.st_size, file.st_mtime_ns) for file in found]


def _new_key() -> str:
    return secrets.token_hex(KEY_LENGTH // 2)

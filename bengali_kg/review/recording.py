"""Adding to the log of decisions: all that is given, or nothing."""

import secrets
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from bengali_kg.base.errors import UserError, listed
from bengali_kg.base.files import file_state
from bengali_kg.editing.log import append_entries, read_entries
from bengali_kg.editing.settlement import Settlement
from bengali_kg.editing.verdicts import KEY_LENGTH, Entry, Logged, Remark, Withdrawal
from bengali_kg.review.news import Earlier, Signature
from bengali_kg.review.verdicts import NOTHING_IMPORTED, Said
from bengali_kg.warehouse.settled import read_settlement
from bengali_kg.warehouse.store import Store

TICK = timedelta(microseconds=1)
NOT_MERGED = "Nothing was merged. Mend such a line, or remove it from a copy of the file."


class Receipt(NamedTuple):
    batch: str
    new: int
    withdrawn: int
    outdated: list[str]  # the places of rows that repeat what their reviewer has since revised
    keys: list[str]  # of the new verdicts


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
            return self._settlement

    def record(self, rows: Sequence[Said], signature: Signature, revise: bool = False) -> Receipt:
        """Log those of `rows` that say something new. With `revise`, so does a return to an earlier verdict."""
        with self.store.lock:
            settlement, batch = self.settlement, _new_key()
            signature, stamps = signature._replace(reviewer=self._known_as(signature.reviewer)), self._stamps(batch)
            entries: list[Entry] = []
            places, outdated, is_alone = {}, [], len(rows) == 1
            # A later entry wins, and a doubt about a link must not undo its choice as a better target in this sheet.
            for row in sorted(_distinct(rows), key=lambda row: row.verdict.verdict != "unsure"):
                earlier = Earlier(settlement, row.verdict, signature)
                if row.means == "withdraw":
                    is_repeat = earlier.has_withdrawn() and (not is_alone or earlier.is_older_than_the_last())
                    if earlier.in_force and is_repeat and not revise:
                        outdated.append(row.place)
                    else:
                        entries += [Withdrawal(**next(stamps), withdraws=old.key) for old in earlier.in_force]
                elif row.means == "note" and earlier.in_force:
                    if row.verdict.note and not earlier.has_the_note():
                        entries.append(
                            Remark(**next(stamps), remarks_on=earlier.in_force[-1].key, note=row.verdict.note)
                        )
                elif earlier.still_says_it():
                    continue
                elif earlier.has_gone_back_on_it(is_alone) and not revise:
                    outdated.append(row.place)
                else:
                    entries.append(self._logged(row, signature, next(stamps)))
                    places[entries[-1].key] = row.place
            self._commit(entries, places)
        withdrawn = sum(isinstance(entry, Withdrawal) for entry in entries)
        return Receipt(batch, len(entries) - withdrawn, withdrawn, outdated, list(places))

    def withdraw(self, keys: Sequence[str]) -> int:
        """Take back verdicts or whole imports, as if they had never been given. Returns how many verdicts that is."""
        with self.store.lock:
            ledger, stamps = self.settlement.ledger, self._stamps(batch=None)
            if unknown := set(keys) - {*ledger.verdicts, *(entry.batch for entry in ledger.entries.values())}:
                raise UserError(
                    f"The log has no import or verdict with the key {min(unknown)!r}. `bengali-kg review status` lists "
                    "the imports, and the view decisions has the key of each verdict."
                )
            counted = list(filter(ledger.counts, ledger.verdicts.values()))
            new = [key for key in dict.fromkeys(keys) if not ledger.is_withdrawn(key)]
            self._commit([Withdrawal(**next(stamps), withdraws=key) for key in new], {})
            return sum(not ledger.counts(logged) for logged in counted)

    def merge(self, logs: Sequence[Path]) -> int:
        """Add the entries of other logs that this one lacks. Returns how many."""
        with self.store.lock:
            known = self.settlement.ledger.entries
            new: dict[str, Entry] = {}
            for path in logs:
                if not path.is_file():
                    raise UserError(f"There is no log {path}.")
                for entry in read_entries(path, way_on=NOT_MERGED):
                    if isinstance(entry, Logged) and entry.language != self.language:
                        raise UserError(
                            f"{path} has verdicts on {entry.language}, and this wordnet is {self.language}."
                        )
                    if (known.get(entry.key) or new.setdefault(entry.key, entry)) != entry:
                        raise UserError(
                            f"The line of {path} with the key {entry.key} differs from ours. Nothing was merged. If "
                            "it is right, give it another key."
                        )
            self._commit(list(new.values()), {})
            return len(new)

    def _logged(self, row: Said, signature: Signature, stamp: dict[str, Any]) -> Logged:
        return Logged(
            **stamp,
            reviewer=signature.reviewer,
            language=self.language,
            adjudicates=signature.adjudicates,
            sheet=signature.sheet,
            said=row.verdict,
            stated=tuple(map(self._settlement.release.value, row.verdict.facts())),
        )

    def _commit(self, entries: list[Entry], places: dict[str, str]) -> None:
        """Unless the wordnet blocks one of those that have a place."""
        if not entries:
            return
        self._read_at = None  # so that, after a failure, memory does not hold what the disk lacks
        self._settlement.add(entries)
        blocked = [
            f"{place}: {opinion.cause}."
            for key, place in places.items()
            for opinion in self._settlement.opinions_of(self._settlement.ledger.verdicts[key])
            if opinion.status == "flagged" and opinion.flag != "changed"
        ]
        if blocked:
            raise UserError(listed(NOTHING_IMPORTED, blocked))
        append_entries(self.store.decisions_log, entries)
        self._read_at = self._state_on_disk()

    def _known_as(self, reviewer: str) -> str:
        if not (name := " ".join(unicodedata.normalize("NFC", reviewer).split())):
            raise UserError("--reviewer needs a name.")
        return self._settlement.ledger.names.get(name.casefold(), name)

    def _stamps(self, batch: str | None) -> Iterator[dict[str, Any]]:
        """Each time is after all in the log, even if they came from a machine whose clock is ahead."""
        time = max(datetime.now(UTC), self._settlement.ledger.last_time)
        while True:
            yield {"key": _new_key(), "batch": batch, "time": (time := time + TICK)}

    def _state_on_disk(self) -> object:
        return file_state(self.store.decisions_log), file_state(self.store.manifest)


def _distinct(rows: Sequence[Said]) -> list[Said]:
    """Two rows on one edit agree, or the sheet has been refused."""
    return list({row.verdict.edit.topic(): row for row in rows}.values())


def _new_key() -> str:
    return secrets.token_hex(KEY_LENGTH // 2)

"""The entries of a log, in memory."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from datetime import UTC, datetime

from bengali_kg.editing.opinions import claims_of, reviewer_of
from bengali_kg.editing.verdicts import Entry, Logged, Remark, Withdrawal, in_order


class Ledger:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}  # by key
        self.verdicts: dict[str, Logged] = {}
        self.last_time = datetime.min.replace(tzinfo=UTC)
        self.names: dict[str, str] = {}  # each reviewer's, as it was first written
        self.last_import: dict[tuple[str, str | None], str] = {}  # the key, for each reviewer and name of a file
        self._about: dict[Hashable, list[Logged]] = defaultdict(list)
        self._withdrawals: dict[str | None, list[Withdrawal]] = defaultdict(list)
        self._remarks: dict[str, list[Remark]] = defaultdict(list)

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in sorted(entries, key=in_order):
            self.entries[entry.key], self.last_time = entry, max(self.last_time, entry.time)
            match entry:
                case Withdrawal():
                    self._withdrawals[entry.withdraws].append(entry)
                case Remark():
                    self._remarks[entry.remarks_on].append(entry)
                case Logged():
                    self.verdicts[entry.key] = entry
                    self.names.setdefault(reviewer_of(entry), entry.reviewer)
                    self.last_import[reviewer_of(entry), entry.sheet] = entry.batch
                    for subject in _subjects(entry):
                        self._about[subject].append(entry)

    def mentions(self, subject: Hashable) -> bool:
        return subject in self._about

    def about(self, subject: Hashable) -> list[Logged]:
        """Every verdict that bears on a fact or an edit, oldest first."""
        return sorted(self._about.get(subject, []), key=in_order)

    def connected(self, verdicts: Iterable[Logged]) -> list[Logged]:
        """With all those that could overrule or dispute them, and so on."""
        found, met = {logged.key: logged for logged in verdicts}, set[Hashable]()
        while subjects := {subject for logged in found.values() for subject in _subjects(logged)} - met:
            met |= subjects
            found |= {logged.key: logged for subject in subjects for logged in self._about[subject]}
        return list(found.values())

    def is_withdrawn(self, key: str | None) -> bool:
        """Given that of a verdict or an import. A withdrawal goes with the import that it came in."""
        return any(own.batch not in self._withdrawals for own in self._withdrawals.get(key, ()))

    def counts(self, entry: Entry) -> bool:
        return not (self.is_withdrawn(entry.key) or self.is_withdrawn(entry.batch))

    def notes(self, logged: Logged) -> list[str]:
        later = sorted(filter(self.counts, self._remarks.get(logged.key, ())), key=in_order)
        return list(filter(None, [logged.said.note, *(remark.note for remark in later)]))


def _subjects(logged: Logged) -> set[Hashable]:
    answers = logged.said.answers()
    claimed = {subject for edit, answer in answers for subject in claims_of(edit, answer)}
    return claimed | {edit.topic() for edit, _ in answers} | set(logged.said.facts())

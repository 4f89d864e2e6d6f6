"""What a run has made, until it may be shown.

A run that fails must leave the last good results whole. So what it makes is shown at once only while that puts nothing
out of date. From then on it is held back, and all of it is published together when the run has succeeded.
"""

from collections.abc import Callable, Iterable

from bengali_kg.warehouse.artifacts import Artifact, Current
from bengali_kg.warehouse.store import Manifest, Store

UNFINISHED_RUNS = 2  # whose work is kept for another try


class Staging:
    """For one run, which must have the warehouse to itself."""

    def __init__(self, store: Store) -> None:
        self.store, self.before = store, store.read_manifest()
        self.published = dict(self.before.published)  # as this run sees it
        self.is_holding = False
        self._shown = self.before.published
        self._current: dict[str, Current] = {}  # by the digest of the decisions, which can change during a run
        self._waiting: list[Callable[[], object]] = []
        if not store.manifest.exists():  # it may be lost, and anything may have been current
            self.before = self.before._replace(previous={folder.name for folder in store.folders()})

    def current(self) -> Current:
        if (decisions := self.store.decisions().digest) not in self._current:
            self._current = {decisions: self.store.current(self.published)}
        return self._current[decisions]

    def once_shown(self, action: Callable[[], object]) -> None:
        """Have `action`, such as a change to the history, wait until what is published next is shown."""
        self._waiting.append(action)

    def publish(self, artifacts: Iterable[Artifact], withdraw: Iterable[Artifact] = ()) -> None:
        """Empty the addresses of `withdraw` and put `artifacts` at theirs, all at once."""
        artifacts, emptied = list(artifacts), {artifact.address for artifact in withdraw}
        kept = {address: artifact for address, artifact in self.published.items() if address not in emptied}
        after = kept | {artifact.address: artifact for artifact in artifacts}
        if after == self.published and self.current().keys() >= {artifact.key for artifact in artifacts}:
            return
        self.published, self._current = after, {}
        self.is_holding = self.is_holding or bool(self._outdated_keys())
        if self.is_holding:
            self._keep_for_another_try()
        else:
            self.commit()

    def commit(self) -> None:
        """Show all that the run has published."""
        with self.store.lock:
            while self._waiting:
                self._waiting.pop(0)()
            if self.published != self._shown or self.is_holding:
                wanted = self.store.wanted_keys(self.published)
                unfinished = [rest for keys in self.before.unfinished if (rest := sorted(set(keys) - wanted))]
                self.store.write_manifest(Manifest(self.published, self._previous_keys(), unfinished))
                self._shown = self.published
            self.is_holding = False

    def _outdated_keys(self) -> set[str]:
        return self.store.wanted_keys(self.before.published) - self.store.wanted_keys(self.published)

    def _previous_keys(self) -> set[str]:
        """By name, so that a run which replaces only the folds does not push the last models out."""
        outdated, names = self._outdated_keys(), {folder.name: folder.parent.name for folder in self.store.folders()}
        replaced_names = {names.get(key) for key in outdated}
        return outdated | {key for key in self.before.previous & names.keys() if names[key] not in replaced_names}

    def _keep_for_another_try(self) -> None:
        """As it goes, since a run can be killed."""
        held = {artifact.key for artifact in self.published.values()} - {shown.key for shown in self._shown.values()}
        earlier = [keys for keys in self.before.unfinished if not held.issuperset(keys)]
        with self.store.lock:
            unfinished = [*earlier, sorted(held)][-UNFINISHED_RUNS:]
            self.store.write_manifest(Manifest(self._shown, self.before.previous, unfinished))

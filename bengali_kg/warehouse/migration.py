"""Bringing the history that an earlier version stored up to today's format."""

from bengali_kg.warehouse.history import FORMAT, Log, log_path, read_log, write_log
from bengali_kg.warehouse.store import Store


def migrate(store: Store) -> None:
    """Format 1 knew a release by its source's hash, and format 2 numbers them. After a kill, this goes on."""
    if not (_is_of_format_1(store, "releases") or _is_of_format_1(store, "trainings")):
        return
    with store.lock:
        releases, trainings = read_log(store, "releases"), read_log(store, "trainings")
        published = store.read_manifest().published
        for number, release in enumerate(releases, start=1):
            if release["format"] == 1:
                # Only the sizes of the published release are known, which is the one that an update is held against.
                held = "source" in published and published["source"].digest == release["id"]
                release |= {name: published[name].facts["rows"] for name in ("synsets", "edges") if held}
                release |= {"format": FORMAT, "release": number, "checksum": None}
        numbers = {release["id"]: release["release"] for release in releases}
        for training in trainings:
            if training["format"] == 1:
                source = training["release"]
                training |= {"format": FORMAT, "source": source, "release": numbers.get(source)}
        write_log(store, "releases", releases)
        write_log(store, "trainings", trainings)


def _is_of_format_1(store: Store, log: Log) -> bool:
    """By its first bytes, since every command asks."""
    if not (path := log_path(store, log)).exists():
        return False
    with path.open("rb") as file:
        return file.readline().startswith(b'{"format": 1,')

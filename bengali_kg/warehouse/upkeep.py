"""Keeping the cache sound and bounded. Nothing here touches the history or the settings."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bengali_kg.base.files import DRAFTS
from bengali_kg.warehouse.store import Manifest, Store

HASHED_AT_ONCE = 4


@contextmanager
def sole_use(root: Path, warn: Callable[[str], None]) -> Iterator[None]:
    """One run at a time: each takes every core, and one could replace the inputs that another is building on."""
    lock = FileLock(root / ".run.lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        warn("Waiting for another run on this warehouse to end.")
        held = lock.acquire(poll_interval=0.5)
    with held:
        yield


def discard_damaged(store: Store, warn: Callable[[str], None]) -> None:
    """Delete the published artifacts whose content has changed, so that no step or view reads them."""
    published = [found for found in store.read_manifest().published.values() if store.folder(found).exists()]
    with ThreadPoolExecutor(HASHED_AT_ONCE) as threads:
        intact = list(threads.map(store.find, published))
    if damaged := [found for found, is_intact in zip(published, intact, strict=True) if not is_intact]:
        remove(map(store.folder, damaged))
        warn(f"Damaged files were found, and will be computed again: {', '.join(found.address for found in damaged)}.")


def sweep(store: Store, keep_previous: bool = True) -> int:
    """Delete the artifacts that are out of date, and what killed runs left. Return the bytes. It needs `sole_use`.

    The previous generation serves clients that are still open, and makes it free to take one change back.
    """
    with store.lock:
        before = store.read_manifest()
        if not before.published:
            return 0  # the manifest may be lost, and the next run will restore it from the artifacts
        previous, unfinished = (before.previous, before.unfinished) if keep_previous else (set(), [])
        wanted = store.wanted_keys(before.published).union(previous, *unfinished)
        drafts = [path for place in ("", "*/", "*/*/") for path in store.root.glob(place + DRAFTS)]
        freed = remove([*drafts, *(folder for folder in store.folders() if folder.name not in wanted)])
        published = {address: found for address, found in before.published.items() if found.key in wanted}
        if (after := Manifest(published, previous, unfinished)) != before:
            store.write_manifest(after)
        return freed


def remove(paths: Iterable[Path]) -> int:
    """Delete files and folders, and return their bytes."""
    freed = 0
    for path in paths:
        if path.is_dir():
            freed += sum(file.stat().st_size for file in path.iterdir())
            shutil.rmtree(path)
        else:
            freed += path.stat().st_size
            path.unlink()
    return freed

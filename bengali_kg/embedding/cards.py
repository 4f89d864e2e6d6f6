"""Giving each task a card of its own, among all the runs of all the users of a machine."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.devices import find_cards


@contextmanager
def own_card(progress: Callable[[float], None]) -> Iterator[None]:
    """Make `cuda` mean, in this thread, a card that no other task is using."""
    import torch

    cards = find_cards().usable
    uuids = [torch.cuda.get_device_properties(card).uuid for card in cards]
    locks = [Path(tempfile.gettempdir(), f"bengali-kg-{uuid}.lock") for uuid in uuids]
    with first_free(locks, progress) as free, torch.cuda.device(cards[free]):
        try:
            yield
        except torch.OutOfMemoryError as error:
            raise UserError(
                f"Card {cards[free]} ran out of memory. Lower dim, batch_size or negatives, or use --device cpu."
            ) from error
        finally:
            torch.cuda.empty_cache()


@contextmanager
def first_free(locks: Sequence[Path], progress: Callable[[float], None]) -> Iterator[int]:
    """Wait for any of `locks`, and hold it. The system frees it however the process ends."""
    while True:
        for index, path in enumerate(locks):
            with ExitStack() as held:
                if _try_lock(path, held):
                    yield index
                    return
        time.sleep(0.1)
        progress(0)


def _try_lock(path: Path, held: ExitStack) -> bool:
    """Not with filelock, which refuses another user's file. To lock one, it is enough to be able to read it."""
    with suppress(FileExistsError):
        path.touch(exist_ok=False)
        path.chmod(0o444)  # whatever the umask
    try:
        file = held.enter_context(path.open("rb"))
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except PermissionError:
        if os.access(path, os.R_OK):  # Windows says so of a lock that is held
            return False
        raise
    return True

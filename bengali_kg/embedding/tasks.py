"""Running one task on one core or one card, wherever it has been sent."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from bengali_kg.errors import UserError

Result = TypeVar("Result")
Progress = Callable[[float], None]  # told how much is done, from 0 to 1; it raises to cancel the task


def run_task(function: Callable[..., Result], device: str, progress: Progress) -> tuple[Result, float]:
    """What `function(progress=progress)` returns, and the seconds that it took once it had its device."""
    import torch
    from threadpoolctl import threadpool_limits

    # One thread keeps the order of sums, and so the bytes, the same whatever the number of cores.
    torch.set_num_threads(1)
    threadpool_limits(1, "blas")
    # A softmax leaves many denormal numbers, which some processors handle very slowly.
    torch.set_flush_denormal(True)
    progress(0)
    with _card(progress) if device == "cuda" else nullcontext():
        start = time.perf_counter()
        return function(progress=progress), time.perf_counter() - start


@contextmanager
def first_free(locks: Sequence[Path], progress: Progress) -> Iterator[int]:
    """Wait for any of `locks`, and hold it. The system frees it however the process ends."""
    while True:
        for index, path in enumerate(locks):
            try:
                held = FileLock(path, mode=0o666).acquire(blocking=False)
            except Timeout:
                continue
            with held:
                yield index
            return
        time.sleep(0.1)
        progress(0)


@contextmanager
def _card(progress: Progress) -> Iterator[None]:
    """Make `cuda` mean, in this thread, a card that no other task of any run on this machine is using."""
    import torch

    cards = map(torch.cuda.get_device_properties, range(torch.cuda.device_count()))
    locks = [Path(tempfile.gettempdir(), f"bengali-kg-{card.uuid}.lock") for card in cards]
    with first_free(locks, progress) as index, torch.cuda.device(index):
        try:
            _require_kernels(index)
            yield
        except torch.OutOfMemoryError as error:
            raise UserError(
                f"Card {index} ran out of memory. Lower dim, batch_size or negatives, or use --device cpu."
            ) from error
        finally:
            torch.cuda.empty_cache()


def _require_kernels(card: int) -> None:
    import torch

    try:
        torch.ones(1, device="cuda").item()
    except RuntimeError as error:
        raise UserError(
            f"torch can't compute on card {card}: {str(error).splitlines()[0]}. Use --device cpu."
        ) from error

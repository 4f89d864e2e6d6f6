"""Running one task on one core or one card, wherever it has been sent."""

import time
from collections.abc import Callable
from contextlib import nullcontext

from bengali_kg.embedding.cards import own_card

type Progress = Callable[[float], None]  # told how much is done, from 0 to 1; it raises to cancel the task


def run_task[Result](function: Callable[..., Result], device: str, progress: Progress) -> tuple[Result, float]:
    """What `function(progress=progress)` returns, and the seconds that it took once it had its device."""
    import torch
    from threadpoolctl import threadpool_limits

    # One thread keeps the order of sums, and so the bytes, the same whatever the number of cores.
    torch.set_num_threads(1)
    threadpool_limits(1, "blas")
    # A softmax leaves many denormal numbers, which some processors handle very slowly.
    torch.set_flush_denormal(True)
    progress(0)
    with own_card(progress) if device == "cuda" else nullcontext():
        start = time.perf_counter()
        return function(progress=progress), time.perf_counter() - start

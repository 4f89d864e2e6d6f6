"""Spreading the parts of one task over the cores. The result does not depend on how many there are."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

from bengali_kg.embedding.tasks import Progress

MOST = 4  # threads. More would only wait for the GIL, each with its features in memory


def thread_count() -> int:
    return min(MOST, os.process_cpu_count() or 1)


def side_by_side[Part, Result](
    function: Callable[[Part], Result], parts: Iterable[Part], progress: Progress = lambda done: None
) -> list[Result]:
    """What `function` gives for each part. A sparse matrix that they share must have its rows sorted already, since
    scipy would sort them in place.
    """
    results: list[Result] = []
    executor = ThreadPoolExecutor(thread_count())
    try:
        futures = [executor.submit(function, part) for part in parts]
        for future in futures:
            progress(len(results) / len(futures))
            results.append(future.result())
    finally:
        executor.shutdown(cancel_futures=True)
    return results

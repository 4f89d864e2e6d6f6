"""Where a run's tasks go. Here, to threads: they suffice, as torch computes outside the GIL."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol

from bengali_kg.embedding.devices import Hardware
from bengali_kg.embedding.tasks import Progress, run_task
from bengali_kg.errors import UserError

Submit = Callable[[Callable[..., Any], str, Progress], Future[tuple[Any, float]]]  # takes what `run_task` takes


class Workers(Protocol):
    hardware: Hardware  # of all of them together

    def at_work(self, slots: int) -> AbstractContextManager[Submit]:
        """For up to `slots` tasks at a time. Leaving the block ends those that still run."""


class Threads:
    def __init__(self) -> None:
        self.hardware = Hardware.here()

    @contextmanager
    def at_work(self, slots: int) -> Iterator[Submit]:
        stopped = threading.Event()

        def submit(function: Callable[..., Any], device: str, progress: Progress) -> Future[tuple[Any, float]]:
            def heed(done: float) -> None:
                if stopped.is_set():
                    raise CancelledError
                progress(done)

            return executor.submit(run_task, function, device, heed)

        with ThreadPoolExecutor(slots) as executor:
            try:
                yield submit
            finally:
                stopped.set()


def workers_at(scheduler: str) -> Workers:
    if not scheduler:
        return Threads()
    try:
        from bengali_kg.build.cluster import Cluster
    except ModuleNotFoundError as error:
        raise UserError("A scheduler needs Dask. In the checkout, run: pip install '.[dask]'") from error
    return Cluster(scheduler)

"""Where a run's tasks go. Here, to threads: they suffice, as torch computes outside the GIL."""

import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple, Protocol

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.devices import Hardware
from bengali_kg.embedding.tasks import Progress, run_task

Running = Future[tuple[Any, float]]  # of what `run_task` returns


class Pool(NamedTuple):
    submit: Callable[[Callable[..., Any], str, Progress], Running]  # takes what `run_task` takes
    finished: Callable[[Collection[Running]], set[Running]]  # waits for at least one


class Workers(Protocol):
    hardware: Hardware  # of all of them together

    def pool(self, at_once: int) -> AbstractContextManager[Pool]:
        """For up to `at_once` tasks at a time. Leaving the block ends those that still run."""


class Threads:
    def __init__(self) -> None:
        self.hardware = Hardware.here()

    @contextmanager
    def pool(self, at_once: int) -> Iterator[Pool]:
        stopped = threading.Event()

        def submit(function: Callable[..., Any], device: str, progress: Progress) -> Running:
            def report(done: float) -> None:
                if stopped.is_set():
                    raise CancelledError
                progress(done)

            return executor.submit(run_task, function, device, report)

        with ThreadPoolExecutor(at_once) as executor:
            try:
                yield Pool(submit, lambda tasks: wait(tasks, return_when=FIRST_COMPLETED).done)
            finally:
                stopped.set()


def workers_at(scheduler: str) -> Workers:
    if not scheduler:
        return Threads()
    try:
        from bengali_kg.pipeline.cluster import Cluster
    except ModuleNotFoundError as error:
        raise UserError("A scheduler needs Dask. In the checkout, run: pip install '.[dask]'") from error
    return Cluster(scheduler)

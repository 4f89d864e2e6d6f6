"""Where a run's tasks go. Here, to threads: they suffice, as torch computes outside the GIL."""

import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple, Protocol

from bengali_kg.embedding.devices import Hardware
from bengali_kg.embedding.tasks import Progress, run_task
from bengali_kg.errors import UserError

Task = Future[tuple[Any, float]]  # of what `run_task` returns


class Crew(NamedTuple):
    submit: Callable[[Callable[..., Any], str, Progress], Task]  # takes what `run_task` takes
    finished: Callable[[Collection[Task]], set[Task]]  # waits for at least one


class Workers(Protocol):
    hardware: Hardware  # of all of them together

    def at_work(self, slots: int) -> AbstractContextManager[Crew]:
        """For up to `slots` tasks at a time. Leaving the block ends those that still run."""


class Threads:
    def __init__(self) -> None:
        self.hardware = Hardware.here()

    @contextmanager
    def at_work(self, slots: int) -> Iterator[Crew]:
        stopped = threading.Event()

        def submit(function: Callable[..., Any], device: str, progress: Progress) -> Task:
            def heed(done: float) -> None:
                if stopped.is_set():
                    raise CancelledError
                progress(done)

            return executor.submit(run_task, function, device, heed)

        with ThreadPoolExecutor(slots) as executor:
            try:
                yield Crew(submit, lambda tasks: wait(tasks, return_when=FIRST_COMPLETED).done)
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

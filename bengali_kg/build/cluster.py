"""The workers of a Dask scheduler. A task travels with all its inputs and returns its result: no disk is shared."""

import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

from distributed import Client, KilledWorker, Worker, get_worker

from bengali_kg.build.workers import Submit
from bengali_kg.embedding.devices import Hardware
from bengali_kg.embedding.tasks import Progress, run_task
from bengali_kg.errors import UserError
from bengali_kg.warehouse.code import package_version

PATIENCE = 20  # seconds to wait for the scheduler, and for its first worker
REPORT_EVERY = 0.5  # seconds

warnings.filterwarnings("ignore", "Sending large graph")  # data that is scattered instead is lost with its worker


class Cluster:
    def __init__(self, address: str) -> None:
        self.address = address
        with self._client() as client:
            found: list[Hardware] = list(client.run(_enlist, package_version()).values())
        self.hardware = Hardware(
            cores=sum(worker.cores for worker in found),
            native_bf16=all(worker.native_bf16 for worker in found),
            cards=sum(worker.cards for worker in found),
            no_cards_because=f"no worker of {address} has a card ({found[0].no_cards_because})",
        )

    @contextmanager
    def at_work(self, slots: int) -> Iterator[Submit]:
        topic = f"bengali-kg-{uuid.uuid4().hex}"
        listeners: list[Progress] = []
        futures: list[Future[Any]] = []

        def submit(function: Callable[..., Any], device: str, progress: Progress) -> Future[tuple[Any, float]]:
            listeners.append(lambda done: None if future.done() else progress(done))
            executor = client.get_executor(pure=False, resources={"GPU": 1} if device == "cuda" else None)
            future = executor.submit(_run_there, function, device, package_version(), topic, len(listeners) - 1)
            futures.append(future)
            return future

        with self._client() as client:
            client.subscribe_topic(topic, lambda event: listeners[event[1][0]](event[1][1]))
            try:
                yield submit
            except KilledWorker as error:
                raise UserError(
                    f"A task took down several workers of {self.address}. They may need more memory: see their logs."
                ) from error
            except CancelledError as error:
                raise UserError(f"Lost the scheduler {self.address}. What was finished is kept.") from error
            finally:
                for future in futures:
                    future.cancel()

    @contextmanager
    def _client(self) -> Iterator[Client]:
        try:
            client = Client(self.address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UserError(
                f"Can't reach a Dask scheduler at {self.address}: {error}. Start one with `dask scheduler`, or use "
                "--scheduler '' to run here."
            ) from error
        try:
            try:
                client.wait_for_workers(1, timeout=PATIENCE)
            except TimeoutError as error:
                raise UserError(f"{self.address} has no workers. Start some with `dask worker`.") from error
            yield client
        finally:
            client.close()


async def _enlist(version: str, dask_worker: Worker) -> Hardware:
    """Tell the scheduler of a worker's cards, unless whoever started the worker has."""
    _require_same_code(version, dask_worker)
    hardware = Hardware.here()
    if hardware.cards and "GPU" not in dask_worker.state.total_resources:
        await dask_worker.set_resources(GPU=hardware.cards)
    return hardware._replace(cores=dask_worker.state.nthreads)


def _run_there(function: Callable[..., Any], device: str, version: str, topic: str, number: int) -> tuple[Any, float]:
    worker, reported = get_worker(), 0.0
    _require_same_code(version, worker)
    task = worker.state.tasks[worker.get_current_task()]

    def progress(done: float) -> None:
        nonlocal reported
        if task.state == "cancelled":
            raise CancelledError
        if time.monotonic() - reported > REPORT_EVERY:
            reported = time.monotonic()
            worker.log_event(topic, [number, done])

    return run_task(function, device, progress)


def _require_same_code(version: str, worker: Worker) -> None:
    """The cache key names the code that runs here, so no other may compute the result."""
    if version != package_version():
        raise UserError(
            f"The worker {worker.address} has another version of bengali-kg, torch, numpy, scipy, pyarrow or duckdb. "
            "Install the same ones there, and restart it."
        )

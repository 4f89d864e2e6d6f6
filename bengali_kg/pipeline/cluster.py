"""The workers of a Dask scheduler. A task travels with all its inputs and returns its result: no disk is shared."""

import time
import uuid
import warnings
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, wait
from contextlib import contextmanager
from typing import Any

from distributed import Client, KilledWorker, Scheduler, Worker, get_worker
from distributed.comm.core import CommClosedError

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.devices import Hardware
from bengali_kg.embedding.tasks import Progress, run_task
from bengali_kg.pipeline.code import package_version
from bengali_kg.pipeline.workers import Pool, Running

PATIENCE = 20  # seconds to wait for the scheduler, and for a worker
REPORT_EVERY, SURVEY_EVERY = 0.5, 3  # seconds
SAME_CODE = "Install there what is installed here, and restart it."

warnings.filterwarnings("ignore", "Sending large graph")  # data that is scattered instead is lost with its worker


class Cluster:
    def __init__(self, address: str) -> None:
        self.address = address
        with self._client() as client:
            found = self._survey(client)
            try:
                client.run_on_scheduler(_require_same_code, package_version())  # it unpickles each task
            except Exception as error:
                raise UserError(f"Can't use the scheduler {address}: {error}. {SAME_CODE}") from error
        self.hardware = Hardware(
            cores=sum(worker.cores for worker in found),
            native_bf16=all(worker.native_bf16 for worker in found),
            cards=sum(worker.cards for worker in found),
            no_cards_because=f"no worker of {address} has a card to use ({found[0].no_cards_because})",
            unusable_cards=sum(worker.unusable_cards for worker in found),
        )

    @contextmanager
    def pool(self, at_once: int) -> Iterator[Pool]:
        topic = f"bengali-kg-{uuid.uuid4().hex}"
        listeners: list[Progress] = []
        futures: list[Running] = []
        devices: set[str] = set()

        def submit(function: Callable[..., Any], device: str, progress: Progress) -> Running:
            listeners.append(lambda done: None if future.done() else progress(done))
            executor = client.get_executor(pure=False, resources={"GPU": 1} if device == "cuda" else None)
            future = executor.submit(_run_there, function, device, package_version(), topic, len(listeners) - 1)
            futures.append(future)
            devices.add(device)
            return future

        def finished(tasks: Collection[Running]) -> set[Running]:
            while not (done := wait(tasks, SURVEY_EVERY, FIRST_COMPLETED).done):
                if client.status == "running":  # if not, Dask is about to cancel the tasks
                    self._survey(client, for_cards="cuda" in devices)
            return done

        with self._client() as client:
            client.subscribe_topic(topic, lambda event: listeners[event[1][0]](event[1][1]))
            try:
                yield Pool(submit, finished)
            except KilledWorker as error:
                raise UserError(
                    f"A task took down several workers of {self.address}. They may need more memory: see their logs."
                ) from error
            except (CancelledError, CommClosedError) as error:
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
            yield client
        finally:
            client.close()

    def _survey(self, client: Client, for_cards: bool = False) -> list[Hardware]:
        """The hardware of each worker. The scheduler is told of the cards of any that is new."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            answers = client.run(_declare_cards, package_version(), on_error="return")
            for worker, answer in answers.items():
                if isinstance(answer, Exception) and not isinstance(answer, OSError):  # which one that just died gives
                    raise UserError(f"Can't use the worker {worker}: {answer}. {SAME_CODE}")
            found = [answer for answer in answers.values() if isinstance(answer, Hardware)]
            if for_cards:
                client.run_on_scheduler(_reconsider)
            if any(worker.cards or not for_cards for worker in found):
                return found
            time.sleep(0.2)
        raise UserError(f"{self.address} has no workers{' with a card' * for_cards}. Start some with `dask worker`.")


async def _declare_cards(version: str, dask_worker: Worker) -> Hardware:
    """Tell the scheduler of a worker's cards, unless whoever started the worker has."""
    _require_same_code(version)
    hardware = Hardware.here()._replace(cores=dask_worker.state.nthreads)
    if hardware.cards and "GPU" not in dask_worker.state.total_resources:
        await dask_worker.set_resources(GPU=hardware.cards)
    if hardware.cards and (offered := dask_worker.state.total_resources["GPU"]) < 1:
        reason = f"it was started with --resources GPU={offered:g}"
        return hardware._replace(cards=0, no_cards_because=reason, unusable_cards=hardware.cards)
    return hardware


def _reconsider(dask_scheduler: Scheduler) -> None:
    """By itself, it looks again at the tasks that no worker suits only when a worker joins."""
    for worker in list(dask_scheduler.running):
        dask_scheduler.transitions(
            dask_scheduler.bulk_schedule_unrunnable_after_adding_worker(worker), "cards declared"
        )


def _run_there(function: Callable[..., Any], device: str, version: str, topic: str, number: int) -> tuple[Any, float]:
    worker, reported = get_worker(), 0.0
    _require_same_code(version)
    task = worker.state.tasks[worker.get_current_task()]

    def progress(done: float) -> None:
        nonlocal reported
        if task.state == "cancelled":
            raise CancelledError
        if time.monotonic() - reported > REPORT_EVERY:
            reported = time.monotonic()
            worker.log_event(topic, [number, done])

    return run_task(function, device, progress)


def _require_same_code(version: str) -> None:
    """The cache key names the code that runs here, so no other may compute the result."""
    if version != package_version():
        raise UserError("Dask has another version of bengali-kg, or of a library such as torch, numpy or duckdb")

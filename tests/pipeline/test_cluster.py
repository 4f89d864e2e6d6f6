"""A real scheduler and two worker processes on loopback, each in an empty folder of its own."""

import json
import socket
import subprocess
import sys
import threading
import time

import pytest
from distributed import Client, LocalCluster

from bengali_kg import UserError
from bengali_kg.embedding.devices import Hardware
from bengali_kg.pipeline import cluster
from bengali_kg.pipeline.search import try_grid
from tests.helpers import QUICK, Recorder, build_all, new_run, query, run_steps

LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


@pytest.fixture
def dask(tmp_path):
    processes, contact = [], tmp_path / "scheduler.json"

    def start(*arguments):
        (folder := tmp_path / f"machine {len(processes)}").mkdir()
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, f"--scheduler-file={contact}"]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port=0")
        for _ in range(2):
            start("worker", "--nthreads=1", "--no-nanny")
        with Client(scheduler_file=str(contact), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield json.loads(contact.read_text())["address"], client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def digests(root):
    timed = ("evaluation_summary", "trials")
    return {found.address: found.digest for found in new_run(root).store.current().artifacts if found.name not in timed}


def test_the_results_are_those_of_a_local_run_even_if_a_worker_is_killed_midway(dask, built, tmp_path):
    address, client, workers = dask
    there, grid = tmp_path / "there", {"grid": {"dim": [4, 6]}}

    class Saboteur(Recorder):
        busy = False

        def progress(self, task, done):
            # Each worker has a task now, and that of the first is still importing torch or training.
            if not self.busy and all(client.processing().values()):
                self.busy = True
                workers[0].kill()

    build_all(there, saboteur := Saboteur(), **QUICK, scheduler=address)
    assert saboteur.busy
    assert digests(there) == digests(built)

    try_grid(new_run(there, **QUICK, **grid, scheduler=address), ["hole"])
    try_grid(new_run(built, **QUICK, **grid), ["hole"])
    trials = "SELECT recipe, mrr FROM trials ORDER BY recipe"
    assert query(there, trials) == query(built, trials) != []


def test_a_workers_error_reaches_the_user_and_ends_the_other_tasks(dask, built, monkeypatch):
    address, client, _ = dask
    endless = {"epochs": 10**7, "hole": {"learning_rate": 1e30}, "workers": 6}
    with pytest.raises(UserError, match="hole diverged"):
        run_steps(built, "model", models=["hole", "complex"], **QUICK | endless, scheduler=address)
    for _ in range(600):
        if not (busy := any(client.run(lambda dask_worker: dask_worker.state.executing_count).values())):
            break
        time.sleep(0.1)
    assert not busy

    monkeypatch.setattr(cluster, "package_version", lambda: "another")
    with pytest.raises(UserError, match="another version"):
        run_steps(built, "model", models=["hole"], **QUICK, scheduler=address)


def test_a_worker_with_one_card_runs_one_task_for_it_at_a_time(built, monkeypatch):
    """The worker is in this process, so that it can be given a card."""
    lock, crowded = threading.Lock(), []

    def run_task(function, device, progress):
        crowded.append(not lock.acquire(blocking=False))
        time.sleep(0.2)
        lock.release()
        return device, 0

    monkeypatch.setattr(Hardware, "here", lambda: Hardware(4, False, cards=1))
    monkeypatch.setattr(cluster, "run_task", run_task)
    options = {"processes": False, "host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=4, **options) as local:
        run = new_run(built, scheduler=local.scheduler_address)
        assert run.device == "cuda"
        local.scale(0)
        local.sync(local._correct_state)
        local.scale(1)  # a new worker, which the scheduler does not know to have a card
        with run.workers.pool(3) as pool:
            running = [pool.submit(print, run.device, print) for _ in range(3)]
            while not all(task.done() for task in running):
                pool.finished([task for task in running if not task.done()])
    assert [task.result()[0] for task in running] == ["cuda"] * 3
    assert crowded == [False] * 3


def test_a_card_that_its_worker_does_not_offer_is_not_waited_for(built, monkeypatch):
    monkeypatch.setattr(Hardware, "here", lambda: Hardware(4, False, cards=1))
    options = {"processes": False, "host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=1, resources={"GPU": 0}, **options) as local:
        run = new_run(built, scheduler=local.scheduler_address)
        assert run.device == "cpu"
        assert "--resources GPU=0" in run.reporter.warnings[0]
        with pytest.raises(UserError, match="--resources GPU=0"):
            run_steps(built, "model", models=["hole"], scheduler=local.scheduler_address, device="cuda")


def test_a_run_whose_workers_have_all_died_stops(dask, built, monkeypatch):
    address, _, workers = dask

    class Saboteur(Recorder):
        def progress(self, task, done):
            for worker in workers:
                worker.kill()

    monkeypatch.setattr(cluster, "PATIENCE", 2)
    with pytest.raises(UserError, match="no workers"):
        run_steps(built, "model", models=["hole"], reporter=Saboteur(), **QUICK | {"epochs": 10**7}, scheduler=address)


def test_an_absent_scheduler_is_named(built, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(UserError, match="Can't reach a Dask scheduler"):
            run_steps(built, "model", models=["hole"], scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")

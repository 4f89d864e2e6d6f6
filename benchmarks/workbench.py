"""Time the workbench's start, and verdicts from many reviewers at once. It works on a copy of the warehouse."""

import argparse
import random
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from benchmarks.pipeline import show, unreviewed_copy

VERDICTS = 50  # by each reviewer, at each pace
WORDS = {"name": "words"}


def call(client: httpx.Client, name: str, reviewer: int, **body: object) -> Any:
    headers = {"X-Reviewer": f"reviewer {reviewer}"}
    return client.post(f"/api/{name}", json={"choice": WORDS, **body}, headers=headers).raise_for_status().json()


def review(client: httpx.Client, thinking: float, reviewer: int) -> list[float]:
    """The seconds from each verdict to its next item."""
    draw, taken, item = random.Random(reviewer), [], call(client, "next", reviewer)["item"]
    for _ in range(VERDICTS):
        time.sleep(draw.uniform(0, 2 * thinking))
        cells, start = item["cells"] | {"verdict": draw.choice(["accept", "reject"])}, time.perf_counter()
        item = call(client, "judge", reviewer, cells=cells)["item"]
        taken.append(time.perf_counter() - start)
    return taken


def measure(warehouse: Path, reviewers: int) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "bengali_kg", "review", "serve", f"--port={port}", f"--warehouse={warehouse}"]
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client:
        start, server = time.perf_counter(), subprocess.Popen(command, stdout=subprocess.PIPE)
        try:
            assert server.stdout
            server.stdout.readline()  # its address
            call(client, "next", 0)
            show("start, to the first proposal", time.perf_counter() - start)
            print(f"Milliseconds from a verdict to the next item, with {reviewers} reviewers: median, 95%, most")
            for pace, thinking in {"each answering twice a second": 0.5, "with no pause at all": 0}.items():
                with ThreadPoolExecutor(reviewers) as team:
                    taken = list(team.map(partial(review, client, thinking), range(reviewers)))
                print(f"  {pace:30}", *(f"{1000 * figure:8.1f}" for figure in np.percentile(taken, [50, 95, 100])))
        finally:
            server.kill()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse", type=Path)
    parser.add_argument("--reviewers", type=int, default=20)
    arguments = parser.parse_args()
    with unreviewed_copy(arguments.warehouse) as copy:
        measure(copy, arguments.reviewers)

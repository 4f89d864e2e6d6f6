"""Serving the workbench until it is stopped."""

import os
import socket
import sys
import threading
from contextlib import suppress

import uvicorn

from bengali_kg.base.errors import UserError
from bengali_kg.pipeline.spreading import spread_verdicts
from bengali_kg.review.recording import Review
from bengali_kg.warehouse.api import Warehouse
from bengali_kg.workbench.app import workbench
from bengali_kg.workbench.desk import Desk

QUIET = 60  # seconds without a verdict, after which warehouse.duckdb, the report and Dagster are told of the new ones


def serve(warehouse: Warehouse, host: str, port: int, for_a_team: bool, verdicts_needed: int, reviewer: str) -> None:
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        cause = error.strerror if isinstance(error, socket.gaierror) else os.strerror(error.errno or 0)
        raise UserError(f"Can't serve on {host}, port {port}: {cause}. Choose another --port or --host.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer would wait 40 ms between its parts
    desk, stopped = Desk(warehouse, verdicts_needed), threading.Event()
    spreading = threading.Thread(target=_spread_when_quiet, args=(desk, stopped))
    spreading.start()
    if for_a_team:
        print(
            f"Serving the team on port {port}. `bengali-kg review invite NAME` gives each reviewer a link.", flush=True
        )
    else:
        print(f"The workbench is at http://{host}:{port}/. Stop it with Ctrl-C.", flush=True)
    try:
        config = uvicorn.Config(workbench(desk, for_a_team, reviewer), log_level="warning", ws="none", lifespan="off")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    finally:
        stopped.set()
        spreading.join()


def _spread_when_quiet(desk: Desk, stopped: threading.Event) -> None:
    told = seen = 0
    while True:
        is_last = stopped.wait(QUIET)
        is_quiet, seen = desk.changes == seen, desk.changes
        if seen != told and (is_quiet or is_last):
            told = seen
            with suppress(UserError, OSError):  # the verdicts are safe, and any later command catches up
                spread_verdicts(Review(desk.warehouse.store()), "Verdicts from the workbench.", _warn)
        if is_last:
            return


def _warn(warning: str) -> None:
    print(warning, file=sys.stderr)

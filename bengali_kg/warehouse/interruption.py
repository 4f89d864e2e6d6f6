"""Queries that one Ctrl-C ends. DuckDB looks for the signal itself, but misses it while another thread has the work."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait

import duckdb

POLL = 0.05  # seconds
PATIENCE = 20  # polls that a query gets to tidy up


def interruptible[Result](connection: duckdb.DuckDBPyConnection, work: Callable[[], Result]) -> Result:
    """Do `work` on `connection` in another thread, so that this one has only to listen."""
    future: Future[Result] = Future()

    def settle() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    try:
        threading.Thread(target=settle, daemon=True).start()
        while not wait([future], POLL).done:
            pass
    except KeyboardInterrupt:
        for _ in range(PATIENCE):  # more than once, as a statement that has yet to start would miss it
            connection.interrupt()
            if wait([future], POLL).done:
                break
        raise
    return future.result()

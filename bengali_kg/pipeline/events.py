"""Dagster's SQLite event log, in the same files, but with connections that last."""

from contextlib import AbstractContextManager
from typing import Any, Self

import dagster as dg
from dagster._core.storage.event_log import SqliteEventLogStorage
from sqlalchemy import Connection, Engine, create_engine

INDEX = "index"  # the database that all runs share. Each has one of its own too
PATIENCE = 30  # seconds, for another process that is writing


class PooledEventLog(SqliteEventLogStorage):
    """Dagster's own connects anew for each event, which is nearly half of a run that has nothing else to do."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._engines: dict[str, Engine] = {}
        super().__init__(*arguments, **options)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    def run_connection(self, run_id: str | None = None) -> AbstractContextManager[Connection]:
        assert run_id is not None  # it is empty for an event outside any run
        if run_id not in self._engines:
            with super().run_connection(run_id):  # which makes the tables
                address = self.conn_string_for_shard(run_id)
                self._engines[run_id] = create_engine(address, connect_args={"timeout": PATIENCE})
        return self._engines[run_id].begin()

    def index_connection(self) -> AbstractContextManager[Connection]:
        return self.run_connection(INDEX)

    def store_event(self, event: dg.EventLogEntry) -> None:
        super().store_event(event)
        if event.dagster_event_type == dg.DagsterEventType.STEP_START:  # the UI follows a run by watching its file
            with self.run_connection(event.run_id) as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")

    def delete_events(self, run_id: str) -> None:
        """Its file is closed too, so that it can be removed."""
        super().delete_events(run_id)
        self._engines.pop(run_id).dispose()

    def dispose(self) -> None:
        while self._engines:
            self._engines.popitem()[1].dispose()
        super().dispose()

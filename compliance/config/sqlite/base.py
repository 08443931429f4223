"""Django's SQLite backend, with the pool that a server needs and that Django has only for PostgreSQL.

Each request has a thread of its own, and a new connection must read the schema and prepare every statement again.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from queue import Empty, Full, LifoQueue
from sqlite3 import Connection, Cursor
from typing import Any, ClassVar
from weakref import WeakSet

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.sqlite3 import base

MOST_IDLE = 6
MAPPED_BYTES = 1 << 30  # a mapping is slow to fill, so it pays only in a connection that lasts


class DatabaseWrapper(base.DatabaseWrapper):
    idle: ClassVar[LifoQueue[Connection] | None] = None

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self.cursors: WeakSet[Cursor] = WeakSet()
        if not self.idle:
            return super().get_new_connection(conn_params)
        with suppress(Empty):
            return self.idle.get_nowait()
        connection = super().get_new_connection(conn_params)
        connection.execute(f"PRAGMA mmap_size={MAPPED_BYTES}")
        return connection

    def create_cursor(self, name: str | None = None) -> Any:
        self.cursors.add(cursor := super().create_cursor(name))
        return cursor

    def is_usable(self) -> bool:
        """Django's own says yes after any error, such as a full disk, and then forgets the error."""
        return not self.errors_occurred

    def _close(self) -> None:
        if self.idle and not (self.errors_occurred or self.connection.in_transaction):
            for cursor in self.cursors:
                cursor.close()  # one that was left half read would show the next request the past
            with suppress(Full):
                return self.idle.put_nowait(self.connection)
        return super()._close()  # type: ignore[misc, no-any-return]


@contextmanager
def pooled() -> Iterator[None]:
    """For a process whose threads come and go. One connection stays open, so that SQLite's lock never lapses.

    If one thread closes the process's last connection as another opens the next, the lock can be lost. A command run
    meanwhile then deletes the write-ahead log, and every later query fails with "disk I/O error".
    """
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as kept:
        if isinstance(kept, DatabaseWrapper):
            kept.introspection.table_names()  # the first read takes the lock
            DatabaseWrapper.idle = LifoQueue(MOST_IDLE)
        try:
            yield
        finally:
            DatabaseWrapper.idle = None

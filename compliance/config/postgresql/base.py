"""Django's PostgreSQL backend, with a pool that gets over a restart of the database at once.

The pool's own health check pauses after each dead connection, twice as long each time, so that with a dozen of them
a request times out although the database is back.
"""

from typing import Any

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        if pool := self.pool:
            try:
                pool.check_connection(connection)
            except psycopg.OperationalError:
                pool.putconn(connection)
                pool.drain()
                return super().get_new_connection(conn_params)
        return connection

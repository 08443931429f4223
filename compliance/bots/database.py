"""The way from an agent's event loop to the ORM."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.db import connection

P = ParamSpec("P")
R = TypeVar("R")


async def in_database(function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
    """Runs on the job's own thread.

    A pooled connection goes back before the model is called again, as more jobs wait than there are connections.
    SQLite's is kept, as each new one would read the schema again.
    """

    def call() -> R:
        try:
            return function(*args, **kwargs)
        finally:
            if getattr(connection, "pool", None):
                connection.close_if_unusable_or_obsolete()

    return await sync_to_async(call)()

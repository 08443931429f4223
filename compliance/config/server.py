"""The two kinds of process: a server and a Celery worker. When there is no Redis, the server is the worker too."""

import asyncio
import gc
import logging
import os
import signal
import socket
import threading
from collections.abc import Callable
from typing import Any, NoReturn

import uvicorn
from django.conf import settings
from django.db import connection
from django.urls import reverse

from compliance.config.long_jobs import run_apart
from compliance.config.sqlite.base import pooled
from compliance.dispatch import jobs, push
from compliance.dispatch.broker import app
from compliance.tasks import worker

logger = logging.getLogger(__name__)

GRACE_SECONDS = 5


class Server(uvicorn.Server):
    def __init__(self) -> None:
        super().__init__(
            uvicorn.Config(
                "compliance.config.asgi:application",
                lifespan="off",
                log_config=None,
                server_header=False,
                ws_max_size=16 * 1024,
                timeout_graceful_shutdown=GRACE_SECONDS,
            )
        )
        self.worker: threading.Thread | None = None
        self.marked = _last_marked()
        self.failed = False

    async def on_tick(self, counter: int) -> bool:
        if self.worker and not self.worker.is_alive():
            logger.critical("The worker has stopped, so the server stops too.")
            self.failed = self.should_exit = True
        if (marked := _last_marked()) != self.marked:
            self.marked = marked
            push.everything_changed()
        return await super().on_tick(counter)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        push.send_from(asyncio.get_running_loop())
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        worker.stopping.set()
        await super().shutdown(sockets)


@pooled()
def serve(listener: socket.socket) -> NoReturn:
    """Runs until SIGINT or SIGTERM, and then ends the process."""
    server = Server()
    if not settings.REDIS_URL:
        jobs.revoke_all()
        worker.runners = dict.fromkeys((jobs.Lane.LARGE, jobs.Lane.LOOK_BACK), run_apart)
        server.worker = _start_worker()
    connection.close()
    # uvicorn raises the signal again once it has stopped, which would end the process before the worker has.
    _on_stop_signal(server.handle_exit)
    reverse("queue")  # loads every view, so that the first page is quick and no collection need look at them again
    gc.freeze()
    server.run([listener])
    _end(failed=server.failed)


@pooled()
def work() -> NoReturn:
    """Runs until SIGINT or SIGTERM, and then ends the process. Celery's own command would wait for a hung model."""
    _on_stop_signal(lambda *_: worker.stopping.set())
    connection.close()
    thread = _start_worker()
    while thread.is_alive() and not worker.stopping.is_set():
        thread.join(0.1)
    _end(failed=not thread.is_alive())


def _on_stop_signal(handler: Callable[..., Any]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)


def _end(*, failed: bool) -> NoReturn:
    worker.stop(GRACE_SECONDS)
    push.flush()
    logging.shutdown()
    os._exit(int(failed))  # a thread that still waits for a model is not waited for


def _start_worker() -> threading.Thread:
    controller = app.WorkController(without_mingle=True, without_gossip=True, without_heartbeat=True)
    thread = threading.Thread(target=controller.start, name="worker", daemon=True)
    thread.start()
    worker.start_sweeping()
    return thread


def _last_marked() -> int:
    marker = push.change_marker()
    return marker.stat().st_mtime_ns if marker.exists() else 0

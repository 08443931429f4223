"""The one-process server: uvicorn and, when there is no Redis, a real Celery worker in a thread."""

import asyncio
import logging
import os
import signal
import socket
import threading
from typing import Any

import uvicorn
from django.conf import settings
from django.db import connection

from compliance import jobs, push
from compliance.config.celery import app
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
        self.rung = _last_rung()
        self.failed = False

    async def on_tick(self, counter: int) -> bool:
        if self.worker and not self.worker.is_alive():
            logger.critical("The worker has stopped, so the server stops too.")
            self.failed = self.should_exit = True
        if (rung := _last_rung()) != self.rung:
            self.rung = rung
            push.everything_changed()
        return await super().on_tick(counter)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        push.send_from(asyncio.get_running_loop())
        await super().startup(sockets)


def serve(listener: socket.socket) -> None:
    """Runs until SIGINT or SIGTERM, and then ends the process."""
    server = Server()
    if not settings.REDIS_URL:
        jobs.revoke_all()
        server.worker = _start_worker()
    connection.close()
    # uvicorn raises the signal again once it has stopped, which would end the process before the worker has.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _ignore)
    server.run([listener])
    worker.stop(GRACE_SECONDS)
    logging.shutdown()
    os._exit(int(server.failed))  # a job still waiting for a model is not waited for: it resumes at the next start


def _start_worker() -> threading.Thread:
    controller = app.WorkController(without_mingle=True, without_gossip=True, without_heartbeat=True)
    thread = threading.Thread(target=controller.start, name="worker", daemon=True)
    thread.start()
    worker.start_sweeping()
    return thread


def _last_rung() -> int:
    bell = push.doorbell()
    return bell.stat().st_mtime_ns if bell.exists() else 0


def _ignore(*_: Any) -> None:
    pass

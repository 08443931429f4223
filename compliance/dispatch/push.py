"""Hints to browsers. A hint names what changed and a page fetches it again, so losing one loses no data.

Topics: "queue", "proposals", "sanctions", "bank", "look-back", "batches", "batch-ID", "payment-ID",
"payments" (too many to name), "conversations", "conversation-ID", "transcript-ID" (any conversation of that batch),
"questions-ID" (a question of that batch may have grown) and "*".
"""

import asyncio
import atexit
import json
import logging
import threading
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import IO, Any

from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction

from compliance.models.companies import current_id

logger = logging.getLogger(__name__)

EVERYONE = "everyone"
ALL_COMPANIES = "all"  # told only that they may have missed something
PAUSE = 0.05  # between sends; whatever happens meanwhile goes out as one message
RETRY = 3  # seconds after a send has failed


def group_of(name: str) -> str:
    """Each company has its own groups, so that a socket hears nothing of another's, whatever id it asks for."""
    return f"company-{current_id()}.{name}"


def changed(*topics: str) -> None:
    transaction.on_commit(partial(_outbox.put, group_of(EVERYONE), topics))


def everything_changed() -> None:
    _outbox.put(ALL_COMPANIES, ["*"])


def mark() -> str:
    """Changes with every hint, so a page that has this one has missed none. Empty where other processes send them."""
    return "" if settings.REDIS_URL else _outbox.mark


def stream(conversation_id: int, speaker: str, text: str) -> None:
    """Show those who watch a conversation all that a speaker has said so far in an unfinished message."""
    topic = f"conversation-{conversation_id}"
    _outbox.put(group_of(topic), message={"type": "stream", "topic": topic, "speaker": speaker, "text": text})


def recheck_user(user_id: int) -> None:
    """Make a person's sockets check that they are still signed in."""
    transaction.on_commit(partial(_outbox.put, f"user-{user_id}", message={"type": "recheck"}))


def send_from(loop: asyncio.AbstractEventLoop) -> None:
    """The in-memory layer is not thread-safe, so sends must run on the loop that holds the sockets."""
    if not settings.REDIS_URL:
        _outbox.loop = loop
        loop.call_soon_threadsafe(_outbox._start)  # for whatever an earlier loop left


def relay_to(pipe: IO[str]) -> None:
    """For a process that the server started: its hints go through the server."""
    _outbox.relay = pipe


def relay_from(pipe: IO[bytes]) -> None:
    for line in pipe:
        _outbox.put(*json.loads(line))


def flush() -> None:
    """For a process that is about to end: let its last hints reach the other processes' sockets."""
    if settings.REDIS_URL and _outbox.loop:
        asyncio.run_coroutine_threadsafe(_outbox.finish(), _outbox.loop).result()


def change_marker() -> Path:
    """With no Redis a command cannot reach the server's sockets. It touches this file, which the server watches."""
    return Path(settings.HOME, "changed")


class Outbox:
    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self.relay: IO[str] | None = None
        self.lock = threading.Lock()
        self.topics: dict[str, set[str]] = {}
        self.latest: dict[str, dict[str, Any]] = {}
        self.sending: asyncio.Task[None] | None = None
        self.mark = token_hex(8)

    def put(self, group: str, topics: Iterable[str] = (), message: dict[str, Any] | None = None) -> None:
        with self.lock:
            self.mark = token_hex(8)
            if self.relay:
                print(json.dumps([group, list(topics), message]), file=self.relay, flush=True)
                return
            if self.loop is None and settings.REDIS_URL:
                self.loop = self._own_loop()
            if self.loop is None or self.loop.is_closed():
                change_marker().touch()
                return
            is_first = not (self.topics or self.latest)  # any others go out with it
            if message:
                self.latest[group] = message
            else:
                self.topics.setdefault(group, set()).update(topics)
            if is_first:
                self.loop.call_soon_threadsafe(self._start)

    def _own_loop(self) -> asyncio.AbstractEventLoop:
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, name="push", daemon=True).start()
        atexit.register(flush)
        return loop

    def _start(self) -> None:
        if self.sending is None or self.sending.done():
            self.sending = asyncio.create_task(self._send())

    async def finish(self) -> None:
        if self.sending:
            await asyncio.wait([self.sending], timeout=2)

    def _take(self) -> dict[str, dict[str, Any]]:
        with self.lock:
            messages, self.latest = self.latest, {}
            hints, self.topics = self.topics, {}
        messages |= {group: {"type": "changed", "topics": sorted(topics)} for group, topics in hints.items()}
        return messages

    async def _send(self) -> None:
        while messages := self._take():
            try:
                for group, message in messages.items():
                    await get_channel_layer().group_send(group, message)
            except Exception as error:
                logger.warning("Browsers could not be told of a change: %s", error)
                # Twice, as servers may not be listening again by the time that Redis takes the first.
                asyncio.get_running_loop().call_later(2 * RETRY, everything_changed)
                await asyncio.sleep(RETRY)
                everything_changed()
            await asyncio.sleep(PAUSE)


_outbox = Outbox()

"""One socket for each tab. It carries hints, streamed text and who has a payment open, and changes nothing."""

import asyncio
import time
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from channels.auth import AuthMiddlewareStack, get_user
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.conf import settings
from django.http import QueryDict
from django.http.request import split_domain_port, validate_host
from django.urls import path
from pydantic import BaseModel, Field, ValidationError
from pydantic_core import to_json

from compliance.actions.permissions import May, allows
from compliance.dispatch import push
from compliance.models import User
from compliance.models.companies import company_of, within
from compliance.web.access import lacks_totp

SIGNED_OUT = 4401
# A hint can arrive between a socket's closing, at either end, and the word of it. The server then raises one of these.
CLOSED = (OSError, RuntimeError)
GONE_AFTER_SECONDS = 150  # a hidden tab's timers can run as seldom as once a minute


class Watching(BaseModel):
    """What a page shows. It says so when that changes, and every twenty seconds to show that it is alive."""

    payment: int | None = Field(default=None, gt=0, lt=2**63)
    conversations: list[int] = Field(default=[], max_length=30)


def may_watch(user: User) -> bool:
    return allows(user, May.READ) and not lacks_totp(user)


class Live(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        self.joined: set[str] = set()
        self.payment: int | None = None
        self.others: dict[str, tuple[str, float]] = {}
        self.user = self.scope["user"]
        if not (self.from_our_pages() and await self.signed_in()):
            await self.close()
            return
        push.send_from(asyncio.get_running_loop())
        await self.join(Watching())
        await self.accept()
        since = QueryDict(self.scope["query_string"]).get("since")
        if since and since != push.mark():  # its page has missed something, or may have
            await self.changed({"type": "changed", "topics": ["*"]})

    async def disconnect(self, code: int) -> None:
        await self.announce(here=False)
        for group in self.joined:
            await self.channel_layer.group_discard(group, self.channel_name)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            watching = Watching.model_validate_json(text_data or "")
        except ValidationError:
            await self.close(1008)
            return
        arriving = watching.payment != self.payment
        if arriving:
            await self.announce(here=False)
            self.payment, self.others = watching.payment, {}
        else:
            await self.recheck({})
        await self.join(watching)
        await self.announce(here=True, arriving=arriving)
        await self.show_viewers()

    async def send(self, *args: Any, **kwargs: Any) -> None:
        with suppress(*CLOSED):
            await super().send(*args, **kwargs)

    async def close(self, *args: Any, **kwargs: Any) -> None:
        with suppress(*CLOSED):
            await super().close(*args, **kwargs)

    async def changed(self, hint: dict[str, Any]) -> None:
        await self.send(to_json(hint).decode())

    async def stream(self, text: dict[str, Any]) -> None:
        await self.send(to_json(text).decode())

    async def recheck(self, _: dict[str, Any]) -> None:
        if not await self.signed_in():
            await self.close(SIGNED_OUT)

    async def viewer(self, other: dict[str, Any]) -> None:
        if other["payment"] != self.payment or other["user"] == self.user.pk:
            return
        self.others[other["channel"]] = (other["name"], time.monotonic() + GONE_AFTER_SECONDS if other["here"] else 0)
        if other["arriving"]:
            await self.announce(here=True, to=other["channel"])
        await self.show_viewers()

    def from_our_pages(self) -> bool:
        """Channels' own validator accepts any port of an allowed host, and so any other program on 127.0.0.1."""
        headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        origin, host = headers.get("origin", ""), headers.get("host", "")
        is_ours = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        return origin == settings.SITE_URL or (is_ours and urlsplit(origin).netloc == host)

    async def signed_in(self) -> bool:
        stored = self.scope["session"]
        user = await get_user({"session": type(stored._wrapped)(stored.session_key)})  # read afresh, not from cache
        return bool(user.is_authenticated and await database_sync_to_async(may_watch)(user))

    async def join(self, watching: Watching) -> None:
        wanted = {
            push.ALL_COMPANIES,
            push.group_of(push.EVERYONE),
            f"user-{self.user.pk}",
            *(push.group_of(f"conversation-{pk % 2**63}") for pk in watching.conversations),
        }
        if watching.payment:
            wanted.add(push.group_of(f"viewers-{watching.payment}"))
        for group in self.joined - wanted:
            await self.channel_layer.group_discard(group, self.channel_name)
        for group in wanted:  # again each time, as membership expires
            await self.channel_layer.group_add(group, self.channel_name)
        self.joined = wanted

    async def announce(self, *, here: bool, arriving: bool = False, to: str = "") -> None:
        if not self.payment:
            return
        me = {"channel": self.channel_name, "user": self.user.pk, "name": self.user.name}
        message = {"type": "viewer", "payment": self.payment, "here": here, "arriving": arriving, **me}
        if to:
            await self.channel_layer.send(to, message)
        else:
            await self.channel_layer.group_send(push.group_of(f"viewers-{self.payment}"), message)

    async def show_viewers(self) -> None:
        self.others = {channel: seen for channel, seen in self.others.items() if seen[1] > time.monotonic()}
        names = sorted({name for name, _ in self.others.values()})
        await self.send(to_json({"type": "viewers", "payment": self.payment, "names": names}).decode())


routes = [path("live/", Live.as_asgi(), name="live")]
_signed_in = AuthMiddlewareStack(URLRouter(routes))


async def sockets(scope: dict[str, Any], receive: Any, send: Any) -> None:
    company, rest = company_of(scope["path"])
    with within(company):
        await _signed_in(scope | {"path": rest}, receive, send)

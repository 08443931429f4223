"""Django spools a request's whole body to disk before anything looks at it, so its size is bounded out here."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string

from compliance.intake import MAX_BYTES

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

FORM_BYTES = 1024 * 1024  # room for the fields that come with a file


class BodyLimit:
    def __init__(self, application: Callable[..., Awaitable[None]]) -> None:
        self.application = application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        has_file = headers.get(b"content-type", b"").lower().startswith(b"multipart/form-data")
        room = MAX_BYTES + FORM_BYTES if has_file else settings.DATA_UPLOAD_MAX_MEMORY_SIZE

        async def counted() -> Message:
            """For a body that does not state its length. Django drops a request whose client seems to have left."""
            nonlocal room
            message = await receive()
            room -= len(message.get("body", b""))
            if room >= 0:
                return message
            await _refuse(scope["path"], send)
            return {"type": "http.disconnect"}

        if int(headers.get(b"content-length", 0)) > room:
            await _refuse(scope["path"], send)
        else:
            await self.application(scope, counted, send)


async def _refuse(path: str, send: Send) -> None:
    """The connection stays open, and the server throws the rest away, so that a browser gets to read the answer."""
    detail = (
        f"A file may have up to {MAX_BYTES >> 20} MB, and any other request "
        f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20} MB. Send the payments in files below that size."
    )
    if path.startswith("/api/"):
        kind, body = b"application/json", json.dumps({"code": "too_large", "detail": detail}).encode()
    else:
        kind, body = b"text/html; charset=utf-8", render_to_string("413.html", {"detail": detail}).encode()
    headers = [(b"content-type", kind), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": body})

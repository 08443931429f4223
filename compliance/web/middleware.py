from collections.abc import Callable
from functools import cache
from urllib.parse import unquote
from zoneinfo import available_timezones

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

Respond = Callable[[HttpRequest], HttpResponse]

_zones = cache(available_timezones)


class ViewerTimeZone:
    """The browser names its zone in a cookie."""

    def __init__(self, respond: Respond) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        zone = unquote(request.COOKIES.get("zone", ""))
        with timezone.override(zone if zone in _zones() else None):
            return self.respond(request)


class RefuseNul:
    """No keyboard types it and PostgreSQL cannot hold it, so it is turned away before any query."""

    def __init__(self, respond: Respond) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if any("\0" in text for fields in (request.GET, request.POST) for _, texts in fields.lists() for text in texts):
            raise BadRequest("Text cannot hold a NUL character.")
        return self.respond(request)

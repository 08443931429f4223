"""A session ends when its person has been away for a while, and in any case some hours after they signed in.

Both limits are kept as the session's own expiry, so pages and sockets need no check of their own.
"""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.exceptions import SessionInterrupted
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils import timezone

from compliance.actions.permissions import May
from compliance.web.access import Request, needs

BEGAN = "began"
NOTED_EVERY = timedelta(seconds=20)  # so that opening a page is not a write each time


class TimeOut(SessionMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        session = request.session
        has_news = session.modified
        if SESSION_KEY in session and (BEGAN not in session or _shows_presence(request)):
            _extend(session)
        try:
            return super().process_response(request, response)
        except SessionInterrupted:
            if has_news:
                raise
            return response  # as on a full disk. What was asked for is done, and the next request can extend it.


@needs(May.READ)
def present(request: Request) -> HttpResponse:
    """A page asks for this when someone types, clicks or scrolls in it."""
    return HttpResponse(status=204)


def _shows_presence(request: HttpRequest) -> bool:
    """A live page fetches its parts, and their pictures, with nobody there."""
    return "HX-Request" not in request.headers and request.headers.get("Sec-Fetch-Dest") != "image"


def _extend(session: SessionBase) -> None:
    now = timezone.now()
    began = datetime.fromisoformat(session.setdefault(BEGAN, now.isoformat()))
    end = min(now + settings.SESSION_IDLE, began + settings.SESSION_LONGEST)
    # Signing in sets an expiry that each write would move on, so a session that has changed gets a fixed one.
    if session.modified or abs(end - session.get_expiry_date()) > NOTED_EVERY:
        session.set_expiry(end)


urlpatterns = [path("account/present/", present, name="present")]

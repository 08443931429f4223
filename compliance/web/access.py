"""Every view says what it needs. Actions check again, so this is about what people can see."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from compliance.actions.audit import Refused
from compliance.actions.permissions import May, require
from compliance.dispatch import push
from compliance.intake import Unreadable
from compliance.models import User
from compliance.web.replies import refuse

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """As a guarded view receives it."""

    user: User
    htmx: HtmxDetails
    mark: str  # of the hints, from before the view read anything


def needs(what: May, *methods: str) -> Callable[[View], View]:
    """Guard a view, which answers GET unless other methods are named. A refusal is shown where the person is."""

    def guard(view: View) -> View:
        @never_cache
        @require_http_methods(list(methods or ["GET"]))
        @wraps(view)
        def guarded(request: Request, **arguments: Any) -> HttpResponseBase:
            request.mark = push.mark()
            if detour := _detour(request):
                return HttpResponseClientRedirect(detour["Location"]) if request.htmx else detour
            require(request.user, what)
            try:
                return view(request, **arguments)
            except (Refused, Unreadable) as refusal:
                return refuse(request, str(refusal))

        return guarded

    return guard


def lacks_totp(user: User) -> bool:
    return bool(user.membership and user.membership.company.requires_totp) and not is_mfa_enabled(user)


def _detour(request: Request) -> HttpResponse | None:
    if not request.user.is_authenticated:
        return redirect_to_login(_page_of(request))
    if not request.user.role and request.path_info == "/" and request.user.companies:
        return redirect(request.user.companies[0])
    if lacks_totp(request.user):
        messages.info(request, "Your administrator requires a second factor. Set one up to go on.")
        return redirect("mfa_activate_totp")
    return None


def _page_of(request: Request) -> str:
    """Where the person is, which for a part of a page is the whole page."""
    return urlsplit(request.htmx.current_url or request.get_full_path())._replace(scheme="", netloc="").geturl()

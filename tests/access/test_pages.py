import re

import pytest
from django.test import Client
from django.urls import get_resolver, reverse

from compliance.actions import releases
from compliance.web import sockets
from tests import office
from tests.access import page_rules as rules

ABSENT = 999_999


def routes(patterns):
    """All but the API's, which test_api_routes.py walks."""
    for pattern in patterns:
        if not hasattr(pattern, "url_patterns"):
            yield pattern
        elif str(pattern.pattern) != "api/":
            yield from routes(pattern.url_patterns)


def test_every_route_and_socket_has_a_stated_rule():
    assert {route.name for route in routes(get_resolver().url_patterns)} == rules.GET.keys() | rules.POST.keys()
    assert {route.name for route in sockets.routes} == rules.SOCKETS.keys()


@pytest.mark.parametrize("role", sorted(rules.ANYONE, key=str))
def test_each_role_reaches_exactly_what_its_rule_says(role, admin, signed_in):
    batch = office.screened(office.ROUTINE, office.LARGE)
    made = releases.release(batch, by=None)
    client = signed_in(office.person("Walker", role)) if role else Client()
    real = {"payment": batch.payments.first().pk, "transcript": batch.conversations.first().pk}
    real |= {"release_file": made.pk, "void_list": made.pk}

    def is_let_in(method, route):
        # A POST names nothing that exists, so that only the view's own guard can answer 403.
        pk = real.get(route.name, batch.pk) if method == "get" else ABSENT
        values = {"pk": pk, "number": pk, "format": "csv", "step": "limit", "secret": "unknown"}
        response = getattr(client, method)(
            reverse(route.name, kwargs={name: values[name] for name in route.pattern.converters})
        )
        turned_away = response.status_code in (401, 403) or "/sign-in/?next=" in response.get("Location", "")
        return not turned_away and response.status_code != 405

    for method, stated in (("get", rules.GET), ("post", rules.POST)):
        walked = [route for route in routes(get_resolver().url_patterns) if route.name in stated]
        reached = {route.name for route in walked if is_let_in(method, route)}
        assert reached == {name for name, who in stated.items() if role in who}


def test_a_view_answers_no_method_that_has_no_rule(admin, signed_in):
    client = signed_in(admin)
    ours = [route for route in routes(get_resolver().url_patterns) if not re.match("account_|mfa_|join", route.name)]
    for route in ours:
        url = reverse(route.name, kwargs=dict.fromkeys(route.pattern.converters, ABSENT))
        for method, stated in (("get", rules.GET), ("post", rules.POST), ("delete", {})):
            assert route.name in stated or getattr(client, method)(url).status_code == 405, (method, route.name)


def test_pages_allow_no_inline_script_and_are_not_cached(reviewer, signed_in):
    headers = signed_in(reviewer).get(reverse("queue")).headers
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert "no-store" in headers["Cache-Control"]


def test_a_nul_character_is_turned_away(reviewer, signed_in):
    assert signed_in(reviewer).get(reverse("search"), {"q": "a\0b"}).status_code == 400


def test_a_files_name_stays_text_in_a_header(reviewer, signed_in):
    batch = office.screened(office.ROUTINE, name='C:\\runs\\a"; x=é\r\nSet-Cookie: y.csv')
    disposition = signed_in(reviewer).get(reverse("original", args=[batch.pk]))["Content-Disposition"]
    assert disposition == "attachment; filename*=utf-8''a%22%3B%20x%3D%C3%A9Set-Cookie%3A%20y.csv"

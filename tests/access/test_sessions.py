from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from compliance.config.sign_in import duration
from tests.processes import PASSWORD

BY_ITSELF = {"HX-Request": "true", "HX-Current-URL": "http://testserver/queue/?vendor=7"}


@pytest.fixture
def wait(monkeypatch):
    def minutes_pass(minutes):
        later = timezone.now() + timedelta(minutes=minutes)
        monkeypatch.setattr(timezone, "now", lambda: later)

    return minutes_pass


@pytest.fixture
def rita(reviewer):
    client = Client()
    client.post(reverse("account_login"), {"login": reviewer.email, "password": PASSWORD})
    return client


def is_present(client):
    return client.get(reverse("present")).status_code == 204


def test_a_session_lasts_while_someone_is_there_and_ends_an_hour_later(rita, wait):
    for _ in range(2):
        wait(59)
        assert is_present(rita)
    wait(61)
    assert not is_present(rita)


@pytest.mark.parametrize("headers", [BY_ITSELF, {"Sec-Fetch-Dest": "image"}])
def test_what_a_page_fetches_by_itself_does_not_keep_a_session(rita, wait, headers):
    wait(59)
    assert rita.get(reverse("waiting"), headers=headers).status_code == 200
    wait(2)

    answer = rita.get(reverse("waiting"), headers=BY_ITSELF)

    assert answer["HX-Redirect"] == "/sign-in/?next=/queue/%3Fvendor%3D7"


def test_a_page_opens_although_its_visit_cannot_be_noted(rita, wait):
    def full_disk(execute, sql, *rest):
        if sql.startswith("UPDATE"):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    wait(5)
    with connection.execute_wrapper(full_disk):
        assert rita.get(reverse("queue")).status_code == 200


def test_a_visit_that_extends_a_session_writes_it_once(rita, wait):
    wait(5)
    with CaptureQueriesContext(connection) as queries:
        rita.get(reverse("queue"))
    assert sum(query["sql"].startswith("UPDATE") for query in queries) == 1


def test_a_session_ends_twelve_hours_after_the_sign_in_however_busy(rita, wait):
    for _ in range(13):
        wait(55)
        assert is_present(rita)
    wait(6)
    assert not is_present(rita)


def test_a_session_from_before_the_limits_gets_them(reviewer, signed_in, wait):
    client = signed_in(reviewer)
    client.get(reverse("waiting"), headers=BY_ITSELF)
    wait(61)
    assert not is_present(client)


@pytest.mark.parametrize("given", ["0", "-5", "half", "1.5", "999999999999"])
def test_a_limit_that_makes_no_sense_stops_the_start(given, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_IDLE_MINUTES", given)
    with pytest.raises(SystemExit, match="COUNTERSIGN_IDLE_MINUTES must be a whole number"):
        duration("COUNTERSIGN_IDLE_MINUTES", 60, timedelta(minutes=1))

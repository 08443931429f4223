"""Everything is tried by the administrator of one company, on another company that has some of everything."""

import inspect
import io
import re
import zipfile
from contextlib import suppress

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.apps import apps
from django.core import mail
from django.urls import get_resolver, reverse

from compliance import models
from compliance.actions import alerts, look_back, people, releases, sanctions
from compliance.bots import tools
from compliance.dispatch import push
from compliance.models import Role
from compliance.models.companies import FIRST, SHARED, NoCompany, Owned, prefix_of, within
from tests import office
from tests.access import api_rules, company_rules, page_rules
from tests.access.test_pages import routes
from tests.api.caller import ROOT, Caller
from tests.bank import teller
from tests.processes import ROOT as SOURCE

SECRET = re.compile(rb"(?i)zebra|7,?391\.17|739117")
OWNED = [model for model in apps.get_app_config("compliance").get_models() if issubclass(model, Owned)]


def furnish(word, amount):
    """With one of each thing that an address can name. Gives the administrator."""
    admin, _ = office.person(word, Role.ADMINISTRATOR), office.person(f"{word}2", Role.REVIEWER)
    models.Webhook.objects.create(url=f"https://{word}.example/hook", secret="whsec_YWJj", topics=["batch.released"])
    sanctions.load_list(f"name\n{word} Smuggling".encode(), f"{word}.csv", by=None, dated=teller.day())
    rows = [f"{word} Paper,{word}-1,{amount},2025-03-03,{word} reams", f"{word} Steel,{word}-2,18200,2025-03-03,{word}"]
    twice = (f"{word} Paper,{word}-0,{amount},2024-03-{day},{word} reams" for day in (10, 17))
    office.imported(*twice, name=f"{word}-past.csv")
    look_back.start(by=admin)
    batch = office.screened(*rows, name=f"{word}.csv", by=admin)
    releases.release(batch, by=None)
    office.dropped(office.invoice_for(f"{word} Glass,{word}-3,{amount},2025-03-03,{word} panes"))
    teller.books(teller.debit(f"{word} Advisory", f"{word}-4", 4400))
    models.SetAsideRule.objects.create(name=word, words=word, most=1, currency="EUR")
    people.invite(f"{word}3@example.com", Role.REVIEWER, by=admin)  # it waits for a second person
    people.invite(f"{word}4@example.com", Role.AUDITOR, by=admin)
    alerts.tell([admin.pk], word, "")
    Caller(admin)
    return admin


class Scene:
    def __init__(self, theirs, ours):
        self.theirs, self.ours = theirs, ours
        with within(theirs):
            self.insider = furnish("Zebra", "7391.17")
            named = {*company_rules.PAGES.values(), *company_rules.API.values()} - {None, models.User}
            self.ids = {model: model.objects.order_by("pk").last().pk for model in named}
            self.ids[models.Payment] = models.Payment.objects.waiting().get().pk
            self.ids[models.User] = models.User.objects.get(name="Zebra2").pk
        with within(ours):
            self.outsider = furnish("Okapi", "120.45")

    def stored(self):
        with within(self.theirs):
            everyone = list(models.User.objects.here().values("email", "password", "is_active"))
            return [everyone, *(list(model.objects.order_by("pk").values()) for model in OWNED)]

    def path(self, route, company):
        values = {"pk": self.ids.get(company_rules.PAGES.get(route.name)), "number": 1, "format": "csv"}
        values |= {"step": "limit", "secret": "unknown"}
        with within(company):
            return reverse(route.name, kwargs={name: values[name] for name in route.pattern.converters})

    def asked(self):
        """Fields that name the other company's things, under every name that a form or a filter has for one."""
        payment, ids = self.ids[models.Payment], self.ids
        named = {
            "payment": payment,
            "batch": ids[models.Batch],
            "file": ids[models.InvoiceFile],
            "seen": f"{payment}:1",
        }
        named |= dict.fromkeys(["first", "last"], teller.day())
        named |= dict.fromkeys(["person", "people", "to", "actor"], ids[models.User])
        return named | {
            "replaces": named["batch"],
            "ticked": ids[models.BankException],
            "note": "Yes",
            "role": "auditor",
            "mark": "claimed",
        }


@pytest.fixture
def scene(transactional_db, settings, monkeypatch):
    settings.EMAIL_HOST = "127.0.0.1"
    monkeypatch.setattr("compliance.tasks.deliver.run", lambda lease: None)
    return Scene(theirs=FIRST, ours=office.company("Second"))


def company_pages():
    pages = [route for route in routes(get_resolver().url_patterns) if route.name in page_rules.GET]
    guarded = [route for route in pages if page_rules.GET[route.name] and None not in page_rules.GET[route.name]]
    return [route for route in guarded if not re.match("account_|mfa_", route.name)]


def text_of(response):
    content = b"".join(response) if response.streaming else response.content
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_every_table_route_and_look_across_has_a_stated_rule():
    tables = {model.__name__ for model in apps.get_app_config("compliance").get_models()}
    assert tables == {*SHARED, *(model.__name__ for model in OWNED)}
    assert {route.name for route in routes(get_resolver().url_patterns) if route.pattern.converters} == {
        *company_rules.PAGES
    }
    assert set(re.findall(r"{int:(\w+)}", " ".join(api_rules.OPERATIONS))) == company_rules.API.keys()
    source = SOURCE / "compliance"
    files = (path for path in source.rglob("*.py") if path.parent.name != "migrations")
    looking = [path for path in files if re.search(r"\.everywhere\b|cursor\(\)|\breturning\(", path.read_text())]
    assert {path.relative_to(source).as_posix() for path in looking} == company_rules.ACROSS.keys()


def test_no_page_export_or_call_shows_or_changes_anything_of_another_company(scene, signed_in):
    before, asked = scene.stored(), scene.asked()
    insider, outsider = signed_in(scene.insider), signed_in(scene.outsider)
    seen_inside = set()
    for route in company_pages():
        theirs, own = scene.path(route, scene.theirs), scene.path(route, scene.ours)
        if SECRET.search(text_of(inside := insider.get(theirs, asked if route.name == "audit_workbook" else {}))):
            seen_inside.add(route.name)
        assert outsider.get(theirs).status_code == (302 if route.name == "overview" else 403), route.name
        if company_rules.PAGES.get(route.name):
            assert (inside.status_code < 400, outsider.get(own).status_code) == (True, 404), route.name
        else:
            assert not SECRET.search(text_of(outsider.get(own)) + text_of(outsider.get(own, asked))), route.name
    for words in ("reams", "paper", "18200", f"PMT-{asked['payment']}"):
        assert not SECRET.search(outsider.get(f"{prefix_of(scene.ours)}search/", {"q": words}).content), words
    assert seen_inside >= {"queue", "vendors", "audit", "audit_workbook", "evidence", "bank", "people", "release_file"}
    assert seen_inside >= {"look_back", "look_back_file"}
    before = scene.stored()  # looking at a page can dismiss an alert

    for route in routes(get_resolver().url_patterns):
        if route.name in page_rules.POST:
            assert outsider.post(scene.path(route, scene.theirs), asked).status_code == 403, route.name
            answer = outsider.post(scene.path(route, scene.ours), asked, headers={"HX-Request": "true"})
            assert not SECRET.search(text_of(answer)), route.name

    with within(scene.ours):
        caller = Caller(scene.outsider).client
    for operation in api_rules.OPERATIONS:
        method, path = operation.replace("int:", "").split()
        named = path.format(**{name: scene.ids[model] for name, model in company_rules.API.items()})
        body = {"version": 1, "note": "Yes", "payments": [{"id": asked["payment"], "version": 1}]}
        for prefix in (prefix_of(scene.theirs), prefix_of(scene.ours)):
            send = caller.get if method == "GET" else lambda url: caller.post(url, body, "application/json")  # noqa: B023
            answer = send(f"{prefix.rstrip('/')}{ROOT}{named}")
            assert not SECRET.search(text_of(answer)), operation
            assert answer.status_code == (404 if named != path else 200) or method == "POST", operation
    assert scene.stored() == before


def test_someone_with_a_role_in_both_sees_each_company_only_at_its_own_address(scene, signed_in):
    with within(scene.theirs):
        both = office.person("Bo", Role.ADMINISTRATOR)
        alerts.tell([both.pk], "Zebra", "")
    with within(scene.ours):
        alerts.tell([office.given(Role.ADMINISTRATOR, both).pk], "Okapi", "")
    client = signed_in(both)
    assert SECRET.search(client.get(f"{prefix_of(scene.theirs)}alerts/").content)

    for route in company_pages():
        page = client.get(scene.path(route, scene.ours))
        assert page.status_code == 404 or not company_rules.PAGES.get(route.name), route.name
        offers_their_colleagues = route.name == "people"
        assert offers_their_colleagues or not SECRET.search(text_of(page)), route.name


def test_no_tool_or_email_tells_of_another_company(scene):
    arguments = {"payment": f"PMT-{scene.ids[models.Payment]}", "vendor": "Zebra Paper", "name": "Zebra Smuggling"}
    arguments |= {"invoice": "Zebra-1", "code": "payments"}
    unused = {"latest", "amount", "currency", "status", "only_this_batch"}

    def told(company):
        batch = models.Batch.everywhere.filter(company=company, kind="run").get()
        every = [tool.function for tool in tools.lookups(batch, with_invoices=True)]
        for function in [*every, tools.BatchTools(batch).batch_report, tools.calculate]:
            wanted = {name: arguments[name] for name in inspect.signature(function).parameters.keys() - unused}
            call = async_to_sync(function) if inspect.iscoroutinefunction(function) else function
            with suppress(LookupError):
                yield function.__name__, bool(SECRET.search(repr(call(**wanted)).encode()))

    with within(scene.theirs):
        inside = dict(told(scene.theirs))
    with within(scene.ours):
        outside = dict(told(scene.ours))
    assert (sum(inside.values()), sum(outside.values())) == (6, 0)
    assert inside.keys() - outside.keys() >= {"check_duplicate_payment", "get_payment", "read_invoice"}
    addressed = {email.to[0]: email.subject + email.body for email in mail.outbox}
    assert addressed.keys() == {"zebra2@example.com", "okapi2@example.com"}
    assert f"{prefix_of(scene.ours)}batches/" in addressed["okapi2@example.com"]
    assert not SECRET.search(addressed["okapi2@example.com"].encode())


async def test_a_socket_hears_nothing_of_another_company(connect, admin, reviewer):
    outsider = await sync_to_async(office.person)("Olga", Role.AUDITOR)
    await models.Membership.objects.filter(user=outsider).adelete()
    second = await sync_to_async(office.company)("Second", auditor=outsider)
    assert not (await connect(outsider)).accepted
    inside, colleague = await connect(admin), await connect(reviewer)
    outside = await connect(outsider, path=f"{prefix_of(second)}live/")
    for socket in (outside, inside, colleague):
        await socket.send_json_to({"payment": 1, "conversations": [1]})
        assert await socket.receive_json_from(30) == {"type": "viewers", "payment": 1, "names": []}

    with within(FIRST):
        await sync_to_async(push.changed)("queue", "batch-1")
        push.stream(1, "finance_bot", "Zebra")
    heard = set()
    while heard < {"viewers", "changed", "stream"}:
        heard.add((await inside.receive_json_from(30))["type"])
    with within(second):
        await sync_to_async(push.changed)("bank")
    assert await outside.receive_json_from(30) == {"type": "changed", "topics": ["bank"]}
    for socket in (outside, inside, colleague):
        await socket.disconnect()


def test_code_that_names_no_company_gets_no_rows(transactional_db):
    office.company("Second")
    with pytest.raises(NoCompany):
        models.Payment.objects.count()

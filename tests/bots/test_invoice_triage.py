import json
from datetime import date

import pytest

from compliance.actions import backings, decisions, releases
from compliance.actions.audit import Refused
from compliance.actions.triage import continue_with_rules_only
from compliance.checks import Policy
from compliance.models import Event, PolicyVersion
from tests.bots.scenes import retry_now, schema_of, usual_reply
from tests.model_server import Reply
from tests.office import checks_of, dropped, imported, invoice_for, released, screened, seen, statuses, table, work

PAID = "Linden Freight,88001,90.00,2025-01-06,Pallet delivery"
ROW = "Linden Freight,88123,95.00,2025-03-03,Pallet delivery"
NOTE = "Deliver to Mrs Hale at home, account 12345678."
DAY = date(2024, 1, 1)
INVOICE = invoice_for(ROW, note=NOTE)


def reading(model, answer):
    model.otherwise = lambda body: answer if schema_of(body) == "InvoiceOpinion" else usual_reply(body)


def read_by(model):
    return [
        json.loads(each["messages"][1]["content"]) for each in model.requests if schema_of(each) == "InvoiceOpinion"
    ]


@pytest.fixture(autouse=True)
def _history(transactional_db):
    imported(PAID)


def test_a_doubt_sends_a_routine_payment_to_a_person_once_even_if_the_run_is_corrected(model, reviewer):
    reading(model, {"quotation": "to Mrs Hale at home", "concern": "private"})
    dropped(INVOICE)
    batch = screened(ROW)
    payment = batch.payments.waiting().get()
    assert payment.findings.get().reason.endswith(
        "88123.pdf looks to be for a private person or address: “to Mrs Hale at home”"
    )
    [shown] = read_by(model)
    assert shown["paid_before_for"] == ["Pallet delivery"] and "12345678" not in json.dumps(model.requests)
    assert shown["sentences_on_it"].startswith("Deliver to Mrs Hale at home") and payment.conversation.advice

    decisions.approve(seen(payment), by=reviewer)
    corrected = screened(ROW, "Alder Print,7,10.00,2025-03-03,Leaflets", replaces=batch)
    assert statuses(corrected) == ["approved", "approved"] and len(read_by(model)) == 1


@pytest.mark.parametrize(
    ("answer", "ending"),
    [
        ({"quotation": "Approved by the board", "concern": "other"}, "is worth a look."),
        ({"billed_for": "Pallet delivery", "quotation": "at home", "concern": "not_its_trade"}, "“Pallet delivery”"),
        ("Fine.", "form asked for."),
    ],
)
def test_an_invoice_that_comes_late_is_read_and_only_its_own_words_are_quoted(model, answer, ending):
    batch = screened(ROW)
    reading(model, answer)
    dropped(INVOICE)
    assert batch.payments.waiting().get().findings.get().reason.endswith(ending)


@pytest.mark.parametrize("recovers", [True, False])
def test_a_run_is_not_released_while_an_invoice_waits_for_the_model(model, reviewer, manage, recovers):
    batch, [file] = screened(ROW), dropped(invoice_for(ROW, seller="Other", number="Z-1", amount="95.00", date=DAY))
    reading(model, Reply(status=401))
    backings.link(batch.payments.get(), file, by=reviewer)
    decisions.approve(seen(batch.payments.get()), by=reviewer)
    work()
    with pytest.raises(Refused, match="still being checked"):
        releases.release(batch, by=reviewer)

    if recovers:
        model.otherwise = usual_reply
        retry_now()
    else:
        continue_with_rules_only(batch, by=reviewer)
        assert Event.objects.get(kind="rules_only").facts["unread_invoices"] == 1
    batch.refresh_from_db()
    assert (batch.state, batch.hold, released(batch, reviewer)) == ("complete", "", ["88123"])
    assert "intact" in manage("verify_audit")


@pytest.mark.parametrize("why", ["a policy from before the check", "shadow"])
def test_no_invoice_is_sent_under(model, settings, why):
    if why == "shadow":
        settings.MODEL_SHADOW = True
    else:
        rules = Policy().model_dump(mode="json")
        del rules["modes"]["agent_invoice"]
        PolicyVersion.objects.create(number=9, rules=rules)
    dropped(INVOICE)
    batch = screened(ROW)
    assert (batch.state, checks_of(batch.payments.get()), read_by(model)) == ("complete", [], [])


def test_a_dry_run_has_the_same_doubt(model, manage, tmp_path):
    reading(model, {"quotation": "", "concern": "private"})
    (tmp_path / "run.csv").write_bytes(table(ROW))
    (tmp_path / INVOICE.name).write_bytes(INVOICE.data)
    report = manage("screen", tmp_path / "run.csv", "--dry-run", "--documents", tmp_path, "--format", "json")
    assert [finding["check"] for finding in json.loads(report)["payments"][0]["findings"]] == ["agent_invoice"]


def test_an_invoice_that_came_while_its_payment_stood_rejected_is_read_when_that_is_reopened(model, reviewer):
    reading(model, {"quotation": "to Mrs Hale at home", "concern": "private"})
    payment = screened(ROW).payments.get()
    decisions.reopen(seen(payment), by=reviewer)
    decisions.reject(seen(payment), by=reviewer, note="No invoice")
    dropped(INVOICE, payment=payment)

    decisions.reopen(seen(payment), by=reviewer)
    work()

    assert checks_of(payment) == ["agent_invoice"]

"""One question for each vendor and reason."""

from django.urls import reverse

from compliance.actions import decisions, findings
from compliance.actions.audit import action
from compliance.checks import Finding
from compliance.models import Payment
from compliance.web.desk import queue
from tests.api.caller import Caller
from tests.office import LARGE, PAID, ROUTINE, checks_of, imported, on_screen, screened, seen, set_policy, statuses

LONG_AGO = "Linden Freight,17,80,2024-03-03,Pallets"
SHELL = [f"Vantage Partners,{1001 + n},{1900 + n * 3}.20,2025-03-03,Advice" for n in range(25)]


def listed(client, **query):
    page = client.get(reverse("queue"), query).context
    return [(each.first.vendor, each.count) for each in page["questions"]]


def test_a_vendors_payments_are_one_row_ranked_by_their_sum_and_one_decision(reviewer, signed_in):
    imported(LONG_AGO)
    batch, client = screened(LARGE, *SHELL), signed_in(reviewer)
    page = client.get(reverse("queue"))
    assert listed(client) == [("Vantage Partners", 25), ("Ashby Steel", 1)]
    assert "26 waiting in 2 questions" in page.text

    client.post(
        reverse("reject"), {"seen": on_screen(*page.context["together"].payments), "note": "Nobody ordered this"}
    )

    assert statuses(batch) == ["needs_review"] + ["rejected"] * 25


def test_a_long_question_lists_its_largest_and_any_with_another_finding_and_counts_the_rest(reviewer, signed_in):
    imported(LONG_AGO)
    batch, client = screened(*SHELL), signed_in(reviewer)
    first, small = batch.payments.get(row=2), batch.payments.get(row=3)
    action(findings.store)({small.pk: [Finding("vague_memo", "The memo says little.")]})

    short, whole = (client.get(first.get_absolute_url(), query) for query in ({}, {"together": "all"}))

    assert [each.payment.row for each in short.context["together"].listed] == [3, *range(17, 27)]
    assert all(words in short.text for words in ("The memo says little.", "And 13 more", "$25,014.60"))
    assert (len(whole.context["together"].listed), "And 13 more" in whole.text) == (24, False)
    for page in (short, whole):
        assert all(f'value="{each}"' in page.text for each in on_screen(*batch.payments.all()))


def test_a_long_question_lists_every_account_that_it_would_accept(reviewer, signed_in):
    towns, trades = ("Bath", "Derby", "Hull", "Leeds", "York"), ("Steel", "Glass", "Timber", "Hire", "Design")
    names = [f"{town} {trade}" for town in towns for trade in trades]
    imported(*(f"{name},1{n},6000,2025-01-03,Goods" for n, name in enumerate(names)))
    rows = (f"{name},9{n}731,{6100 + n},2025-03-03,Goods,{50_017_701 + n * 911}" for n, name in enumerate(names))
    screened(*rows, header="vendor,invoice,amount,date,memo,account")

    page = signed_in(reviewer).get(reverse("queue"), {"check": "baseline"})

    assert len(page.context["together"].listed) == 24


def test_a_tick_in_the_queue_stands_for_the_whole_question(reviewer, signed_in):
    imported(LONG_AGO)
    first = screened(*SHELL, LARGE).payments.get(row=2)
    assert len(signed_in(reviewer).post(reverse("confirm"), {"seen": on_screen(first)}).context["payments"]) == 25


def test_a_payment_with_a_stronger_finding_is_a_question_of_its_own_even_if_that_came_later(reviewer, signed_in):
    imported(LONG_AGO)
    last = screened(*SHELL).payments.get(row=26)
    action(findings.store)({last.pk: [Finding("duplicate", "It was paid meanwhile.")]})

    assert listed(signed_in(reviewer)) == [("Vantage Partners", 24), ("Vantage Partners", 1)]
    assert last not in signed_in(reviewer).get(reverse("queue")).context["together"].payments


def test_no_question_is_on_two_pages(reviewer, signed_in, monkeypatch):
    monkeypatch.setattr(queue, "QUESTIONS", 1)
    imported(LONG_AGO)
    steel = screened(LARGE, *SHELL).payments.get(row=2)
    client = signed_in(reviewer)
    assert listed(client, page=2) == listed(client, **{"from": steel.pk}) == [("Ashby Steel", 1)]


def test_what_passed_on_an_approved_run_up_comes_back_when_that_is_undone(reviewer):
    imported(*(f"Harbor Paper,{month}07,{900 + month}.10,2024-{month:02}-03,Paper" for month in range(6, 13)))
    run_up = list(
        screened(*(f"Harbor Paper,5{n}19,{2600 + n * 9}.30,2025-03-03,Paper" for n in range(4))).payments.all()
    )
    decisions.approve(seen(*run_up), by=reviewer)
    later = screened(*(f"Harbor Paper,8{n}44,{2400 + n * 9}.70,2025-04-14,Paper" for n in range(4)))
    assert set(statuses(later)) == {"approved"}

    decisions.reopen(seen(*run_up), by=reviewer)

    assert [checks_of(payment) for payment in later.payments.all()] == [["unusual_spending"]] * 4


def test_a_payment_that_passes_says_what_was_checked_and_what_could_not_be(reviewer, signed_in):
    imported(PAID)
    payment = screened(ROUTINE).payments.get()

    checked = Caller(reviewer).get(f"/payments/{payment.pk}").json()["checked"]

    assert {"duplicate", "unusual_spending", "vague_memo"} <= set(checked)
    assert {"sanctions", "bank_change"}.isdisjoint(checked)
    assert "The file has no bank accounts. Not checked: " in signed_in(reviewer).get(payment.get_absolute_url()).text


def test_a_random_sample_of_what_passes_goes_to_review_and_the_overview_counts_what_it_finds(reviewer, signed_in):
    set_policy(sample_percent=100)
    imported(PAID)
    batch = screened(ROUTINE, "Ivy Cleaning,5,40,2025-03-03,Windows", "Ivy Cleaning,6,-5,2025-03-03,Refund", PAID)
    assert statuses(batch) == ["needs_review", "needs_review", "approved", "rejected"]

    decisions.reject(seen(Payment.objects.get(invoice="5")), by=reviewer, note="Never came")
    decisions.approve(seen(Payment.objects.get(invoice="88123")), by=reviewer)

    sample, duplicate = signed_in(reviewer).get(reverse("overview")).context["checks"]
    assert (sample.label, sample.reviewed, sample.upheld, sample.stopped) == ("Random sample", 2, 1, {"USD": 4000})
    assert (duplicate.reviewed, duplicate.rules["same_number"].stopped) == (0, {"USD": 131240})

"""An account that nobody has confirmed: the baseline, and call-backs after it."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from compliance.actions import decisions, releases
from compliance.actions.audit import Refused
from compliance.history import accounts
from compliance.models import Vendor
from tests.office import PHONE, call, checks_of, imported, screened, seen, statuses

HEADER = "vendor,invoice,amount,date,account"
BY_CHEQUE = [
    f"{name},7{n}1,7{n}00.10,2025-01-0{n}," for n in (1, 2) for name in ("Ashby Steel", "Brook Glass", "Ivy Cleaning")
]
FIRST_RUN = ["Ashby Steel,9001,7000,2025-03-03,50017701", "Brook Glass,8117,6100,2025-03-03,50024402"]
SMALL, SIZEABLE = "Ivy Cleaning,3020,80,2025-03-03,50039903", "Ivy Cleaning,3977,6400,2025-04-07,50039903"


def run(*rows, **options):
    return screened(*rows, header=HEADER, **options)


@pytest.fixture
def confirmed_accounts(transactional_db):
    imported(*BY_CHEQUE, "Linden Freight,1,95,2025-01-06,50011100", header=HEADER)
    Vendor.objects.update(phone=PHONE)


def test_the_first_run_with_accounts_is_one_question_that_accepts_them_all(reviewer, signed_in):
    imported(*BY_CHEQUE, header=HEADER)
    batch = run(*FIRST_RUN, SMALL)
    [question] = signed_in(reviewer).get(reverse("queue")).context["questions"]
    assert (question.count, question.vendors, checks_of(question.first)) == (2, 2, ["baseline"])

    decisions.approve(seen(*batch.payments.waiting()), by=reviewer)
    releases.release(batch, by=reviewer)

    later = run(SIZEABLE, "Oak Advisory,5,5200,2025-04-07,50048804")
    assert [checks_of(payment) for payment in later.payments.order_by("row")] == [[], ["first_account", "new_vendor"]]


def test_a_row_added_after_the_baseline_was_accepted_is_no_part_of_it(reviewer):
    imported(*BY_CHEQUE, header=HEADER)
    old = run(*FIRST_RUN)
    decisions.approve(seen(*old.payments.all()), by=reviewer)
    releases.release(run(*FIRST_RUN, SMALL, replaces=old), by=reviewer)

    assert checks_of(run(SIZEABLE).payments.get()) == ["first_account"]


def test_a_first_account_needs_a_call_back_and_loses_it_when_that_is_undone(confirmed_accounts, reviewer):
    first = run(FIRST_RUN[0]).payments.get()
    with pytest.raises(Refused, match="Call the vendor"):
        decisions.approve(seen(first), by=reviewer)
    decisions.approve(seen(first), by=reviewer, call_back=call())
    second = run("Ashby Steel,9377,6800,2025-04-07,50017701")
    assert statuses(second) == ["approved"]

    decisions.reopen(seen(first), by=reviewer)

    assert (statuses(second), checks_of(second.payments.get())) == (["needs_review"], ["first_account"])


def test_a_token_payment_confirms_no_account_until_the_vendor_would_have_missed_it(
    confirmed_accounts, reviewer, monkeypatch
):
    releases.release(run(SMALL), by=reviewer)
    assert checks_of(run(SIZEABLE).payments.get()) == ["first_account"]

    later = timezone.now() + accounts.PROVED_BY_TIME + timedelta(1)
    monkeypatch.setattr(timezone, "now", lambda: later)

    assert statuses(run("Ivy Cleaning,4555,6900,2025-06-09,50039903")) == ["approved"]


def test_an_account_in_a_new_country_needs_a_call_back(confirmed_accounts, reviewer):
    abroad = run("Ivy Cleaning,3020,80,2025-03-03,BE68539007547034").payments.get()
    with pytest.raises(Refused, match="Call the vendor"):
        decisions.approve(seen(abroad), by=reviewer)
    decisions.approve(seen(abroad), by=reviewer, call_back=call())

    assert statuses(run("Brook Glass,3020,90,2025-03-03,BE71096123456769")) == ["approved"]


def test_the_baseline_holds_for_the_rest_of_its_run_after_a_partial_release_and_a_correction(reviewer):
    imported(*BY_CHEQUE, header=HEADER)
    old = run(*FIRST_RUN)
    first, second = old.payments.order_by("row")
    decisions.approve(seen(first), by=reviewer)
    releases.release(old, by=reviewer)
    decisions.approve(seen(second), by=reviewer)

    new = run(*FIRST_RUN, SMALL, replaces=old)

    assert releases.release(new, by=reviewer).count == 2


def test_an_account_that_was_approved_in_an_earlier_export_is_the_vendors_known_one(confirmed_accounts, reviewer):
    other_line = "Ivy Cleaning,4105,900,2025-04-07,50039903"
    first = run(SIZEABLE, other_line)
    decisions.approve(seen(*first.payments.all()), by=reviewer, call_back=call())

    corrected = run(SIZEABLE, other_line.replace("50039903", "50077707"), replaces=first)

    assert [checks_of(each) for each in corrected.payments.order_by("row")] == [["first_account"], ["bank_change"]]


def test_what_was_released_to_a_first_account_counts_with_what_a_correction_adds(confirmed_accounts, reviewer):
    halves = ["Ivy Cleaning,3020,4000,2025-03-03,50039903", "Ivy Cleaning,3977,3900,2025-03-03,50039903"]
    releases.release(first := run(halves[0]), by=reviewer)
    assert "first_account" in checks_of(run(*halves, replaces=first).payments.get(row=3))


def test_a_corrected_row_is_of_the_baseline_still_when_another_has_been_approved(reviewer):
    imported(*BY_CHEQUE, header=HEADER)
    old = run(*FIRST_RUN)
    decisions.approve(seen(old.payments.get(row=2)), by=reviewer)
    assert checks_of(run(FIRST_RUN[0], FIRST_RUN[1].replace("6100", "6150"), replaces=old).payments.get(row=3)) == [
        "baseline"
    ]

"""A limit holds when a run is corrected, or a line is taken out of it."""

from datetime import date

import pytest

from compliance.actions import decisions, releases, screening, uploads
from compliance.actions.audit import Refused
from tests.office import ROUTINE, checks_of, file, imported, screened, seen, set_policy, statuses, work

JUNE = [
    "Ashby Steel,A-977,18641,2025-06-02,Beams",
    "Ashby Steel,A-1204,19777,2025-06-12,Rods",
    "Ashby Steel,A-1590,17321,2025-06-22,Plates",
]


@pytest.fixture
def standing_approval(transactional_db):
    imported(*(f"Ashby Steel,A-{month}31,{18000 + month * 211},2025-0{month}-10,Beams" for month in range(1, 6)))
    terms = {"vendor": "Ashby Steel", "currency": "USD", "expires": date(2099, 1, 1), "monthly": 40000, "each": 25000}
    set_policy(standing_approvals=[terms])


def test_a_correction_is_not_released_before_its_kept_rows_are_checked_again(standing_approval, reviewer, signed_in):
    releases.release(screened(*JUNE[:2]), by=reviewer)
    in_july = screened(JUNE[2].replace("06-22", "07-02"))
    corrected = uploads.submit(file(JUNE[2]), by=None, replaces=in_july)

    assert "still being checked" in signed_in(reviewer).get(f"/batches/{corrected.pk}/release/").text
    with pytest.raises(Refused, match="still being checked"):
        releases.release(corrected, by=reviewer)

    work()
    assert statuses(corrected) == ["needs_review"]


def test_what_a_person_approved_uses_up_no_standing_approval_after_a_correction(standing_approval, reviewer):
    first = screened(*JUNE)
    decisions.approve(seen(first.payments.waiting().get()), by=reviewer)
    assert statuses(screened(*reversed(JUNE), replaces=first)) == ["approved"] * 3


def test_an_invoice_is_over_the_limit_once_its_credit_line_is_rejected(reviewer):
    imported(*(f"Ashby Steel,A-{month}31,{8000 + month * 211},2025-0{month}-10,Beams" for month in range(1, 6)))
    lines = {"Beams": 7100, "Rods": 6200, "Rebate": -4000}
    batch = screened(*(f"Ashby Steel,A-977,{amount},2025-06-10,{memo}" for memo, amount in lines.items()))
    beams, _, credit = batch.payments.order_by("row")
    decisions.reopen(seen(credit), by=reviewer)

    decisions.reject(seen(credit), by=reviewer, note="It was taken last month")

    assert (statuses(batch), checks_of(beams)) == (["needs_review", "needs_review", "rejected"], ["over_limit"])


@pytest.fixture
def usual_paper(transactional_db):
    months = ("2024-06", "2024-08", "2024-10", "2024-12", "2025-01")
    imported(*(f"Harbor Paper,H-{n}37,{5900 + n * 13}.15,{month}-01,Paper" for n, month in enumerate(months, 1)))


def test_run_after_run_does_not_each_get_the_vendors_busiest_month(usual_paper):
    runs = [screened(f"Harbor Paper,N-{n * 137},{3700 + n * 31}.10,2025-03-{n:02},Paper") for n in range(3, 24, 4)]
    assert [statuses(run) for run in runs] == [["approved"]] * 3 + [["needs_review"]] * 3


def test_what_waits_for_a_person_has_not_been_let_through(usual_paper):
    screened(*(f"Harbor Paper,N-{n * 137},{1900 + n * 7}.10,2025-03-10,Paper" for n in range(1, 13)))
    assert statuses(screened("Harbor Paper,Q-77,640.00,2025-03-12,Toner")) == ["approved"]


HALVES = ["Harbor Paper,H-3077,6713.10,2025-03-17,Paper", "Harbor Paper,H-3191,6402.70,2025-03-17,Toner"]


def test_a_split_that_an_approval_excused_is_stopped_when_that_is_undone(usual_paper, reviewer):
    whole = screened("Harbor Paper,H-2001,14212.00,2025-03-03,Paper").payments.get()
    decisions.approve(seen(whole), by=reviewer)
    halves = screened(*HALVES)
    before = statuses(halves)

    decisions.reopen(seen(whole), by=reviewer)

    assert (before, statuses(halves)) == (["approved"] * 2, ["needs_review"] * 2)


@pytest.mark.parametrize("is_released", [False, True])
def test_undoing_another_approval_says_nothing_of_a_split_that_was_asked_about(is_released, usual_paper, reviewer):
    small = screened("Harbor Paper,H-2001,212.00,2025-02-03,Pens").payments.get()
    decisions.reopen(seen(small), by=reviewer)
    decisions.approve(seen(small), by=reviewer)
    first = screened(HALVES[0])
    if is_released:
        releases.release(first, by=reviewer)
    assert "split_payment" in checks_of(screened(HALVES[1]).payments.get())

    decisions.reopen(seen(small), by=reviewer)

    assert "split_payment" not in checks_of(first.payments.get())


def test_a_reopened_payment_is_part_of_a_split_with_one_that_came_meanwhile(usual_paper, reviewer):
    first = screened(HALVES[0]).payments.get()
    decisions.reopen(seen(first), by=reviewer)
    decisions.reject(seen(first), by=reviewer, note="Not yet")
    screened(HALVES[1])

    decisions.reopen(seen(first), by=reviewer)

    assert "split_payment" in checks_of(first)


def test_a_row_that_was_drawn_for_the_sample_is_not_corrected_out_of_it(transactional_db, monkeypatch):
    set_policy(sample_percent=10)
    draws = iter([0, 9999])
    monkeypatch.setattr(screening, "randbelow", lambda _: next(draws))
    assert statuses(screened(f"{ROUTINE}.", replaces=screened(ROUTINE))) == ["needs_review"]

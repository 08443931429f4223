from functools import partial

import pytest
from django.urls import reverse

from compliance.actions import decisions, releases, returns, withdrawal
from tests.api.caller import Caller
from tests.office import (
    LARGE,
    PAID,
    REPEAT,
    ROUTINE,
    download,
    dropped,
    imported,
    invoice_for,
    not_paid,
    rows_of,
    screened,
    seen,
)


def test_a_batch_with_everything_rejected_has_one(reviewer, signed_in, manage, tmp_path):
    imported(PAID)
    batch = screened(REPEAT)

    assert not_paid(batch, reviewer) == [("Harbor Paper", "Void")]
    assert f"/batches/{batch.pk}/not-paid/" in signed_in(reviewer).get(reverse("reconcile", args=[batch.pk])).text
    manage("release", batch.number, "--not-paid", "--to", tmp_path)
    assert Caller(reviewer).get(f"/batches/{batch.pk}/not-paid").content == next(tmp_path.iterdir()).read_bytes()


def test_it_follows_later_decisions_and_returns(reviewer):
    batch = screened(ROUTINE, LARGE)
    releases.release(batch, by=reviewer)
    assert not_paid(batch, reviewer) == [("Ashby Steel", "Not paid yet")]

    decisions.reject(seen(batch.payments.get(row=3)), by=reviewer, note="Never ordered")
    returns.mark_returned(batch.payments.get(row=2), by=reviewer, reason="Account closed")

    assert not_paid(batch, reviewer) == [("Linden Freight", "Void"), ("Ashby Steel", "Void")]


def test_a_row_that_was_left_out_is_listed_once_with_its_vendor(reviewer):
    batch = screened(ROUTINE, "Ivy Cleaning,IC-12,twelve,someday,Windows", leave_out_problems=True)
    made = releases.release(batch, by=reviewer)

    assert not_paid(batch, reviewer) == [("Ivy Cleaning", "Void")]
    assert all(word in rows_of(made.void_list)[0]["Reason"] for word in ("twelve", "someday"))


def test_a_replaced_batch_gives_the_list_of_the_latest_export(reviewer):
    old = screened(ROUTINE, LARGE)
    releases.release(old, by=reviewer)

    screened(ROUTINE, "Brook Glass,7990,25000,2025-03-03,Windows", replaces=old)

    assert not_paid(old, reviewer) == [("Brook Glass", "Not paid yet")]


def test_a_withdrawn_batch_lists_all_that_was_not_released(reviewer):
    batch = screened(ROUTINE, LARGE)
    releases.release(batch, by=reviewer)
    withdrawal.withdraw(batch, by=reviewer)
    assert not_paid(batch, reviewer) == [("Ashby Steel", "Void")]


def test_a_paid_row_that_a_later_export_drops_is_listed_to_be_booked(reviewer):
    old = screened(ROUTINE, PAID)
    releases.release(old, by=reviewer)

    assert not_paid(screened(PAID, replaces=old), reviewer) == [("Linden Freight", "Book it")]


def test_one_that_comes_back_after_it_was_to_be_booked_is_listed_again(reviewer):
    old = screened(ROUTINE, PAID)
    releases.release(old, by=reviewer)
    new = screened(PAID, "Linden Freight,99417,431.00,2025-03-03,Storage", replaces=old)
    decisions.approve(seen(new.payments.waiting().get()), by=reviewer, note="Another bill")
    releases.release(new, by=reviewer)

    returns.mark_returned(old.payments.get(), by=reviewer, reason="Account closed")

    assert not_paid(new, reviewer) == [("Linden Freight", "Not paid after all")]
    assert ("Linden Freight", "Not paid after all") not in not_paid(screened(PAID, LARGE, replaces=new), reviewer)


@pytest.mark.parametrize("was_listed", [True, False])
def test_one_that_is_paid_after_it_was_listed_to_void_is_listed_again(was_listed, reviewer):
    batch = screened(ROUTINE, LARGE)
    large = batch.payments.get(row=3)
    decisions.reject(seen(large), by=reviewer, note="Never ordered")
    steps = [partial(releases.release, batch, by=reviewer), lambda: decisions.reopen(seen(large), by=reviewer)]
    for step in steps if was_listed else reversed(steps):
        step()
    decisions.approve(seen(large), by=reviewer)

    made = releases.release(batch, by=reviewer)

    assert not_paid(batch, reviewer) == [("Ashby Steel", "Paid after all")] * was_listed
    assert bytes(made.void_list) == download(f"/batches/{batch.pk}/not-paid/", reviewer)


def test_one_that_the_rules_sent_back_has_their_finding_as_its_reason(reviewer):
    batch = screened(ROUTINE)
    dropped(invoice_for(ROUTINE, amount="59.00"))

    assert "USD 59.00" in rows_of(download(f"/batches/{batch.pk}/not-paid/", reviewer))[0]["Reason"]


def test_a_returned_payment_whose_corrected_row_was_paid_leaves_the_books_right(reviewer):
    releases.release(old := screened(ROUTINE), by=reviewer)
    new = screened(f"{ROUTINE} in March", replaces=old)
    returns.mark_returned(old.payments.get(), by=reviewer, reason="Account closed")
    decisions.approve(seen(new.payments.get()), by=reviewer, note="The first came back")

    releases.release(new, by=reviewer)

    assert not_paid(new, reviewer) == []


@pytest.mark.parametrize("amount", ["18200", "18020"])
def test_a_row_that_a_correction_listed_to_void_is_listed_again_once_paid(amount, reviewer):
    old = screened(ROUTINE, LARGE)
    decisions.reject(seen(old.payments.get(row=3)), by=reviewer, note="Never ordered")
    releases.release(old, by=reviewer)
    new = screened(ROUTINE, LARGE.replace("18200", amount), PAID, replaces=old)
    if (large := new.payments.get(row=3)).status != "rejected":
        decisions.reject(seen(large), by=reviewer, note="Still not ordered")
    decisions.reopen(seen(large), by=reviewer)
    decisions.approve(seen(large), by=reviewer, note="It was ordered")

    releases.release(new, by=reviewer)

    assert not_paid(new, reviewer) == [("Ashby Steel", "Paid after all")]

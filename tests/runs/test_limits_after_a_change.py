"""A limit holds when a run is corrected, or a line is taken out of it."""

from datetime import date

import pytest

from compliance.actions import decisions, releases, uploads
from compliance.actions.audit import Refused
from tests.office import checks_of, file, imported, screened, seen, set_policy, statuses, work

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

from compliance.actions import decisions
from tests.office import LARGE, ROUTINE, imported, screened, seen


def reject(payment, by):
    if payment.status == "approved":
        decisions.reopen(seen(payment), by=by)
    decisions.reject(seen(payment), by=by, note="Never ordered")


def stopped(client):
    """In all, and by the limit."""
    shown = client.get("/").context
    return shown["stopped_sums"], next(each.stopped for each in shown["checks"] if each.label == "Over the limit")


def test_a_rejected_credit_takes_nothing_from_the_money_stopped(reviewer, signed_in):
    for payment in screened(LARGE, "Birch Tools,CN-1,-30000.00,2025-03-03,Credit").payments.all():
        reject(payment, reviewer)
    assert stopped(signed_in(reviewer)) == ({"USD": 1820000},) * 2


def test_a_bill_that_is_rejected_again_after_a_correction_is_stopped_once(reviewer, signed_in):
    first = screened(LARGE, ROUTINE)
    reject(first.payments.get(row=2), reviewer)
    reject(screened(f"{LARGE} for March", ROUTINE, replaces=first).payments.get(row=2), reviewer)
    assert stopped(signed_in(reviewer)) == ({"USD": 1820000},) * 2


def test_what_was_paid_despite_its_rejection_was_not_stopped(reviewer, signed_in):
    reject(screened(LARGE).payments.get(), reviewer)
    imported(LARGE)
    assert stopped(signed_in(reviewer)) == ({}, {})


def test_nor_was_a_bill_that_came_again_and_was_approved(reviewer, signed_in):
    reject((first := screened(LARGE)).payments.get(), reviewer)
    decisions.approve(seen(screened(f"{LARGE} for March", replaces=first).payments.get()), by=reviewer, note="Ordered")
    assert stopped(signed_in(reviewer)) == ({}, {})


def test_another_vendors_bill_of_the_same_amount_is_stopped_too(reviewer, signed_in):
    reject((first := screened(LARGE)).payments.get(), reviewer)
    reject(screened("Brook Glass,7990,18200.00,2025-03-03,Windows", replaces=first).payments.get(), reviewer)
    assert stopped(signed_in(reviewer)) == ({"USD": 3640000},) * 2


def test_next_months_rent_is_not_the_rejected_one_again(reviewer, signed_in):
    reject(screened("Marlow Estates,,14000.00,2025-03-03,Rent").payments.get(), reviewer)
    decisions.approve(
        seen(screened("Marlow Estates,,14000.00,2025-04-03,Rent").payments.get()), by=reviewer, note="Due"
    )
    assert stopped(signed_in(reviewer))[0] == {"USD": 1400000}

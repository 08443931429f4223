"""What an invoice shows still holds when its payments are rejected, reopened or corrected."""

from compliance.actions import decisions, invoices, releases
from tests.office import PAID, ROUTINE, checks_of, dropped, invoice_for, screened, seen, statuses


def reject(payment, by):
    decisions.reopen(seen(payment), by=by)
    decisions.reject(seen(payment), by=by, note="Not this one")


def test_a_reopened_payment_is_a_duplicate_if_its_invoice_has_been_paid_in_parts_since(reviewer):
    dropped(invoice_for(PAID))
    reject(whole := screened(PAID).payments.get(), reviewer)
    parts = screened("Harbor Paper,HP-20417,800.00,2025-03-10,A4", "Harbor Paper,HP-20417,512.40,2025-03-10,A3")
    for part in parts.payments.waiting():
        decisions.approve(seen(part), by=reviewer, note="Agreed")
    releases.release(parts, by=reviewer)

    decisions.reopen(seen(whole), by=reviewer)

    assert "duplicate" in checks_of(whole)


def test_the_rest_of_an_invoice_goes_to_a_person_once_its_credit_line_is_rejected(reviewer):
    dropped(invoice_for(PAID, amount="912.40"))
    payment, credit = screened(PAID, PAID.replace("1312.40", "-400.00")).payments.order_by("row")

    reject(credit, reviewer)

    assert (statuses(payment.batch), checks_of(payment)) == (["needs_review", "rejected"], ["invoice_mismatch"])


def test_a_correction_does_not_shed_a_mismatch_with_an_invoice_that_was_added_by_hand(reviewer):
    first = screened(PAID)
    dropped(invoice_for("Oak Advisory,X-9,312.40,2025-03-03,Advice"), by=reviewer, payment=first.payments.get())
    assert checks_of(screened(f"{PAID} A4", replaces=first).payments.get()) == ["invoice_mismatch"]


def test_a_row_that_is_corrected_to_agree_with_such_an_invoice_passes(reviewer):
    first = screened(PAID.replace("1312", "1321"))
    dropped(invoice_for(PAID), by=reviewer, payment=first.payments.get())
    assert statuses(screened(PAID, replaces=first)) == ["approved"]


def test_a_mismatch_is_not_shed_by_setting_its_invoice_aside_while_the_row_is_left_out(submitter):
    [invoice] = dropped(invoice_for(PAID, amount="312.40"), by=submitter)
    without = screened(ROUTINE, replaces=screened(PAID, ROUTINE))
    invoices.set_aside(invoice, by=submitter)

    assert statuses(screened(PAID, ROUTINE, replaces=without)) == ["needs_review", "approved"]

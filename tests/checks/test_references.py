"""Repeats whose invoice number stands somewhere other than in its own field."""

from datetime import timedelta

import pytest

from compliance import history
from compliance.actions.uploads import import_history
from compliance.checks import Policy
from compliance.checks.references import IDENTIFICATION
from compliance.intake.upload import Upload
from compliance.intake.values.references import invoice_in
from compliance.models import Payment
from tests.checks.books import TODAY, due, flags, found, paid
from tests.intake.samples import pain_file


def rule(payment, *past, **more):
    [finding] = found("duplicate", [payment], past, **more)
    return finding and finding.rule


@pytest.mark.parametrize("text", ["Rechnungsnr.88123", "RE-Nr. 88123 vom 3.3.", "Rg 88123", "Factuurnummer: 88123"])
def test_invoice_number_is_found_in_text(text):
    assert invoice_in(text) == "88123"


def test_reference_is_compared_with_an_invoice_number_either_way():
    sent = {"format": "nacha", "extra": {IDENTIFICATION: "7741"}}
    assert rule(due(amount="500", **sent), paid("7741", "500")) == "number_left_out"
    assert rule(due("7741", "500"), paid(amount="500", **sent)) == "number_left_out"
    assert rule(due("7742", "500"), paid(amount="500", **sent)) is None


@pytest.mark.parametrize("format", ["nacha", "pain.001"])
def test_reference_names_one_bill_until_other_payments_have_it(format):
    sent = {"format": format, "extra": {IDENTIFICATION: "7741"}}
    assert rule(due(**sent), paid(**sent)) == "no_numbers"
    assert rule(due(**sent), paid(amount="88.10", day=-50, **sent), paid(**sent)) is None


def test_round_fee_under_what_may_be_the_vendors_number_passes():
    sent = {"format": "nacha", "extra": {IDENTIFICATION: "7741"}, "amount": "500"}
    assert rule(due(**sent), paid(**sent)) is None


def test_paid_transfer_keeps_its_references(db):
    data = pain_file([("Acme", 500)]).replace(b"<Amt>", b"<PmtId><EndToEndId>77-41</EndToEndId></PmtId><Amt>")
    import_history(Upload.read(data, "paid.xml", Policy()), by=None)
    assert [entry.references for entry in history.entries_of(Payment.objects.all())] == [("7741",)]


@pytest.mark.parametrize("both", [{"invoice": "5521; 5590"}, {"memo": "Invoices 5521 and 5590"}])
def test_invoice_paid_alone_and_among_several(both):
    assert rule(due(amount="1040.10", **both), paid("5590", "400")) == "among_several"
    assert rule(due("5590", "400"), paid(amount="1040.10", **both)) == "among_several"
    assert flags("duplicate", [due(amount="1040.10", **both), due("5590", "400")]) == [False, True]
    assert rule(due(amount="1040.10", **both), paid("5590", "400", vendor="Linden Freight")) is None


def test_two_lists_overlap_but_two_memos_only_name_the_customer():
    assert rule(due("5590, 5610", "700"), paid("5521, 5590")) == "among_several"
    assert rule(due(amount="700", memo="Customer 5590 meter 5610"), paid(memo="Customer 5590 meter 5521")) is None


def test_mistyped_year_does_not_hide_a_repeat():
    assert rule(due("20417", day=-3650), paid("20417"), today=TODAY) == "same_number"
    assert rule(due("20417"), paid("20417", day=-3650), today=TODAY + timedelta(1)) is None


@pytest.mark.parametrize("names", [("Norvo", "Norvo Access AB"), ("Norvo Access AB", "Norvo")])
def test_brand_and_full_name_share_only_an_odd_amount(names):
    assert rule(due("448812", vendor=names[0]), paid(day=-2, vendor=names[1])) == "number_left_out"
    assert rule(due("448812", "500", vendor=names[0]), paid("", "500", -2, vendor=names[1])) is None

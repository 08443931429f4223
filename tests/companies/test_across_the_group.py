import pytest

from compliance.actions import decisions, releases, withdrawal
from compliance.actions.audit import Refused
from compliance.models import Payment, Role
from compliance.models.companies import within
from tests import office

INVOICE = "Harbor Paper,HP-20417,1312.40,2025-03-03,Copy paper"
WITH_ACCOUNTS = "vendor,invoice,amount,date,iban"
OLD, NEW = "NL91ABNA0417164300", "NL02ABNA0123456789"


def in_the_group(batch):
    return [
        [check for check in office.checks_of(each) if check.startswith("group_")]
        for each in batch.payments.order_by("row")
    ]


@pytest.mark.parametrize(
    ("theirs", "ours", "is_found"),
    [
        (INVOICE, INVOICE, True),
        (INVOICE, "HARBOR PAPER LTD,hp 20417,1312.40,2025-05-20,Paper", True),
        (INVOICE, "Harbor Paper,HP-20417-A,1312.40,2025-03-10,Paper", True),
        (INVOICE, "Harbor Paper,HP-20417,1574.88,2025-03-10,With VAT", True),
        (INVOICE, "Harbor Paper,,1312.40,2025-03-05,Paper", True),
        ("Harbor Paper,,1312.40,2025-03-05,Paper", INVOICE, True),
        (INVOICE, "Harbor Paper,HP-20418,1312.40,2025-03-03,The same contract", False),
        (INVOICE, "Harbor Paper,HP-20417,402.11,2025-03-03,Our share", False),
        (INVOICE, "Linden Freight,HP-20417,1312.40,2025-03-03,Another vendor", False),
        (INVOICE, "Harbor Paper,,1312.40,2025-04-05,A month later", False),
        ("Quay Estates,,1500.00,2025-03-01,Rent", "Quay Estates,,1500.00,2025-03-01,Rent", False),
        ("Quay Estates,MAR 2025,1501.20,2025-03-01,Rent", "Quay Estates,MAR 2025,1501.20,2025-03-01,Rent", False),
    ],
)
def test_an_invoice_that_a_sister_company_pays_too_goes_to_a_person(theirs, ours, is_found, sister):
    with within(sister):
        office.imported(theirs)
    batch = office.screened(ours)
    assert in_the_group(batch) == [["group_duplicate"] * is_found]
    assert office.statuses(batch) == ["needs_review" if is_found else "approved"]


def test_only_someone_with_a_role_there_sees_the_match(sister, admin, reviewer, signed_in):
    with within(sister):
        office.given(Role.AUDITOR, admin)
        theirs = office.screened(INVOICE, name="theirs.csv", by=office.person("Bea", Role.SUBMITTER)).payments.get()
        address = theirs.get_absolute_url()
    ours = office.screened(INVOICE).payments.get()
    assert ours.findings.get().reason == (
        "Another company of the group has a payment of the same invoice. Ask Bea (bea@example.com)."
    )
    pages = [signed_in(person).get(ours.get_absolute_url()).text for person in (admin, reviewer)]
    assert [(address in page, "Birch GmbH" in page) for page in pages] == [(True, True), (False, False)]


def test_what_a_sister_has_withdrawn_or_rejected_is_no_match(sister, admin):
    with within(sister):
        office.given(Role.ADMINISTRATOR, admin)
        withdrawal.withdraw(office.screened(INVOICE), by=admin, reason="Not ours")
        decisions.reject(office.seen(office.screened(office.LARGE).payments.get()), by=admin, note="Not ours")
    assert in_the_group(office.screened(INVOICE, office.LARGE)) == [[], []]


def test_the_gate_stops_what_a_sister_has_paid_since(sister, admin):
    batch = office.screened(INVOICE, office.ROUTINE)
    with within(sister):
        office.imported(INVOICE)
    with pytest.raises(Refused):
        releases.release(batch, by=admin)
    assert (office.statuses(batch), in_the_group(batch)) == (["needs_review", "approved"], [["group_duplicate"], []])
    decisions.approve(office.seen(batch.payments.get(row=2)), by=admin)
    assert office.released(batch, admin) == ["HP-20417", "88123"]


def test_and_what_a_sister_releases_while_the_file_is_being_written(sister, admin, monkeypatch):
    ours, draft = office.screened(INVOICE), releases._draft
    with within(sister):
        office.given(Role.REVIEWER, admin)
        theirs = office.screened(INVOICE)
        decisions.approve(office.seen(theirs.payments.get()), by=admin)

    def overtaken(*arguments):
        monkeypatch.setattr(releases, "_draft", draft)
        with within(sister):
            releases.release(theirs, by=admin)
        return draft(*arguments)

    monkeypatch.setattr(releases, "_draft", overtaken)
    with pytest.raises(Refused, match="stopped 1 of"):
        releases.release(ours, by=admin)


def test_of_two_companies_that_upload_an_invoice_at_once_one_is_stopped(sister):
    def upload(company):
        with within(company):
            office.screened(INVOICE)

    office.at_once(lambda: upload(1), lambda: upload(sister))
    assert "needs_review" in Payment.everywhere.values_list("status", flat=True)


def test_an_account_that_a_sister_refused_is_asked_about_until_someone_here_approves_it(sister, admin):
    def pay(number, account=NEW):
        return office.screened(f"Harbor Paper,{number},{number % 97}.10,2025-03-03,{account}", header=WITH_ACCOUNTS)

    office.imported(f"Harbor Paper,100,80.00,2025-01-03,{NEW}", header=WITH_ACCOUNTS)
    with within(sister):
        office.given(Role.ADMINISTRATOR, admin)
        office.imported(f"Harbor Paper,7200,80.00,2025-01-03,{OLD}", header=WITH_ACCOUNTS)
        doubted = pay(73190).payments.get()
    assert in_the_group(pay(2222)) == [[]]
    with within(sister):
        decisions.reject(office.seen(doubted), by=admin, note="The vendor knows nothing of it")
    stopped = pay(45871)
    assert in_the_group(stopped) == [["group_account"]]
    decisions.approve(office.seen(stopped.payments.get()), by=admin)
    assert in_the_group(pay(9605)) == [[]]


def test_a_vendor_that_only_a_sister_knows_is_new_here(sister):
    office.imported(office.PAID)
    with within(sister):
        office.imported("Ashby Steel,A-1001,18000.00,2025-01-03,Steel beams")
    assert "new_vendor" in office.checks_of(office.screened(office.LARGE).payments.get())

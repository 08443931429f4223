import pytest
from django.core.exceptions import PermissionDenied

from compliance import history
from compliance.actions import decisions, vendors
from compliance.intake import Unreadable
from compliance.intake.lists.vendor_list import VendorRow, read_vendors
from compliance.models import Event, Vendor
from tests.office import checks_of, imported, screened, seen, statuses

KNOWN, OTHER = "DE89370400440532013000", "GB82WEST12345698765432"
LIST = f"Supplier name,Supplier no,Phone,IBAN\nNord Software GmbH,17,+49 30 5550100,{KNOWN}\n".encode()
HEADER = "vendor,invoice,amount,date,iban"


def test_a_title_is_passed_over_and_our_account_with_the_vendor_is_no_bank_account():
    data = b"Vendor\n\nVendor,Account No,Main Phone\nNord Software,55-1021,555-0100\n"
    assert read_vendors(data, "vendors.csv") == [VendorRow(4, "Nord Software", phone="555-0100")]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"Town,Phone\nLeeds,555-0100\n", "Vendor name"),
        (b"Name,Phone\n", "no vendors"),
        (b"Name,Phone\n,555-0100\n", "row 2"),
        (b"Name,Bank account\nNord Software,1.9143E+18\n", "rounded"),
    ],
)
def test_a_list_that_cannot_be_used_says_why(data, words):
    with pytest.raises(Unreadable, match=words):
        read_vendors(data, "vendors.csv")


def test_listed_vendors_and_accounts_are_known_from_the_first_run(manage, tmp_path):
    (tmp_path / "vendors.csv").write_bytes(LIST)
    assert "Vendors imported: 1." in manage("import_vendors", tmp_path / "vendors.csv")

    batch = screened(
        f"Nord Software,N-1001,7000,2025-03-03,{KNOWN}",
        f"Nord Software,N-2944,12,2025-03-03,{OTHER}",
        "Nord Sofware,31,55,2025-03-03,",
        f"Oak Advisory,77,640,2025-03-03,{KNOWN}",
        header=HEADER,
    )
    found = [checks_of(payment) for payment in batch.payments.order_by("row")]
    assert found == [[], ["bank_change"], ["lookalike_vendor"], ["shared_account"]]


def test_a_second_list_keeps_what_it_leaves_blank_and_records_what_it_replaces(admin):
    vendors.import_vendors(LIST, "vendors.csv", by=admin)
    vendors.import_vendors(f"Name,Phone,IBAN\nNord Software,,{OTHER}\n".encode(), "vendors.csv", by=admin)

    vendor = Vendor.objects.get()
    assert (vendor.phone, vendor.code, vendor.listed_accounts.get().account) == ("+49 30 5550100", "17", OTHER)
    changes = Event.objects.latest("sequence").facts["changes"]
    assert changes == [{"vendor": "Nord Software GmbH", "account": "••••5432", "was": "••••3000"}]


def test_an_unlisted_vendor_is_new_again(admin):
    vendors.import_vendors(LIST, "vendors.csv", by=admin)
    vendors.unlist(Vendor.objects.get(), by=admin)
    assert checks_of(screened("Nord Software,N-1001,7000,2025-03-03,Licence").payments.get()) == ["new_vendor"]


def test_only_an_administrator_imports_vendors(reviewer):
    with pytest.raises(PermissionDenied):
        vendors.import_vendors(LIST, "vendors.csv", by=reviewer)


def test_a_vendors_record_has_the_names_and_accounts_that_were_paid(transactional_db):
    imported(f"NORD SOFTWARE,1,90,2025-01-06,{KNOWN}", f"NORD SOFTWARE,2,91,2025-02-03,{KNOWN}", header=HEADER)
    imported("Nord Software GmbH,3,92,2025-02-04,", header=HEADER)
    screened(f"Nord Software Ltd,4,93,2025-03-03,{OTHER}", header=HEADER)

    record = history.vendor_record(Vendor.objects.get())
    assert record.names == ["NORD SOFTWARE", "Nord Software GmbH"]
    assert [(known.account, known.payments) for known in record.accounts] == [(KNOWN, 2)]


def test_runs_do_not_vouch_for_each_other_once_the_list_has_replaced_their_account(reviewer):
    vendors.import_vendors(LIST, "vendors.csv", by=None)
    small, large = (screened(f"Nord Software,N-{n}7,{n},2025-03-03,{KNOWN}", header=HEADER) for n in (1200, 12500))
    decisions.approve(seen(large.payments.get()), by=reviewer)

    vendors.import_vendors(LIST.replace(KNOWN.encode(), OTHER.encode()), "vendors.csv", by=None)

    assert [(statuses(run), checks_of(run.payments.get())[-1]) for run in (small, large)] == [
        (["needs_review"], "bank_change")
    ] * 2

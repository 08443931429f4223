"""Vendor records: made for every name that is uploaded, and filled in from a vendor list."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from django.db.models import Exists, OuterRef

from compliance.actions import import_news, trust
from compliance.actions.audit import Refused, action, record
from compliance.actions.permissions import May, require
from compliance.actions.proposals import Change, Description, Difference, make_or_propose, signature
from compliance.checks.keys import vendor_key
from compliance.checks.wording import masked
from compliance.history.listings import Accounts, Listing, listings
from compliance.intake.lists.columns import LONGEST_PHONE
from compliance.intake.lists.vendor_list import VendorRow, read_vendors
from compliance.lifecycle.controls import FEWEST_DIGITS, is_phone
from compliance.models import Event, ListedAccount, Payment, Proposal, User, Vendor
from compliance.models.bulk import chunks


@dataclass(frozen=True)
class Imported:
    vendors: int
    phones: int
    accounts: int


def register(names: Mapping[str, str]) -> None:
    """Make sure that each vendor key has a record. Having one does not make a vendor known.

    One that only the sample, or a file that was never taken, has named takes the name that it has now.
    """
    real = Payment.objects.revealed().filter(vendor_key=OuterRef("key"), batch__is_sample=False)
    for keys in chunks(sorted(names)):
        records = Vendor.objects.filter(key__in=keys)
        recorded = dict(records.values_list("key", "name"))
        renamed = [key for key, name in recorded.items() if name != names[key]]
        for key in list(records.filter(~Exists(real), key__in=renamed, listed=False).values_list("key", flat=True)):
            Vendor.objects.filter(key=key).update(name=names[key])
        new = [Vendor.named(key, names[key]) for key in keys if key not in recorded]
        Vendor.objects.bulk_create(new, ignore_conflicts=True)


class VendorList(Change[Imported]):
    kind = "vendor_list"
    name: str

    @cached_property
    def rows(self) -> dict[str, list[VendorRow]]:
        rows = defaultdict(list)
        for row in read_vendors(self.file, self.name):
            rows[vendor_key(row.name)].append(row)
        return dict(rows)

    def prepared(self, by: User | None) -> AbstractContextManager[object]:
        return nullcontext(self.rows)

    def needs_two(self) -> bool:
        return bool(self.describe().differences)

    def describe(self) -> Description:
        return import_news.describe(f"Import the vendor list {self.name}", listings(self.rows), is_list=True)

    def make(self, by: User | None, signer: User | None) -> Imported:
        register({key: each[0].name for key, each in self.rows.items()})
        found = list(listings(self.rows))
        record(
            Event.Kind.VENDORS_IMPORTED,
            by=by,
            file=self.name,
            sha256=sha256(self.file).hexdigest(),
            count=len(found),
            changes=[change for listing in found for change in _replaced(listing)],
            first_accounts=[[e.vendor.name, _masked(e.accounts)] for e in found if e.accounts and not e.known],
            **signature(signer),
        )
        for chunk in chunks(found):
            _store(chunk)
        dropped = [("", key) for e in found if e.accounts for key in e.listed.keys() - e.accounts.keys()]
        if dropped:
            trust.take_back(dropped, "It passed on the strength of the vendor list, which no longer has its account.")
        phones = sum(any(row.phone for row in each) for each in self.rows.values())
        return Imported(len(found), phones, sum(any(row.account for row in each) for each in self.rows.values()))


def import_vendors(data: bytes, file: str, *, by: User | None) -> Imported | Proposal:
    """Makes the vendors and their accounts known. What the file leaves blank stays as it was."""
    require(by, May.ADMINISTER)
    vendor_list = VendorList(file=data, name=file)
    return make_or_propose(vendor_list, by=by)


class NewPhone(Change[Vendor]):
    kind = "phone"
    vendor_id: int
    phone: str

    def describe(self) -> Description:
        vendor = Vendor.objects.get(pk=self.vendor_id)
        if vendor.phone == self.phone:
            raise Refused("That is the number on file already.")
        difference = Difference("Number for call-backs", vendor.phone, self.phone)
        return Description(f"Change the phone number of {vendor}", [difference], import_news.CHECK_THE_SOURCE)

    def make(self, by: User | None, signer: User | None) -> Vendor:
        vendor = Vendor.objects.get(pk=self.vendor_id)
        was = vendor.phone
        vendor.change_phone(self.phone)
        vendor.save(update_fields=Vendor.PHONE_FIELDS)
        facts = {"vendor": vendor.name, "phone": self.phone, "was": was}
        record(Event.Kind.VENDOR_CHANGED, by=by, **facts, **signature(signer))
        return vendor


@action
def set_phone(vendor: Vendor, phone: str, *, by: User | None) -> Vendor | Proposal:
    """Call-backs go to this number, so whoever sets it decides who confirms a new account."""
    require(by, May.ADMINISTER)
    phone = " ".join(phone.split())
    if len(phone) > LONGEST_PHONE:
        raise Refused(f"A phone number has at most {LONGEST_PHONE} characters.")
    if phone and not is_phone(phone):
        raise Refused(f"“{phone}” is not a phone number. Give one with at least {FEWEST_DIGITS} digits.")
    vendor.refresh_from_db()
    if phone == vendor.phone:
        return vendor
    return make_or_propose(NewPhone(vendor_id=vendor.pk, phone=phone), by=by)


class Unlisting(Change[Vendor]):
    """Once a vendor's account is forgotten, another is no longer a change, and needs no call-back."""

    kind = "unlisting"
    vendor_id: int

    def needs_two(self) -> bool:
        return ListedAccount.objects.filter(vendor=self.vendor_id).exists()

    def describe(self) -> Description:
        vendor = Vendor.objects.get(pk=self.vendor_id)
        if not vendor.listed:
            raise Refused(f"{vendor} is not on the vendor list.")
        accounts = "\n".join(vendor.listed_accounts.order_by("pk").values_list("account", flat=True))
        advice = "A payment to another account may then no longer be stopped as a change."
        return Description(f"Take {vendor} off the vendor list", [Difference("Bank account", accounts, "")], advice)

    def make(self, by: User | None, signer: User | None) -> Vendor:
        one = Vendor.objects.filter(pk=self.vendor_id)
        one.update(listed=False)
        one.refresh_known()
        vendor = one.get()
        vendor.listed_accounts.all().delete()
        record(Event.Kind.VENDOR_CHANGED, by=by, vendor=vendor.name, listed=False, **signature(signer))
        why = "It passed on the strength of the vendor list, which no longer has its vendor."
        trust.take_back([(vendor.key, "")], why)
        return vendor


@action
def unlist(vendor: Vendor, *, by: User | None) -> Vendor | Proposal:
    """Undo a vendor list for one vendor. What its payments made known stays known."""
    require(by, May.ADMINISTER)
    vendor.refresh_from_db()
    if not vendor.listed:
        return vendor
    return make_or_propose(Unlisting(vendor_id=vendor.pk), by=by)


def _store(found: list[Listing]) -> None:
    for listing in found:
        vendor, first = listing.vendor, listing.rows[0]
        vendor.name, vendor.code, vendor.listed, vendor.known = first.name, first.code or vendor.code, True, True
        vendor.change_phone(listing.phone)
    vendors, fields = [listing.vendor for listing in found], ["name", "code", "listed", "known", *Vendor.PHONE_FIELDS]
    Vendor.objects.bulk_create(vendors, update_conflicts=True, update_fields=fields, unique_fields=["id"])
    ListedAccount.objects.filter(vendor__in=[listing.vendor for listing in found if listing.accounts]).delete()
    ListedAccount.objects.bulk_create(
        ListedAccount(vendor=listing.vendor, key=key, account=account.number, routing=account.routing)
        for listing in found
        for key, account in listing.accounts.items()
    )


def _replaced(listing: Listing) -> Iterator[dict[str, str]]:
    """For the audit log: a new phone number or account is how a fraud begins."""
    vendor, had = listing.vendor, listing.listed or listing.paid
    if vendor.phone not in ("", listing.phone):
        yield {"vendor": vendor.name, "phone": listing.phone, "was": vendor.phone}
    drops_one = listing.accounts and listing.listed and listing.accounts.keys() != listing.listed.keys()
    if had and (listing.new_accounts or drops_one):
        yield {"vendor": vendor.name, "account": _masked(listing.accounts), "was": _masked(had)}


def _masked(accounts: Accounts) -> str:
    return ", ".join(masked(account.number) for account in accounts.values())

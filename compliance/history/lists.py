"""The lists that administrators load: sanctions, with what reviewers have cleared, and vendors."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import lru_cache

from django.db.models import Exists, OuterRef, Q

from compliance.checks import ListedName, ListedVendor, Watchlist
from compliance.checks.parties import width_if_cut
from compliance.models import (
    Batch,
    Clearance,
    Decision,
    Event,
    ListedAccount,
    Payment,
    SanctionsEntry,
    SanctionsList,
    Status,
    Vendor,
    VendorMatch,
)
from compliance.models.bulk import chunks


def watchlist() -> Watchlist | None:
    editions = tuple(SanctionsList.objects.values_list("pk", "loaded_at"))
    return _watchlist(editions) if editions else None


@lru_cache(maxsize=3)  # each company has its own, and one can take a hundred megabytes
def _watchlist(editions: tuple[tuple[int, datetime], ...]) -> Watchlist:
    entries = SanctionsEntry.objects.filter(source__in=[pk for pk, _ in editions]).order_by("pk")
    fields = ("source__name", "reference", "name", "kind", "weak", "bics")
    return Watchlist(map(ListedName._make, entries.values_list(*fields)))


def clearances() -> frozenset[tuple[str, str]]:
    """Each stands from when its payment is fully approved, until a person undoes that or withdraws its run unpaid.

    A corrected export withdraws the rows that it changes, but says nothing about who their vendors are. Such a row
    cannot be reopened, so a later rejection of any of the vendor's payments stands for that.
    """
    later, kind = Decision.objects.filter(pk__gte=OuterRef("decision")), Decision.Kind
    own = later.filter(payment=OuterRef("decision__payment"))
    rejected = later.filter(kind=kind.REJECTED, payment__vendor_key=OuterRef("vendor_key"))
    is_dropped = Q(decision__payment__status=Status.WITHDRAWN)
    standing = Clearance.objects.filter(
        Exists(own.filter(kind=kind.APPROVED)),
        ~Exists(own.filter(kind__in=(kind.REOPENED, kind.REJECTED, kind.HELD))),
        ~is_dropped | ~Exists(rejected),
    )
    came_back = Q(decision__payment__returns__isnull=False) & ~Q(decision__payment__status=Status.RELEASED)
    batches = Batch.objects.filter(pk__in=standing.filter(is_dropped | came_back).values("decision__payment__batch"))
    withdrawn = {batch.pk: at for batch in batches if (at := _withdrawn_at(batch))}
    columns = ("vendor_key", "entry", "decision__at", "decision__payment__batch", "decision__payment__status")
    return frozenset(
        (vendor, entry)
        for vendor, entry, at, batch, status in standing.values_list(*columns)
        if status == Status.RELEASED or withdrawn.get(batch, at) <= at
    )


def _withdrawn_at(batch: Batch) -> datetime | None:
    """When its run was last withdrawn, even if the file has come again. An export that is replaced does not count."""
    events = Event.objects.filter(batch__in=batch.versions(), kind__in=(Event.Kind.UPLOADED, Event.Kind.WITHDRAWN))
    latest, last = 0, None
    for kind, export, at in events.values_list("kind", "batch", "at"):
        latest = max(latest, export)
        last = at if kind == Event.Kind.WITHDRAWN and export == latest else last
    return last


def matches_among(vendors: Sequence[Vendor], listed: SanctionsList) -> list[VendorMatch]:
    """Unsaved, with the closest name of each entry."""
    names = watchlist() or Watchlist([])
    narrow = Payment.objects.filter(batch__in=Batch.objects.filter(format__in=("nacha", "bacs"))).order_by()
    cut = set(narrow.values_list("vendor_key", flat=True).distinct())
    matches = {
        (vendor.pk, hit.entry): VendorMatch(source=listed, vendor=vendor, reference=hit.entry, name=hit.name)
        for vendor in vendors
        for hit in reversed(names.find(vendor.name, width_if_cut(vendor.name) if vendor.key in cut else 0))
        if hit.list == listed.name
    }
    return list(matches.values())


def open_vendor_matches() -> list[VendorMatch]:
    """Those that no reviewer has cleared, once for each vendor and entry."""
    cleared = clearances()
    matches = VendorMatch.objects.filter(vendor__known=True).select_related("vendor", "source")
    each = {(match.vendor.key, match.reference): match for match in matches.order_by("vendor__key", "pk")}
    return [match for pair, match in each.items() if pair not in cleared]


def listed_vendors(vendor_keys: Collection[str], account_keys: Collection[str]) -> list[ListedVendor]:
    """Those with one of these names or accounts, once for each account."""
    listed = Vendor.objects.filter(listed=True)
    if not listed.exists():
        return []
    wanted = set(vendor_keys)
    for chunk in chunks(account_keys):
        wanted.update(ListedAccount.objects.filter(key__in=chunk).values_list("vendor__key", flat=True))
    fields = ("name", "code", "listed_accounts__account", "listed_accounts__routing")
    return [
        ListedVendor(*(value or "" for value in row))
        for chunk in chunks(sorted(wanted))
        for row in listed.filter(key__in=chunk).order_by("key", "listed_accounts").values_list(*fields)
    ]

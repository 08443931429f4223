from collections.abc import Mapping

from django.db.models import Exists, OuterRef, Q, QuerySet

from compliance.models import Payment, Vendor


def register(names: Mapping[str, str]) -> None:
    """Make sure that each vendor key has a record. Having one does not make a vendor known."""
    Vendor.objects.bulk_create([Vendor.named(key, name) for key, name in names.items()], ignore_conflicts=True)


def refresh(payments: QuerySet[Payment]) -> None:
    """Inside an action, after these payments were vouched for or stopped being so."""
    vouched = Payment.objects.vouched_for().filter(vendor_key=OuterRef("key"), amount__gt=0, despite=None)
    Vendor.objects.filter(key__in=payments.values("vendor_key")).update(known=Q(listed=True) | Exists(vouched))

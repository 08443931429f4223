from collections.abc import Mapping

from django.db.models import Exists, OuterRef, QuerySet

from compliance.models import Payment, Vendor


def register(names: Mapping[str, str]) -> None:
    """Make sure that each vendor key has a record. Having one does not make a vendor known."""
    Vendor.objects.bulk_create([Vendor(key=key, name=name) for key, name in names.items()], ignore_conflicts=True)


def refresh(payments: QuerySet[Payment]) -> None:
    """Inside an action, after these payments were vouched for or stopped being so."""
    vouched = Payment.objects.vouched_for().filter(vendor_key=OuterRef("key"))
    Vendor.objects.filter(key__in=payments.values("vendor_key")).update(known=Exists(vouched))

"""Payments as matching needs them: once for each release that had them, or once if none has."""

import sys
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from datetime import date, tzinfo
from operator import itemgetter
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery, Sum

from compliance import matching
from compliance.checks.keys import invoice_key
from compliance.intake.bank_files.marks import HAVE_MARKS, Marks, marks_in
from compliance.lifecycle.status import OPEN
from compliance.matching import Stage
from compliance.matching.clues import present, references_of
from compliance.matching.expected import Expected, in_all
from compliance.models import Batch, Clearing, Payment, Release, ReleasedPayment, Return, Sighting, Status, Tally

NOT_RELEASED = (*OPEN, Status.REJECTED, Status.WITHDRAWN)
_COLUMNS = ("pk", "vendor", "vendor_key", "amount", "currency", "date", "account", "routing", "invoice_key", "extra")


def places() -> QuerySet[Any]:
    """Each with the id of its debit, or None, as `cleared_by`."""
    debit = Clearing.objects.filter(place=OuterRef("pk"), came_back=False).values("line")
    return ReleasedPayment.objects.annotate(cleared_by=Subquery(debit))


def released(chosen: QuerySet[Any], zone: tzinfo) -> list[matching.Payment]:
    """`chosen` are some of `places()`."""
    releases = Release.objects.filter(pk__in=chosen.values("release"))
    made = {
        pk: (batch, at.astimezone(zone).date()) for pk, batch, at in releases.values_list("pk", "batch", "released_at")
    }
    returns = Return.objects.filter(release__in=releases).values_list("release", "payment", "not_sent")
    not_sent = {(release, payment): never for release, payment, never in returns}
    back = set(Clearing.objects.filter(place__release__in=releases, came_back=True).values_list("place", flat=True))
    sightings = Sighting.objects.filter(batch__in=releases.values("batch"), payment__returns__isnull=False)
    dated = {(batch, payment): day for batch, payment, day in sightings.values_list("batch", "payment", "date")}
    payments = []
    rows = chosen.order_by("pk").values_list("pk", "release", "cleared_by", *(f"payment__{name}" for name in _COLUMNS))
    for place, release, debit, *fields in rows.iterator(5000):
        if release not in made:  # it was made a moment ago, and no line can be of it
            continue
        each = _payment(fields, *made[release])
        each.place, each.release, each.debit = place, release, debit or 0
        each.date = dated.get((each.batch, each.id), each.date)  # a reissue has the date of its later export
        each.is_returned, each.is_back = (release, each.id) in not_sent, place in back
        each.stage = Stage.CLEARED if debit else Stage.NOT_SENT if not_sent.get((release, each.id)) else Stage.AWAITED
        payments.append(each)
    _add_marks(payments)
    return payments


def unreleased(payments: QuerySet[Payment], zone: tzinfo) -> Iterator[matching.Payment]:
    uploaded = {pk: at.astimezone(zone).date() for pk, at in Batch.objects.values_list("pk", "uploaded_at")}
    for batch, status, *fields in payments.order_by("pk").values_list("batch", "status", *_COLUMNS).iterator(5000):
        if batch in uploaded:
            each = _payment(fields, batch, uploaded[batch])
            each.stage = Stage.REJECTED if status == Status.REJECTED else Stage.UNRELEASED
            yield each


def as_uploaded(exports: QuerySet[Batch], amounts: Container[int], zone: tzinfo) -> Iterator[Expected]:
    """Each of these files as one sum, where that is among the amounts and some of the file was never released."""
    totals: Counter[tuple[int, str]] = Counter()
    stopped = set()
    own = Tally.objects.filter(batch__in=exports, count__gt=0).values_list("batch", "currency", "status", "amount")
    moved = Sighting.objects.filter(batch__in=exports).values_list("batch", "payment__currency", "payment__status")
    for export, currency, status, amount in [*own, *moved.annotate(Sum("payment__amount")).order_by()]:
        totals[export, currency] += amount
        if status in NOT_RELEASED:
            stopped.add((export, currency))
    for export in exports.filter(pk__in={key[0] for key in stopped if totals[key] in amounts}).order_by("pk"):
        listed = list(unreleased(Payment.objects.listed_in(export), zone))
        for each in listed:  # a corrected export has taken some along
            each.batch, each.sent = export.pk, export.uploaded_at.astimezone(zone).date()
        yield from in_all(listed)


def _payment(fields: list[Any], batch: int, sent: date) -> matching.Payment:
    pk, vendor, key, amount, currency, day, account, routing, invoice, extra = fields
    vendor, key, currency, account = map(sys.intern, (vendor, key, currency, account))
    references = references_of(invoice, extra)
    return matching.Payment(
        pk, vendor, key, amount, currency, day, sent, account, routing, invoice, references, batch=batch
    )


def _add_marks(payments: list[matching.Payment]) -> None:
    """From the file that the bank got, since a later export may have numbered a payment anew."""
    awaited = {each.release for each in payments if each.stage is Stage.AWAITED and not each.is_returned}
    releases = Release.objects.filter(pk__in=awaited, batch__format__in=HAVE_MARKS).select_related("batch")
    marks = {place: each for release in releases.iterator(1) for place, each in _marks(release)}
    for payment in payments if marks else ():
        if found := marks.get(payment.place):
            payment.file_reference, payment.block = found.file, found.block
            payment.references = present(*payment.references, *map(invoice_key, found.references))


def _marks(release: Release) -> Iterable[tuple[int, Marks]]:
    moved = dict(release.batch.sightings.values_list("payment", "row"))
    contents = release.contents.values_list("pk", "payment", "payment__row")
    in_file = sorted(((moved.get(payment, row), place) for place, payment, row in contents), key=itemgetter(0))
    marks = marks_in(bytes(release.content), release.batch.format, release.batch.options.get("encoding"))
    return zip((place for _, place in in_file), marks, strict=True)

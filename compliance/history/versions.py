"""The payments of a run's earlier exports."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from compliance.checks import Entry
from compliance.checks.catalogue import OF_A_MODEL
from compliance.checks.past import FEW, Missing
from compliance.history import sql
from compliance.history.entries import entries_of
from compliance.history.scope import between
from compliance.models import Batch, Decision, Finding, Link, Payment, Sighting, Status
from compliance.models.payments import PaymentQuerySet

SAMPLE = 100
# Of equal rows, an export that has fewer is taken to have kept those that have got furthest.
FURTHEST_FIRST = (Status.RELEASED, Status.APPROVED, Status.HELD, Status.NEEDS_REVIEW, Status.SCREENING, Status.RETURNED)


def of_the_run(batch: Batch) -> PaymentQuerySet:
    """Every payment that a corrected export of this batch could list again, furthest first."""
    payments = _not_copied(batch.versions()).exclude(status__in=(Status.WITHDRAWN, Status.MERGED))
    progress = Case(*(When(status=status, then=place) for place, status in enumerate(FURTHEST_FIRST)), default=9)
    return payments.order_by(progress, "-batch", "row")


def most_like(rows: Sequence[Entry], days: tuple[date, date], runs: QuerySet[Batch]) -> Batch | None:
    """The latest export of the run that shares the most with a sample of these rows, on those days."""
    sample, counts = rows[:: len(rows) // SAMPLE + 1], Counter[int]()
    theirs = f"vendor_key = {{0}} AND {between(*days)} AND status NOT IN ('imported', 'merged')"
    for column in ("amount", "invoice_key"):
        probes = {(row.vendor_key, value) for row in sample if (value := getattr(row, column))}
        alike = Payment.objects.filter(
            pk__in=sql.each_of(sql.ids_for_each(probes, f"{theirs} AND {column} = {{1}}", most=FEW))
        )
        counts.update(alike.values_list("batch", flat=True))
    best = max(runs.filter(pk__in=counts), key=lambda batch: (counts[batch.pk], batch.pk), default=None)
    return best and best.versions()[-1]


def missing_from(batch: Batch) -> Missing:
    """What an earlier export listed and this one does not, where it was paid, rejected by a person, or held."""
    stopping = (Decision.Kind.REOPENED, Decision.Kind.HELD)
    was_held = Exists(Decision.objects.filter(payment=OuterRef("pk"), kind__in=stopping)) | Exists(
        Finding.objects.filter(payment=OuterRef("pk"), check_name__in=(*OF_A_MODEL, "sample"))
    )
    stopped = Q(status=Status.REJECTED) | Q(was_held, status=Status.WITHDRAWN, decided_by=None)
    return as_missing(_missing(batch).filter(Q(status=Status.RELEASED) | stopped).order_by("-pk"))


def as_missing(payments: PaymentQuerySet) -> Missing:
    entries = entries_of(payments)
    sightings = Sighting.objects.filter(batch__in={entry.batch for entry in entries})
    return Missing(entries, set(sightings.values_list("payment", "batch")))


def paid_but_missing(batch: Batch) -> PaymentQuerySet:
    return _missing(batch).filter(status=Status.RELEASED).order_by("pk")


def returned_since_dropped(batch: Batch) -> PaymentQuerySet:
    """They were `paid_but_missing` when this export came."""
    return _missing(batch).filter(status=Status.RETURNED, changed_at__gt=batch.uploaded_at).order_by("pk")


def changes_in(batch: Batch) -> tuple[PaymentQuerySet, PaymentQuerySet]:
    """The payments that are new in a corrected export, and those of the export before it that it has dropped."""
    assert batch.replaces
    listed, before = Payment.objects.listed_in(batch), Payment.objects.listed_in(batch.replaces)
    added = listed.exclude(sightings__batch__lt=batch.pk).filter(links=None)
    return added, before.exclude(pk__in=listed).exclude(later_links__payment__batch=batch)


def _missing(batch: Batch) -> PaymentQuerySet:
    earlier = [version for version in batch.versions() if version.pk < batch.pk]
    return _not_copied(earlier).exclude(later_links__payment__batch=batch) if earlier else Payment.objects.none()


def _not_copied(batches: list[Batch]) -> PaymentQuerySet:
    return Payment.objects.filter(batch__in=batches).exclude(later_links__kind=Link.Kind.COPY)

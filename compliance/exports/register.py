"""Payments as an auditor lists them: what was paid, what was found and who let it through."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from django.utils import timezone

from compliance import money
from compliance.checks.wording import masked
from compliance.exports import narration
from compliance.exports.sheets import Cell
from compliance.lifecycle.status import DECIDED
from compliance.models import Batch, Payment, Release, Status, User
from compliance.models.payments import PaymentQuerySet

WHAT = ["Batch", "Row", "Vendor", "Vendor ID", "Invoice", "Date", "Amount", "Currency", "Account", "Memo"]
HEADER = [
    *WHAT,
    *("Status", "Findings", "Uploaded by", "Uploaded at", "First approver", "Decided by", "Self-approved", "Note"),
    *("Call-back", "Release", "Released by", "Released at", "First approver's note", "Cleared on", "All approvers"),
    "Earlier releases",
]


def what(payment: Payment, batch: Batch) -> list[Cell]:
    return [
        *(str(batch), payment.row, payment.vendor, payment.vendor_id, payment.invoice, payment.date),
        *(money.to_decimal(payment.amount, payment.currency), payment.currency),
        *(payment.account and masked(payment.account), payment.memo),
    ]


def rows(payments: PaymentQuerySet) -> Iterator[list[Cell]]:
    # Looked up once and not joined, as a batch and a release can each be megabytes.
    people: dict[int | None, str] = {user.pk: f"{user.name} <{user.email}>" for user in User.objects.here()}
    batches = Batch.objects.only("kind", "number", "uploaded_by", "uploaded_at").in_bulk()
    releases: dict[int | None, list[Cell]] = {
        release.pk: [release.number, people.get(release.released_by_id, "command line"), moment(release.released_at)]
        for release in Release.objects.only("number", "released_by", "released_at")
    }
    recorded = payments.with_record().prefetch_related("findings", "sightings")
    for payment in recorded.order_by("batch_id", "row").iterator(2000):
        batch, first, call_back = batches[payment.batch_id], payment.first_approval, payment.call_back
        exports = [*(batches[sighting.batch_id] for sighting in payment.sightings.all()), batch]
        yield [
            *what(payment, batch),
            Status(payment.status).label,
            " ".join(finding.reason for finding in payment.findings.all()),
            "; ".join(dict.fromkeys(people.get(export.uploaded_by_id, "command line") for export in exports)),
            moment(exports[0].uploaded_at),
            people[first.by_id] if first else None,
            people.get(payment.decided_by_id, "rules" if payment.status in DECIDED else None),
            narration.SELF_APPROVED if payment.self_approved else None,
            payment.note,
            narration.call_back(call_back.facts if call_back else None),
            *releases.get(payment.release_id, [None] * 3),
            first.note if first else None,
            payment.cleared_on,
            payment.approved_by or None,
            " ".join(_earlier_releases(payment, releases)) or None,
        ]


def _earlier_releases(payment: Payment, releases: Mapping[int | None, list[Cell]]) -> Iterator[str]:
    """Those that it came back from before it was reissued."""
    reasons = {returned.release_id: returned.reason for returned in payment.returns.all()}
    for place in payment.released_in.all():
        if place.release_id != payment.release_id:
            number, by, at = releases[place.release_id]
            cleared = f", cleared on {place.debit.line.day}" if place.debit else ""
            yield f"Release {number} by {by} at {at}{cleared}, not paid: “{reasons.get(place.release_id, '')}”."


def moment(at: datetime) -> str:
    return f"{timezone.localtime(at):%Y-%m-%d %H:%M:%S %Z}"

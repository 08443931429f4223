"""Payments as an auditor lists them: what was paid, what was found and who let it through."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from compliance import money
from compliance.checks.wording import masked
from compliance.exports import narration
from compliance.exports.sheets import Cell
from compliance.models import Batch, Payment, Release, Status, User

WHAT = ["Batch", "Row", "Vendor", "Vendor ID", "Invoice", "Date", "Amount", "Currency", "Account", "Memo"]
HEADER = [
    *WHAT,
    *("Status", "Findings", "Uploaded by", "Uploaded at", "First approver", "Decided by", "Self-approved", "Note"),
    *("Call-back", "Release", "Released by", "Released at"),
]
DECIDED = (Status.APPROVED, Status.REJECTED, Status.RELEASED, Status.RETURNED)


def what(payment: Payment, batch: Batch) -> list[Cell]:
    return [
        *(str(batch), payment.row, payment.vendor, payment.vendor_id, payment.invoice, payment.date),
        *(money.to_decimal(payment.amount, payment.currency), payment.currency),
        *(payment.account and masked(payment.account), payment.memo),
    ]


def rows(payments: QuerySet[Payment]) -> Iterator[list[Cell]]:
    # Looked up once and not joined, as a batch and a release can each be megabytes.
    people: dict[int | None, str] = {user.pk: f"{user.name} <{user.email}>" for user in User.objects.all()}
    batches = Batch.objects.only("kind", "number", "uploaded_by", "uploaded_at").in_bulk()
    releases: dict[int | None, list[Cell]] = {
        release.pk: [release.number, people.get(release.released_by_id, "command line"), moment(release.released_at)]
        for release in Release.objects.only("number", "released_by", "released_at")
    }
    for payment in payments.order_by("batch_id", "row").prefetch_related("findings").iterator(2000):
        batch = batches[payment.batch_id]
        yield [
            *what(payment, batch),
            Status(payment.status).label,
            " ".join(finding.reason for finding in payment.findings.all()),
            people.get(batch.uploaded_by_id, "command line"),
            moment(batch.uploaded_at),
            people.get(payment.first_approver_id),
            people.get(payment.decided_by_id, "rules" if payment.status in DECIDED else None),
            narration.SELF_APPROVED if payment.self_approved else None,
            payment.note,
            narration.call_back(payment.call_back),
            *releases.get(payment.release_id, [None] * 3),
        ]


def moment(at: datetime) -> str:
    return f"{timezone.localtime(at):%Y-%m-%d %H:%M:%S %Z}"

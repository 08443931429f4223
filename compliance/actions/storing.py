"""A file's rows are stored unseen, in short transactions. One more then numbers the batch and reveals it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Max
from django.utils import timezone

from compliance.actions import replacement, vendors
from compliance.actions.audit import Refused, action, record
from compliance.actions.moves import add_to_tallies
from compliance.actions.policy import stored_version
from compliance.checks import Entry
from compliance.checks.keys import vendor_key
from compliance.dispatch import jobs, push
from compliance.history import remembered
from compliance.intake import Row
from compliance.intake.upload import Upload
from compliance.models import Batch, Event, Job, Link, OriginalFile, Payment, RememberedLayout, Status, User, chain
from compliance.models.bulk import chunks, insert, more_memory, share_of

ABANDONED_AFTER = timedelta(hours=2)
COLUMNS = (
    *chain.SEALED_FIELDS,
    *("batch_id", "vendor_id", "invoice_date", "extra", "stake", "status", "vouches"),
    *Payment.KEY_COLUMNS,
)


class Placing(NamedTuple):
    """How a row enters the record."""

    status: Status
    link: Link.Kind | None = None
    earlier: int | None = None  # the payment that it is linked to

    @property
    def vouches(self) -> bool:
        return self.status == Status.IMPORTED and self.link != Link.Kind.DESPITE


@dataclass
class Unseen:
    batch: Batch
    upload: Upload
    exceptions: Mapping[int, Placing]
    kept: Mapping[int, Entry]
    seal: str = ""
    ids: dict[str, list[list[int]]] = field(default_factory=dict)


@contextmanager
def unseen(
    upload: Upload,
    usual: Placing,
    *,
    exceptions: Mapping[int, Placing] = {},
    kept: Mapping[int, Entry] = {},
    **fields: Any,
) -> Iterator[Unseen]:
    """Store the rows, placed as `usual` but for `exceptions`. They are discarded unless revealed.

    Rows that are `kept` from an earlier export are stored already. Both mappings are by row.
    """
    stored = Unseen(_begin(upload, **fields), upload, exceptions, kept)
    try:
        _store(stored, usual)
        yield stored
    finally:
        discard(stored.batch.pk)


def reveal(stored: Unseen, kind: Event.Kind, *, by: User | None, facts: Mapping[str, str] = {}, **fields: Any) -> Batch:
    """Inside an action. `facts` go into its event, and `fields` into the batch."""
    batch, upload = stored.batch, stored.upload
    number = (Batch.objects.filter(kind=batch.kind).aggregate(last=Max("number"))["last"] or 0) + 1
    if not Batch.objects.filter(pk=batch.pk, state=Batch.State.STORING).update(
        number=number, policy_version=stored_version(), **fields
    ):
        raise Refused("Storing the file took too long, so nothing was kept. Upload it again.")
    batch.refresh_from_db()
    Job.objects.filter(kind="discard", subject=batch.pk).delete()
    if upload.reading.header_key and (answers := remembered.answers_in(upload.options)):
        RememberedLayout.objects.update_or_create(header_key=upload.reading.header_key, defaults={"options": answers})
    _link(stored)
    if stored.kept:
        replacement.take_along(stored.kept, upload, batch)
        stored.seal = chain.seal(batch.payments.order_by("row").values_list(*chain.SEALED_FIELDS))
    record(
        kind,
        batch,
        by=by,
        number=number,
        file=batch.name,
        sha256=upload.sha256,
        count=batch.size,
        seal=stored.seal,
        placed=stored.ids,
        kept=chain.to_ranges(payment.id for payment in stored.kept.values()),
        left_out=batch.left_out,
        policy=batch.policy_version.number,
        replaces=batch.replaces_id,
        **facts,
    )
    push.changed("batches")
    return batch


def discard(batch_id: int) -> None:
    """Delete a batch that was never revealed. It was never part of the record."""
    if not Batch.objects.filter(pk=batch_id, number=None).update(state=Batch.State.WITHDRAWN):
        return
    for ids in chunks(list(Payment.objects.filter(batch=batch_id).values_list("pk", flat=True))):
        Payment.objects.filter(pk__in=ids)._raw_delete(connection.alias)
    _forget(batch_id)


@action
def _forget(batch_id: int) -> None:
    if batch := Batch.objects.filter(pk=batch_id).first():
        batch.tallies.all().delete()
        batch.delete()
        OriginalFile.objects.filter(pk=batch.original_id, batch=None).delete()
        Job.objects.filter(kind="discard", subject=batch_id).delete()


@action
def _begin(upload: Upload, **fields: Any) -> Batch:
    reading = upload.reading
    OriginalFile.objects.bulk_create([OriginalFile(upload.sha256, upload.data)], ignore_conflicts=True)
    batch = Batch.objects.create(
        name=upload.name,
        original_id=upload.sha256,
        format=reading.format,
        options=upload.options.model_dump(mode="json"),
        size=len(reading.payments),
        skipped=upload.skipped,
        left_out=upload.left_out,
        warnings=reading.warnings,
        policy_version=stored_version(),
        **fields,
    )
    jobs.enqueue("discard", batch.pk, jobs.Lane.LARGE, at=timezone.now() + ABANDONED_AFTER)
    return batch


def _link(stored: Unseen) -> None:
    if stored.exceptions:
        ids = dict(stored.batch.payments.values_list("row", "pk"))
        links = [(ids[row], placing.earlier, placing.link) for row, placing in stored.exceptions.items()]
        insert(Link, ("payment_id", "earlier_id", "kind"), links)


def _store(stored: Unseen, usual: Placing) -> None:
    batch, upload, exceptions = stored.batch, stored.upload, stored.exceptions
    rows = [row for row in upload.reading.payments if row.row not in stored.kept]
    worth = batch.policy_version.policy.worth

    def sealed(row: Row) -> tuple[object, ...]:
        day = (row.date or upload.day).isoformat()
        return row.row, row.vendor, row.amount, row.currency, day, row.invoice, row.memo, row.account, row.routing

    def values(row: Row) -> tuple[object, ...]:
        placing = exceptions.get(row.row, usual)
        return (
            *sealed(row),
            batch.pk,
            row.vendor_id,
            row.invoice_date and row.invoice_date.isoformat(),
            json.dumps(row.extra) if row.extra else None,
            worth(row.amount, row.currency),
            placing.status,
            placing.vouches,
            *Payment.key_values(row.vendor, row.invoice, row.account, row.routing),
        )

    with more_memory():
        for chunk in chunks(rows, share_of(len(rows), parts=5, most=20_000)):
            insert(Payment, COLUMNS, [values(row) for row in chunk])
    vendors.register({vendor_key(name): name for name in dict.fromkeys(row.vendor for row in reversed(rows))})
    add_to_tallies(batch.pk, ((exceptions.get(row.row, usual).status, row.currency, row.amount) for row in rows))
    stored.seal = chain.seal(map(sealed, rows))
    for status in {usual.status, *(placing.status for placing in exceptions.values())}:
        stored.ids[status] = chain.to_ranges(batch.payments.filter(status=status).values_list("pk", flat=True))

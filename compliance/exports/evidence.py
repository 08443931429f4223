"""A batch's evidence pack: one zip that answers an auditor with Countersign switched off."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import get_valid_filename

from compliance.exports import bank_exceptions, narration, register
from compliance.exports.sheets import csv_bytes
from compliance.exports.totals import Totals
from compliance.exports.verification import pack as layout
from compliance.exports.verification.listing import listing
from compliance.exports.verification.replay import COLUMNS
from compliance.history.invoices import original
from compliance.lifecycle.status import DECIDED
from compliance.models import (
    AuditHead,
    BankException,
    Batch,
    Event,
    Finding,
    InvoiceFile,
    Match,
    Message,
    Payment,
    PolicyVersion,
    Release,
    Status,
    chain,
)
from compliance.models.bulk import chunks
from compliance.models.snapshot import snapshot

PRINTED = 2000  # rows in each table of the summary; the other files have them all


class Archive:
    def __init__(self) -> None:
        self.buffer = BytesIO()
        self.zip = ZipFile(self.buffer, "w")
        self.digests: dict[str, str] = {}

    def add(self, name: str, parts: Iterable[bytes | memoryview]) -> str:
        entry, digest = ZipInfo(name, timezone.localtime().timetuple()[:6]), hashlib.sha256()
        entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o644 << 16
        with self.zip.open(entry, "w") as file:
            for part in parts:
                digest.update(part)
                file.write(part)
        self.digests[name] = digest.hexdigest()
        return name

    def close(self) -> bytes:
        self.zip.comment = layout.COMMENT + b"0" * layout.DIGEST_LENGTH
        self.zip.close()
        with self.buffer.getbuffer() as written:
            written[-layout.DIGEST_LENGTH :] = layout.closing_digest(written)
        return self.buffer.getvalue()


def name_for(batch: Batch) -> str:
    return f"{batch.get_kind_display().lower()}-{batch.number}-evidence.zip"


def events_of(batch: Batch) -> QuerySet[Event]:
    """Those of every export of its run, as its payments may have been in any, and of the policies that they name."""
    own = Q(batch__in=batch.versions())
    approvals = Event.objects.filter(own, payment__isnull=False, facts__has_key="needs").order_by()
    versions = {batch.policy_version.number, *approvals.values_list("facts__policy", flat=True).distinct()}
    named = Q(*(Q(facts__version=number) for number in versions), _connector=Q.OR)
    return Event.objects.filter(own | Q(named, kind__in=(Event.Kind.POLICY_PROPOSED, Event.Kind.POLICY_CHANGED)))


def pack(batch: Batch) -> bytes:
    archive = Archive()
    with snapshot(), timezone.override(PolicyVersion.current().policy.time_zone):
        batch, head = Batch.objects.get(pk=batch.pk), AuditHead.current()
        archive.add("summary.html", [_summary(batch, head).encode()])
        _add_records(archive, batch)
        manifest = {
            "format": 2,
            "batch": {"id": batch.pk, "title": str(batch)},
            "made_at": timezone.now(),
            "head": {"sequence": head.sequence, "hash": head.hash},
            "original": archive.add(_named("original", batch.name), [batch.original.content]),
            "releases": dict(_add_releases(archive, batch)),
            "invoices": list(_add_invoices(archive, batch)),
            "files": archive.digests,
        }
        archive.add(layout.MANIFEST, [_document(manifest)])
    return archive.close()


def _add_records(archive: Archive, batch: Batch) -> None:
    policy, payments = batch.policy_version, Payment.objects.listed_in(batch)
    messages = Message.objects.filter(Q(conversation__batch=batch) | Q(conversation__payment__in=payments)).values(
        *("conversation", "number", "at", "speaker", "kind", "text", "data", "model", "recommendation"),
        payment=F("conversation__payment"),
        person=F("author__email"),
    )
    archive.add("decisions.csv", [csv_bytes(register.HEADER, register.rows(payments))])
    archive.add(layout.POLICY, [_document({"version": policy.number, "rules": policy.rules})])
    archive.add(layout.PAYMENTS, _lines(dict(zip(COLUMNS, payment, strict=True)) for payment in listing(batch)))
    archive.add("findings.jsonl", _lines(_findings(batch)))
    archive.add("transcripts.jsonl", _lines(messages.iterator(2000)))
    if exceptions := _exceptions(batch):
        archive.add("bank-exceptions.csv", [csv_bytes(bank_exceptions.HEADER, bank_exceptions.rows(exceptions))])
    archive.add(layout.EVENTS, _lines(event.body | {"hash": event.hash} for event in events_of(batch).iterator(2000)))


def _releases(batch: Batch) -> QuerySet[Release]:
    """Of this export and those before it. Before migration 0003, each export numbered its own from 1."""
    exports = [export for export in batch.versions() if export.pk <= batch.pk]
    last = dict(Release.objects.filter(batch__in=exports).values_list("number", "pk"))
    return Release.objects.filter(pk__in=last.values())


def _add_releases(archive: Archive, batch: Batch) -> Iterator[tuple[int, str]]:
    for release in _releases(batch).iterator(1):
        archive.add(f"release-{release.number}/not-paid.csv", [release.void_list])
        yield release.number, archive.add(_named(f"release-{release.number}/file", release.name), [release.content])


def _add_invoices(archive: Archive, batch: Batch) -> Iterator[str]:
    """Also those that a person unlinked, since a finding may rest on one. The events say which payments each backs."""
    linked = InvoiceFile.objects.filter(backings__payment__in=Payment.objects.listed_in(batch))
    for file in linked.distinct().order_by("pk"):
        yield archive.add(_named(f"invoices/{file.sha256[:12]}", file.base_name), [original(file)])


def _exceptions(batch: Batch) -> list[BankException]:
    raised = events_of(batch).filter(kind=Event.Kind.EXCEPTION_RAISED).values_list("facts", flat=True)
    ids = sorted({pk for facts in raised for pk in chain.from_ranges(facts["exceptions"])})
    stored = BankException.objects.select_related("closed_by").order_by("pk")
    return [exception for chunk in chunks(ids) for exception in stored.filter(pk__in=chunk)]


def _findings(batch: Batch) -> Iterator[dict[str, Any]]:
    findings = Finding.objects.filter(payment__in=Payment.objects.listed_in(batch)).values(
        "id", "payment", "rule", "reason", "rejects", row=F("payment__row"), check=F("check_name")
    )
    for chunk in chunks(findings.iterator(2000)):
        matches: dict[int, list[object]] = {finding["id"]: [] for finding in chunk}
        columns = ("finding", "counterpart", "counterpart__batch__name", "counterpart__row")
        for finding, payment, file, row in Match.objects.filter(finding__in=matches).values_list(*columns):
            matches[finding].append({"payment": payment, "file": file, "row": row})
        yield from ({**finding, "matches": matches[finding["id"]]} for finding in chunk)


def _summary(batch: Batch, head: AuditHead) -> str:
    flagged = Exists(Finding.objects.filter(payment=OuterRef("pk")))
    notable = batch.payments.filter(
        flagged | Q(decided_by__isnull=False) | Q(status__in=(Status.NEEDS_REVIEW, Status.HELD))
    )
    shown = (batch.payments.all() if batch.is_small else notable).with_record()
    events = events_of(batch).exclude(batch=None).select_related("payment")[:PRINTED]
    context = {
        "batch": batch,
        "head": head,
        "totals": Totals.of(batch),
        "self_approved": sum(
            p.self_approved for p in batch.payments.filter(decisions__self_approved=True).distinct().with_decisions()
        ),
        "payments": [
            (payment, narration.call_back(payment.call_back.facts if payment.call_back else None))
            for payment in shown.prefetch_related("findings").order_by("row")[:PRINTED]
        ],
        "decided": DECIDED,
        "releases": _releases(batch).defer("content", "void_list"),
        "events": [(event, narration.details(event)) for event in events],
        "printed": PRINTED,
    }
    return render_to_string("audit/evidence.html", context)


def _named(prefix: str, name: str) -> str:
    """An uploader chose the name, and must not choose where it is unpacked."""
    return f"{prefix}{get_valid_filename('-' + name[-60:])}"


def _document(content: object) -> bytes:
    return json.dumps(content, cls=DjangoJSONEncoder, indent=2).encode() + b"\n"


def _lines(records: Iterable[object]) -> Iterator[bytes]:
    encode = DjangoJSONEncoder().encode
    for chunk in chunks(records):
        yield "".join(f"{encode(record)}\n" for record in chunk).encode()

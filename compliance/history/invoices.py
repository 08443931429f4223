"""Stored invoices as the checks take them: which may belong together, and what comparing them finds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from compliance.checks import Entry, Finding, Mode, Policy, Standing
from compliance.checks.invoices import Comparison, Document, compare, file_named_in, judge_missing, judge_repeat, link
from compliance.history import versions
from compliance.history.entries import entries_of, with_ids
from compliance.history.recheck import ByPayment
from compliance.intake.invoices import load
from compliance.lifecycle import pairing
from compliance.lifecycle.status import OPEN, Status
from compliance.models import (
    Backing,
    Batch,
    InvoiceContent,
    InvoiceFile,
    InvoiceIdentity,
    Job,
    ListedAccount,
    ModelSetting,
    Payment,
    PolicyVersion,
)
from compliance.models.bulk import chunks
from compliance.models.invoices import BACKED, SHOWN_WITH

Pair = tuple[int, int]  # a payment's id, and a file's
State = InvoiceFile.State

LINKABLE = Q(status__in=SHOWN_WITH) & ~Q(status=Status.SCREENING, checked=False)
JUST_DROPPED = timedelta(days=1)  # so long, an invoice is tried on each new run even if it backs a payment already
WAITS = timedelta(days=180)  # so long, if it backs none
LATE = timedelta(days=60)  # so long after its run, an invoice still finds a payment that was released without one


@dataclass(frozen=True)
class Coverage:
    backed: int
    unmatched: int
    being_read: int
    are_awaited: bool


def original(file: InvoiceFile) -> bytes:
    return bytes(InvoiceContent.objects.values_list("original", flat=True).get(file=file))


def documents(files: Iterable[InvoiceFile]) -> Iterator[Document]:
    """Of those that have been read, a few at a time, each under the name of its latest drop."""
    for some in chunks(files, 100):
        readings = dict(InvoiceContent.objects.filter(file__in=some).values_list("file", "reading"))
        yield from (replace(load(bytes(readings[file.pk])), name=file.name) for file in some if readings[file.pk])


def are_awaited(batch: Batch) -> bool:
    return Job.objects.filter(kind="match_invoices", subject=batch.pk).exists() or are_being_triaged(batch)


def are_being_triaged(batch: Batch) -> bool:
    return Job.objects.filter(kind="triage", subject=batch.pk).exists() and untriaged(batch).exists()


def untriaged(batch: Batch) -> QuerySet[Backing]:
    """What finance_bot has yet to read, for the payments that could still go to the bank."""
    if ModelSetting.current().in_shadow or PolicyVersion.current().policy.mode("agent_invoice") is Mode.OFF:
        return Backing.objects.none()
    payments = batch.payments.filter(LINKABLE, status__in=OPEN, amount__gt=0, batch__model__gt="")
    readable = Backing.objects.standing().filter(file__unread="").exclude(file__state=State.DROPPED)
    return readable.filter(payment__in=payments, triaged_by="")


def coverage(batch: Batch) -> Coverage | None:
    """Nothing, in an office that has no invoices."""
    if not (batch.is_run and InvoiceFile.objects.exists()):
        return None
    return Coverage(
        backed=Backing.objects.standing()
        .filter(payment__batch=batch, file__unread="")
        .values("payment")
        .distinct()
        .count(),
        unmatched=InvoiceFile.objects.unmatched().count(),
        being_read=InvoiceFile.objects.being_read().count(),
        are_awaited=are_awaited(batch),
    )


def awaiting(files: Sequence[InvoiceFile]) -> QuerySet[Payment]:
    """The payments that files which have just been dropped may belong to."""
    dropped_on = {file.dropped_on_id for file in files}
    lately = Batch.objects.runs().filter(uploaded_at__gte=timezone.now() - LATE)
    unfinished = Batch.objects.runs().filter(tallies__status__in=OPEN, tallies__count__gt=0)
    # Next month's rent has no number to tell it from last month's.
    lacks_one = ~Exists(Backing.objects.standing().filter(payment=OuterRef("pk"))) & Q(invoice_key__gt="")
    wanted = (
        Q(batch__in=unfinished, status__in=OPEN) | Q(lacks_one, batch__in=lately) | Q(batch__in=dropped_on - {None})
    )
    batches = {*lately.values_list("pk", flat=True), *unfinished.values_list("pk", flat=True), *dropped_on} - {None}
    left_to_its_own_job = dropped_on if len(dropped_on) == 1 else set()
    return Payment.objects.filter(LINKABLE, wanted, batch__in=batches - left_to_its_own_job)


def waiting_for(batch: Batch) -> list[InvoiceFile]:
    """The files that a run which has just been checked may belong to."""
    now, backings = timezone.now(), Backing.objects.standing()
    spoken_for = Exists(backings.filter(file=OuterRef("pk"), payment__status__in=BACKED))
    namesakes = Payment.objects.filter(batch=batch, invoice_key=OuterRef("payment__invoice_key"), invoice_key__gt="")
    of_this_run = backings.filter(payment__batch__in=batch.versions()[:-1]).values("file")
    of_its_numbers = backings.filter(Exists(namesakes.filter(vendor_key=OuterRef("payment__vendor_key")))).values(
        "file"
    )
    files = InvoiceFile.objects.exclude(state=State.DROPPED).filter(is_set_aside=False)
    fresh = Q(dropped_at__gte=now - JUST_DROPPED) | Q(~spoken_for, dropped_at__gte=now - WAITS)
    return list(
        files.filter(
            fresh | Q(dropped_on__in=batch.versions()) | Q(pk__in=of_this_run) | Q(pk__in=of_its_numbers)
        ).order_by("pk")
    )


def matches(payments: QuerySet[Payment], files: Sequence[InvoiceFile]) -> set[Pair]:
    if not (files and (entries := entries_of(payments))):
        return set()
    extras = payments.filter(extra__isnull=False).values_list("pk", "extra").iterator(2000)
    named = {pk: cell for pk, extra in extras if (cell := file_named_in(extra or {}))}
    ids = {file.sha256: file.pk for file in files}
    return {(payment, ids[sha256]) for payment, sha256 in link(entries, documents(files), named)}


def carried_over(batch: Batch) -> set[Pair]:
    """For each corrected row, those of its earlier self's invoices that `matches` might not give it again."""
    dropped = Backing.objects.standing().filter(
        payment__batch__in=batch.versions()[:-1], payment__status=Status.WITHDRAWN
    )
    files = defaultdict(list)
    for payment, file in dropped.filter(Q(by__isnull=False) | Q(file__is_set_aside=True)).values_list(
        "payment", "file"
    ):
        files[payment].append(file)
    if not files:
        return set()
    rows = entries_of(batch.payments.filter(LINKABLE, status__in=OPEN).order_by("row"))
    corrected = pairing.corrected(rows, versions.as_missing(Payment.objects.filter(pk__in=files).order_by("-pk")))
    return {(row.id, file) for row, earlier in corrected.items() for file in files[earlier.id]}


def judged(payment_ids: Collection[int], policy: Policy) -> ByPayment:
    """What their invoices show of these payments, and of those that share an invoice or a copy with them."""
    linked = Linked(payment_ids)
    found = {pk: [*comparison.under(policy)] for pk, comparison in linked.comparisons.items()}
    if policy.mode("duplicate") is not Mode.OFF:
        for payment, finding in linked.repeats():
            found[payment].append(finding)
    return {pk: findings for pk, findings in found.items() if findings}


def missing(payments: QuerySet[Payment], policy: Policy) -> ByPayment:
    if policy.mode("invoice_missing") is Mode.OFF:
        return {}
    # One that is still to be read is given the benefit until it has been.
    readable = Backing.objects.standing().filter(payment=OuterRef("pk"), file__unread="")
    judgements = ((entry.id, judge_missing(entry, policy)) for entry in entries_of(payments.filter(~Exists(readable))))
    return {pk: [finding] for pk, finding in judgements if finding}


class Linked:
    """Some payments, their files, the copies of those, and all the payments that any of them backs."""

    def __init__(self, payment_ids: Collection[int]) -> None:
        backings = Backing.objects.standing().filter(payment__status__in=SHOWN_WITH)
        own = {
            file
            for ids in chunks(payment_ids)
            for file in backings.filter(payment__in=ids).values_list("file", flat=True)
        }
        self.copies = _copies_of(own)
        shared = backings.filter(file__in=own.union(*self.copies.values())).values("payment")
        self.pairs: set[Pair] = set(backings.filter(payment__in=shared).values_list("payment", "file"))
        self.payments = with_ids({payment for payment, _ in self.pairs})
        files = InvoiceFile.objects.in_bulk({file for _, file in self.pairs})
        self.ids = {file.sha256: pk for pk, file in files.items()}
        self.documents = {self.ids[document.sha256]: document for document in documents(files.values())}

    @cached_property
    def comparisons(self) -> dict[int, Comparison]:
        pairs = [(payment, self.documents[file].sha256) for payment, file in self.pairs if file in self.documents]
        return compare(self.payments, list(self.documents.values()), pairs, _known_accounts(self.payments))

    def repeats(self) -> Iterator[tuple[int, Finding]]:
        """Of two payments, the later is the repeat, unless only that one has been released."""
        by_id, backed = {entry.id: entry for entry in self.payments}, defaultdict(list)
        for payment, file in sorted(self.pairs):
            backed[file].append(by_id[payment])
        for file, copies in self.copies.items():
            rivals = sorted({entry for each in {file, *copies} for entry in backed[each]}, key=_paid_first)
            for place, entry in enumerate(rivals):
                is_judged = place and file in self.documents and (entry.id, file) in self.pairs
                if is_judged and (finding := judge_repeat(entry, self.documents[file], rivals[:place])):
                    yield entry.id, finding


def _paid_first(entry: Entry) -> tuple[bool, int]:
    return entry.standing is not Standing.PAID, entry.id


def _copies_of(files: Collection[int]) -> dict[int, set[int]]:
    """For each of them and each of their copies, those that share an identity with it."""
    keys = InvoiceIdentity.objects.filter(file__in=files).values("key")
    sharing, copies = defaultdict(set), {file: set[int]() for file in files}
    for key, file in InvoiceIdentity.objects.filter(key__in=keys).values_list("key", "file"):
        sharing[key].add(file)
    for alike in sharing.values():
        for file in alike:
            copies.setdefault(file, set()).update(alike)
    return copies


def _known_accounts(payments: Sequence[Entry]) -> dict[int, set[str]]:
    """Its vendor's, for each payment that names none."""
    blank, known = [entry for entry in payments if not entry.account_key], defaultdict(set)
    for keys in chunks({entry.vendor_key for entry in blank}):
        paid = Payment.objects.vouched_for().filter(vendor_key__in=keys, account_key__gt="", amount__gt=0)
        listed = ListedAccount.objects.filter(vendor__key__in=keys).values_list("vendor__key", "key")
        for vendor, account in (*paid.values_list("vendor_key", "account_key").distinct(), *listed):
            known[vendor].add(account)
    return {entry.id: known[entry.vendor_key] for entry in blank}

"""Linking invoices to payments. An invoice can raise the scrutiny of a payment, and never lowers it."""

from collections import defaultdict
from collections.abc import Collection

from compliance.actions import alerts, findings
from compliance.actions.audit import RULES, ChangedMeanwhile, action, record
from compliance.actions.invoices import are_in_use, named, require_linkable, triage_linked
from compliance.actions.moves import announce
from compliance.actions.permissions import deciders
from compliance.actions.trust import CHECKED_AND_OPEN
from compliance.checks import Finding
from compliance.dispatch import push
from compliance.dispatch.jobs import Lease
from compliance.history import invoices, recheck
from compliance.history.invoices import Pair
from compliance.models import Backing, Batch, Event, InvoiceFile, Payment, PolicyVersion, Status, User

NEW_FINDING = "Checked against its invoice, with a new finding."


@action
def link(payment: Payment, file: InvoiceFile, *, by: User | None) -> None:
    require_linkable(payment, by)
    if Backing.objects.standing().filter(payment=payment, file=file).exists():
        raise ChangedMeanwhile(f"{file} is linked to this payment already.")
    Backing.objects.update_or_create(payment=payment, file=file, defaults={"by": by, "is_removed": False})
    _follow_up(Event.Kind.INVOICE_LINKED, payment, file, by)


@action
def unlink(payment: Payment, file: InvoiceFile, *, by: User | None) -> None:
    """What was found in it stays on the payment."""
    require_linkable(payment, by)
    if not Backing.objects.standing().filter(payment=payment, file=file).update(is_removed=True, by=by):
        raise ChangedMeanwhile(f"{file} is not linked to this payment.")
    _follow_up(Event.Kind.INVOICE_UNLINKED, payment, file, by)


@action
def store_matches(lease: Lease, pairs: Collection[Pair]) -> None:
    """A pair that a person has unlinked stays so."""
    lease.hold()
    payments = Payment.objects.filter(pk__in={payment for payment, _ in pairs})
    new = set(pairs) - set(Backing.objects.filter(payment__in=payments).values_list("payment", "file"))
    Backing.objects.bulk_create(Backing(payment_id=payment, file_id=file) for payment, file in sorted(new))
    files, by_batch = InvoiceFile.objects.in_bulk({file for _, file in new}), defaultdict(list)
    batches = dict(payments.values_list("pk", "batch"))
    for payment, file in sorted(new):
        by_batch[batches[payment]].append((payment, files[file]))
    for batch_id, linked in by_batch.items():
        documents = [{"payment": payment, **named(file)} for payment, file in linked]
        record(Event.Kind.INVOICES_MATCHED, Batch(pk=batch_id), by=RULES, documents=documents)
        announce(batch_id, [payment for payment, _ in linked], queue=False)
        triage_linked(batch_id)
    push.changed("invoices")


@action
def store_findings(lease: Lease, found: recheck.ByPayment) -> None:
    lease.hold()
    _raise(found)


@action
def store_opinion(lease: Lease, batch: Batch, backings: Collection[int], doubt: Finding | None, model: str) -> None:
    """A model's word on one invoice. Having no doubt changes nothing about its payments."""
    lease.hold()
    waiting = dict(invoices.untriaged(batch).filter(pk__in=backings).values_list("pk", "payment"))
    Backing.objects.filter(pk__in=waiting).update(triaged_by=model)
    Batch.objects.filter(pk=batch.pk).update(hold="")
    if doubt:
        _raise({payment: [doubt] for payment in waiting.values()}, f"finance_bot ({model}) doubts its invoice.")


def check_again(payment_ids: Collection[int]) -> None:
    """Inside an action. These have left or rejoined their invoices' payments, which now add up to another sum."""
    if not are_in_use():
        return
    new = recheck.unseen(invoices.judged(payment_ids, PolicyVersion.current().policy))
    ids = set(Payment.objects.filter(CHECKED_AND_OPEN, pk__in=new).values_list("pk", flat=True))
    findings.store({pk: new[pk] for pk in sorted(ids.intersection(payment_ids))})
    findings.send_back({pk: new[pk] for pk in sorted(ids.difference(payment_ids))}, NEW_FINDING)
    for batch_id in sorted(set(Payment.objects.filter(pk__in=payment_ids).values_list("batch", flat=True))):
        triage_linked(batch_id)


def _follow_up(kind: Event.Kind, payment: Payment, file: InvoiceFile, by: User | None) -> None:
    record(kind, payment, by=by, documents=[named(file)])
    policy = PolicyVersion.current().policy
    affected = {payment.pk, *file.backings.standing().values_list("payment", flat=True)}
    _raise(invoices.judged(affected, policy))
    _raise(invoices.missing(Payment.objects.filter(CHECKED_AND_OPEN, pk=payment.pk), policy))
    triage_linked(payment.batch_id)
    announce(payment.batch_id, sorted(affected), queue=False)
    push.changed("invoices")


def _raise(found: recheck.ByPayment, why: str = NEW_FINDING) -> None:
    """One that the checks have not reached yet is left alone: its run is matched when they have."""
    new = recheck.unseen(found)
    payments = Payment.objects.filter(pk__in=new).order_by("pk")
    findings.send_back({pk: new[pk] for pk in payments.filter(CHECKED_AND_OPEN).values_list("pk", flat=True)}, why)
    settled = list(payments.filter(status__in=(Status.REJECTED, Status.RELEASED)))
    findings.store({payment.pk: new[payment.pk] for payment in settled})
    if paid := [payment for payment in settled if payment.status == Status.RELEASED]:
        text = f"{alerts.were_released(paid)} before the invoice came, and the invoice does not agree."
        alerts.tell(deciders(), text, paid[0].get_absolute_url())

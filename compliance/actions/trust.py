"""Trust goes when its source goes. Call these only from inside an action."""

from collections.abc import Collection, Iterable
from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from compliance.actions import alerts, findings
from compliance.actions.audit import RULES, record
from compliance.actions.moves import announce, refresh_vendors
from compliance.actions.permissions import deciders
from compliance.checks import Standing
from compliance.history import call_backs, recheck
from compliance.history.entries import with_ids
from compliance.lifecycle.status import OPEN
from compliance.models import AuditHead, Decision, Event, Payment, PolicyVersion, Status, Vendor
from compliance.models.bulk import chunks

Payee = tuple[str, str]  # a vendor's key, and an account's. Either may be left blank.
APPROVALS = (Decision.Kind.FIRST_APPROVAL, Decision.Kind.APPROVED)
CHECKED_AND_OPEN = Q(status__in=OPEN) & ~Q(status=Status.SCREENING, checked=False)


def vouched_by(payments: QuerySet[Payment]) -> set[Payee]:
    """Ask before they are moved."""
    return set(payments.filter(vouches=True, amount__gt=0).values_list("vendor_key", "account_key"))


def take_back(payees: Collection[Payee], why: str) -> None:
    """What vouched for these has gone, with no blame attached, so only unreleased payments are looked at again."""
    _look_again(_paying(payees, CHECKED_AND_OPEN), why)
    _mark(payees)


def undo_approvals(payments: QuerySet[Payment], what_happened: str) -> None:
    """A person has reopened or rejected these. If they were ever approved, all that has passed since is in doubt."""
    approvals = Decision.objects.filter(payment__in=payments, kind__in=APPROVALS, payment__amount__gt=0)
    if not (first := approvals.order_by("pk").first()):
        return
    payees = set(approvals.values_list("payment__vendor_key", "payment__account_key"))
    live = CHECKED_AND_OPEN | Q(status=Status.RELEASED, vouches=True)
    suspects = _paying(payees, live & _could_lean_on(first.at)) - set(payments.values_list("pk", flat=True))
    why = f"It passed on the approval of {first.payment}, which has since been {what_happened}."
    _look_again(suspects, why, once_known={vendor for vendor, _ in payees})
    _mark(payees)


def catch_up(payments: QuerySet[Payment], since: int) -> None:
    """For payments that were checked outside the lock, from when the log stood at `since`."""
    doubted = Vendor.objects.filter(doubted_at__gt=since).values_list("key", flat=True)
    if doubted.exists():
        suspects = payments.filter(CHECKED_AND_OPEN, vendor_key__in=doubted, amount__gt=0)
        why = "Trust in its vendor was taken back while it was being screened."
        _look_again(suspects.values_list("pk", flat=True), why, once_known=set(doubted))


def _could_lean_on(approved_at: datetime) -> Q:
    screenings = Event.objects.filter(at__gte=approved_at, kind__in=(Event.Kind.SCREENED, Event.Kind.UPLOADED))
    shares_a_call = Exists(Decision.objects.filter(payment=OuterRef("pk"), call_back__isnull=False))
    return Q(batch__in=screenings.values("batch")) | Q(shares_a_call)


def _paying(payees: Collection[Payee], condition: Q) -> set[int]:
    found: set[int] = set()
    payments = Payment.objects.revealed().filter(condition, amount__gt=0)
    for chunk in chunks(payees):
        vendors, accounts = zip(*chunk, strict=True)
        for theirs in (Q(vendor_key__in=vendors), Q(account_key__in=accounts, account_key__gt="")):
            found.update(payments.filter(theirs).values_list("pk", flat=True))
    return found


def _mark(payees: Collection[Payee]) -> None:
    sequence = AuditHead.current().sequence
    for keys in chunks({vendor for vendor, _ in payees}):
        Vendor.objects.filter(key__in=keys).update(doubted_at=sequence)


def _look_again(suspects: Iterable[int], why: str, once_known: Collection[str] = ()) -> None:
    entries = with_ids(suspects)
    policy, lapsed = PolicyVersion.current().policy, _lapsed([entry.id for entry in entries if entry.trusted])
    found = recheck.unfounded(entries, policy, lapsed=lapsed, once_known=once_known)
    paid = {entry.id for entry in entries if entry.standing is Standing.PAID} & found.keys()
    findings.send_back({pk: new for pk, new in found.items() if pk not in paid}, why)
    if paid:
        findings.store({pk: found[pk] for pk in paid})
        _show_released(sorted(paid), why)


def _lapsed(ids: list[int]) -> list[int]:
    """Those whose approval rests on a call-back that has fallen."""
    called = Payment.objects.with_decisions().filter(decisions__call_back__isnull=False).distinct()
    payments = (payment for chunk in chunks(ids) for payment in called.filter(pk__in=chunk))
    return [payment.pk for payment in payments if payment.call_back and not call_backs.stands(payment.call_back)]


def _show_released(ids: list[int], why: str) -> None:
    """They cannot be stopped any more, but they vouch no longer, and everyone who could ring the bank is told."""
    payments = [payment for chunk in chunks(ids) for payment in Payment.objects.filter(pk__in=chunk).order_by("pk")]
    for payment in payments:
        Payment.objects.filter(pk=payment.pk).update(vouches=False)
        Decision.objects.create(payment=payment, kind=Decision.Kind.TRUST_LOST, note=why)
        record(Event.Kind.TRUST_LOST, payment, by=RULES, note=why)
        announce(payment.batch_id, [payment.pk], queue=False)
    refresh_vendors({payment.vendor_key for payment in payments})
    first, what = payments[0], alerts.were_released(payments)
    text = f"{what} on trust that has been taken back. If it is fraud, ask the bank to recall the money now."
    alerts.tell(deciders(), text, reverse("vendor", args=[Vendor.objects.get(key=first.vendor_key).pk]))

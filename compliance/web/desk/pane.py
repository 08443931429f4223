"""Everything that a reviewer needs to decide one payment."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Prefetch, Q
from django.shortcuts import get_object_or_404

from compliance.actions.permissions import May, allows
from compliance.checks.catalogue import OF_THE_GROUP
from compliance.checks.spending import Payee
from compliance.history import checked, group
from compliance.history.lives import life_of, with_lives
from compliance.models import (
    BankException,
    Conversation,
    Event,
    Finding,
    Match,
    Message,
    Payment,
    Status,
    User,
    Vendor,
)
from compliance.web.desk.awaited import Awaited
from compliance.web.desk.chart import chart_of, months_of
from compliance.web.desk.comparison import Difference, differences
from compliance.web.desk.invoice_viewer import Invoices
from compliance.web.desk.offers import Offers
from compliance.web.desk.queue_lists import QueueLists
from compliance.web.desk.together import Together
from compliance.web.desk.turns import Turn, turns_of

CHECKED = (Event.Kind.SCREENED, Event.Kind.TRIAGED, Event.Kind.RULES_ONLY, Event.Kind.CARRIED_OVER)


@dataclass(frozen=True)
class ShownFinding:
    finding: Finding
    matches: list[Payment]
    differences: list[Difference]
    elsewhere: list[tuple[str, str]]  # its matches in the viewer's other companies


def pane_context(pk: int, lists: QueueLists, *, list_all: bool = False) -> dict[str, Any]:
    user = lists.user
    links = Prefetch("findings__links", Match.objects.select_related("counterpart__batch"))
    payments = with_lives(Payment.objects.revealed()).with_invoices().select_related("assigned_to")
    payment = get_object_or_404(payments.prefetch_related(links), pk=pk)
    deciding, timeline = payment.status == Status.NEEDS_REVIEW and allows(user, May.DECIDE), _timeline(payment)
    waits = payment.status == Status.NEEDS_REVIEW
    asked_with = lists.asked_with([payment]) if waits else Payment.objects.none()
    together, approvers = Together.of(payment, asked_with, list_all=list_all), lists.approvers
    offers = Offers.of(payment, user, approvers)
    life = (offers.life if offers else life_of(payment, approvers.book)) if waits and approvers.are_named else None
    months = months_of(together.payments) if _is_about_a_total(together.payments) else None
    is_checked = any(event.kind in CHECKED for event in timeline)
    conversation = Conversation.objects.filter(payment=payment).first()
    advice = conversation.advice if conversation else None
    evidence = [_evidence(payment, finding, user) for finding in payment.findings.all()]
    invoices = Invoices.of(payment, user, office_has_any=lists.office.has_invoices)
    return {
        "topics": _topics(
            [*together.payments, *(match for shown in evidence for match in shown.matches)], invoices, conversation
        ),
        "office": lists.office,
        "payment": payment,
        "batch": payment.batch,
        "extra": (payment.extra or {}).items(),
        "vendor": Vendor.objects.filter(key=payment.vendor_key).first(),
        "evidence": evidence,
        "checked": checked.of(payment, among_invoices=invoices.office_has_any) if is_checked else None,
        "together": together,
        "deciding": deciding,
        "offers": offers,
        "awaited": life and Awaited.of(life, approvers),
        "linked": {link.kind: link.earlier for link in payment.links.prefetch_related("earlier__batch")},
        "colleagues": approvers.people.values() if deciding else [],
        "invoices": invoices,
        "months": months,
        "chart": None if months else chart_of(payment.vendor_key, payment.currency, payment),
        "timeline": timeline,
        "exceptions": _open_exceptions(payment, timeline),
        "conversation": conversation,
        "exchange": _exchange(conversation) if conversation else [],
        "cited": Payment.objects.filter(pk__in=advice.data["cites"] if advice else []).order_by("date", "pk"),
    }


def _topics(shown: list[Payment], invoices: Invoices, conversation: Conversation | None) -> list[str]:
    """The hints that make the pane stale. The first payment is its own."""
    topics = ["payments", *(f"payment-{payment.pk}" for payment in shown)]
    topics.append(conversation.topic if conversation else f"transcript-{shown[0].batch_id}")
    if shown[0].status == Status.NEEDS_REVIEW:
        topics += ["policy", *([f"questions-{shown[0].batch_id}"] if shown[0].question else [])]
    if invoices.is_being_read:
        topics.append("invoices")
    return topics


def _evidence(payment: Payment, finding: Finding, user: User) -> ShownFinding:
    elsewhere = group.open_to(user, finding.facts["entries"]) if finding.check_name in OF_THE_GROUP else []
    matches = finding.counterparts
    return ShownFinding(finding, matches, differences(payment, finding, matches[0] if matches else None), elsewhere)


def _is_about_a_total(together: list[Payment]) -> bool:
    findings = together[0].findings.all() if together[0].status == Status.NEEDS_REVIEW else ()
    return any(each.check_name == "unusual_spending" or (together[1:] and Payee.asks(each.group)) for each in findings)


def _exchange(conversation: Conversation) -> list[Turn]:
    """What the pane shows of a transcript: each question with its answer, what went wrong, and any tool that waits."""
    return [
        turn
        for turn in turns_of([conversation])[conversation.pk]
        if turn.is_of_a_question or turn.waiting or turn.message.kind == Message.Kind.NOTICE
    ]


def _open_exceptions(payment: Payment, timeline: list[Event]) -> list[BankException]:
    if not (raised := [event for event in timeline if event.kind == Event.Kind.EXCEPTION_RAISED]):
        return []
    ends = [end for event in raised for pair in event.facts["exceptions"] for end in pair]
    nearby = BankException.objects.open().filter(Q(payment=payment) | Q(payment=None), pk__range=(min(ends), max(ends)))
    return [each for each in nearby if any(first <= payment.pk <= last for first, last in each.payment_ids)]


def _timeline(payment: Payment) -> list[Event]:
    """Its own events, and those that name it of each batch that has listed it."""
    places = [*((each.batch_id, each.row) for each in payment.sightings.all()), (payment.batch_id, payment.row)]
    chunks = (Q(batch=batch, facts__rows__0__lte=row, facts__rows__1__gte=row) for batch, row in places)
    of_batch = Q(payment=None) & Q(~Q(kind=Event.Kind.SCREENED), *chunks, _connector=Q.OR)
    arrivals = (Event.Kind.UPLOADED, Event.Kind.IMPORTED)
    events = Event.objects.filter(
        Q(payment=payment) | of_batch, batch__in=[batch for batch, _ in places]
    ).select_related("actor")
    return [
        event
        for event in events
        if event.payment_id
        or event.kind in arrivals
        or any(first <= payment.pk <= last for first, last in event.facts.get("payments", []))
    ]

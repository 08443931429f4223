"""One decision and a bulk decision are the same request: each payment comes as `seen=ID:VERSION`."""

import re
from collections.abc import Callable
from functools import partial

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django_htmx.http import trigger_client_event

from compliance.actions import decisions, holds
from compliance.actions.audit import ChangedMeanwhile, Refused
from compliance.actions.permissions import May
from compliance.checks.wording import day
from compliance.lifecycle import Call
from compliance.models import Decision, Payment, Status
from compliance.web.access import Request, needs
from compliance.web.desk.payments import NoteForm
from compliance.web.desk.queue_lists import QueueLists
from compliance.web.desk.together import sums_of
from compliance.web.replies import cleaned, done, notice

SEEN = re.compile(r"([0-9]{1,18}):([0-9]{1,9})")


class ApprovalForm(NoteForm):
    called = forms.CharField(label="Who confirmed it", max_length=200, required=False)
    phone = forms.CharField(max_length=50, required=False)
    called_at = forms.DateTimeField(label="When you called", required=False)
    not_same_party = forms.BooleanField(required=False)


class HoldForm(forms.Form):
    reason = forms.CharField(label="Reason", max_length=2000)
    until = forms.DateField(label="Until")


@needs(May.DECIDE, "POST")
def approve(request: Request) -> HttpResponse:
    form = cleaned(ApprovalForm(request.POST))
    call_back = Call(form["called"], form["phone"], form["called_at"] or timezone.now()) if form["called"] else None
    decide = partial(decisions.approve, note=form["note"], call_back=call_back, not_same_party=form["not_same_party"])
    payments = _once(request, decide, Decision.Kind.FIRST_APPROVAL, Decision.Kind.APPROVED)
    halfway = sum(payment.status == Status.NEEDS_REVIEW for payment in payments)
    rest = " Someone else must approve it too." if len(payments) == 1 else f" {halfway} need another approval."
    return _decided(request, payments, f"Approved {_described(payments)}.{rest if halfway else ''}")


@needs(May.DECIDE, "POST")
def reject(request: Request) -> HttpResponse:
    decide = partial(decisions.reject, note=cleaned(NoteForm(request.POST))["note"])
    payments = _once(request, decide, Decision.Kind.REJECTED)
    return _decided(request, payments, f"Rejected {_described(payments)}.")


@needs(May.DECIDE, "POST")
def hold(request: Request) -> HttpResponse:
    form = cleaned(HoldForm(request.POST))
    payments = _once(request, partial(holds.hold, note=form["reason"], until=form["until"]), Decision.Kind.HELD)
    return _decided(request, payments, f"Held {_described(payments)} until {day(form['until'])}.")


@needs(May.DECIDE, "POST")
def reopen(request: Request) -> HttpResponse:
    """It undoes whatever was last done, a hold too."""
    is_held = Payment.objects.filter(pk__in=list(_seen(request))[:1], status=Status.HELD).exists()
    decide = partial(holds.resume if is_held else decisions.reopen, note=cleaned(NoteForm(request.POST))["note"])
    payments = _once(request, decide, Decision.Kind.REOPENED, Decision.Kind.RESUMED)
    response = done(request, f"{'Brought back' if is_held else 'Reopened'} {_described(payments)}.")
    return trigger_client_event(response, "reopened", {"id": payments[0].pk, "target": "body"})


@needs(May.DECIDE, "POST")
def confirm(request: Request) -> HttpResponse:
    """State the count and the sum before a bulk decision."""
    ids = _ticked(request)
    if len(ids) > decisions.MOST_AT_ONCE:
        raise Refused(
            f"That is {len(ids):,} payments. One decision covers {decisions.MOST_AT_ONCE} at most, so tick fewer."
        )
    payments = list(Payment.objects.filter(pk__in=ids).prefetch_related("findings").order_by("-stake", "pk"))
    if not payments:
        raise Refused("Tick some payments that are still waiting.")
    return render(request, "desk/queue/confirm.html", {"payments": payments, "sums": sums_of(payments)})


def _ticked(request: Request) -> list[int]:
    """A tick in the queue stands for its question, or for its own part where some have been unticked: `ID:PART`."""
    parts = {int(pk): part for pk, part in SEEN.findall(request.POST.get("parts", ""))}
    ticked = list(Payment.objects.waiting().filter(pk__in=_seen(request)))
    wanted = {(each.batch_id, each.question, parts.get(each.pk)) for each in ticked}
    others = QueueLists(request.user).asked_with(ticked).values_list("pk", "batch", "question")
    return [each.pk for each in ticked] + [pk for pk, *question in others if (*question, parts.get(pk)) in wanted]


def _seen(request: Request) -> dict[int, int]:
    pairs = [SEEN.fullmatch(value) for value in request.POST.getlist("seen")]
    if not all(pairs):
        raise Refused("The request does not say which payments were on the screen.")
    return {int(pair[1]): int(pair[2]) for pair in pairs if pair}


def _once(request: Request, decide: Callable[..., list[Payment]], *kinds: Decision.Kind) -> list[Payment]:
    """A request that comes twice, from a double click or a retry, gets the same answer twice."""
    seen = _seen(request)
    try:
        return decide(seen, by=request.user)
    except ChangedMeanwhile:
        payments = list(Payment.objects.filter(pk__in=seen).with_decisions().order_by("pk"))
        for payment in payments:
            last = [(each.by_id, each.kind in kinds) for each in payment.decisions.all()][-1:]
            is_live = payment.status in (Status.NEEDS_REVIEW, Status.HELD, Status.APPROVED, Status.REJECTED)
            if not is_live or payment.version != seen[payment.pk] + 1 or last != [(request.user.pk, True)]:
                raise
        return payments


def _described(payments: list[Payment]) -> str:
    return str(payments[0]) if len(payments) == 1 else f"{len(payments)} payments"


def _decided(request: Request, payments: list[Payment], message: str) -> HttpResponse:
    if not request.htmx:
        return done(request, message)
    return notice(request, message, "success", "desk/queue/decided.html", payments=payments, undoable=True)


urlpatterns = [
    path("decisions/approve/", approve, name="approve"),
    path("decisions/reject/", reject, name="reject"),
    path("decisions/hold/", hold, name="hold"),
    path("decisions/reopen/", reopen, name="reopen"),
    path("decisions/confirm/", confirm, name="confirm"),
]

"""A person parks payments until a day. They then wait for review again, and no earlier approval counts."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from typing import Any

from django.utils import timezone

from compliance import history
from compliance.actions import alerts, conversations, decisions, findings, trust
from compliance.actions.audit import RULES, Refused, action
from compliance.actions.moves import move, settle
from compliance.checks.wording import day
from compliance.dispatch import jobs
from compliance.history import recheck
from compliance.lifecycle import Act
from compliance.models import Job, Payment, PolicyVersion, Status, User

JOB = "end_hold"
LONGEST = timedelta(days=366)


@action
def hold(seen: Mapping[int, int], *, by: User, note: str, until: date) -> list[Payment]:
    """Holding a payment again gives it a new day and reason."""
    note, payments, policy = note.strip(), Payment.objects.filter(pk__in=seen), PolicyVersion.current().policy
    lives = decisions.allowed(Act.HOLD, seen, by, note)
    if not policy.today() < until <= policy.today() + LONGEST:
        raise Refused("Choose a day from tomorrow to a year from now.")
    payees = trust.vouched_by(payments)
    terms: dict[str, Any] = {"note": note, "until": until}
    move(payments, Act.HOLD, by=by, decision=terms, each=dict.fromkeys(seen, terms))
    conversations.note_decisions(payments, Status.HELD, by=by, text=f"Until {day(until)}. {note}")
    trust.take_back(payees, "It passed on the approval of a payment that has since been put on hold.")
    jobs.enqueue_many(JOB, dict.fromkeys(seen, 0), jobs.Lane.QUICK, at=_start_of(until))
    decisions.tell_the_overruled(lives, by, "held", note)
    return decisions.finish(seen)


@action
def resume(seen: Mapping[int, int], *, by: User, note: str = "") -> list[Payment]:
    for payment in decisions.allowed(Act.RESUME, seen, by, note.strip()):
        _bring_back(payment, by, note.strip())
    Job.objects.filter(kind=JOB, subject__in=seen, token=None).delete()
    return decisions.finish(seen)


@action
def end_when_due(lease: jobs.Lease) -> None:
    """The payment may have been brought back, decided, withdrawn or held for longer since the job was made."""
    lease.hold()
    payment = Payment.objects.with_decisions().get(pk=lease.subject)
    if not (held := payment.hold):
        return
    assert held.until
    if (early := (_start_of(held.until) - timezone.now()).total_seconds()) > 0:
        raise jobs.Later(early)
    _bring_back(payment, None, f"Its hold has ended. The reason was: “{held.note}”")
    settle(payment.batch_id)


def _bring_back(payment: Payment, by: User | None, note: str) -> None:
    one, held = Payment.objects.filter(pk=payment.pk), payment.hold
    if held and held.by_id and held.by != by:
        how = f"{by} has ended your hold on {payment}." if by else f"{payment}, which you held, is back in the queue."
        alerts.tell([held.by_id], how, payment.get_absolute_url())
    move(one, Act.RESUME, by=by or RULES, decision={"note": note}, note=note)
    conversations.note_decisions(one, Status.NEEDS_REVIEW, by=by, text=note)
    findings.store(recheck.afresh(history.entries_of(one), PolicyVersion.current().policy))


def _start_of(until: date) -> datetime:
    return datetime.combine(until, time.min, PolicyVersion.current().policy.zone)

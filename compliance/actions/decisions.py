"""A person approves, rejects or reopens. `seen` is each payment's id and the version that was on the screen.

A decision on several payments is taken for all of them or for none.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from compliance import history
from compliance.actions import alerts, backings, conversations, findings, repeats, trust
from compliance.actions.approvers import Approvers
from compliance.actions.audit import ChangedMeanwhile, Refused, action, record
from compliance.actions.moves import announce, move, settle
from compliance.actions.permissions import May, require
from compliance.checks import accounts
from compliance.checks.wording import day
from compliance.history import call_backs, recheck
from compliance.history.lives import life_of, with_lives
from compliance.lifecycle import Act, Call, Life, controls, refusal
from compliance.lifecycle.approvals import Approval
from compliance.models import CallBack, Clearance, Decision, Event, Payment, PolicyVersion, Status, User

MOST_AT_ONCE = 200

Facts = dict[str, Any]


class Completion(NamedTuple):
    """Last approvals that are alike in this are stored together."""

    call_back: CallBack | None
    deputy_for_id: int | None
    self_approved: bool


@action
def approve(
    seen: Mapping[int, int], *, by: User, note: str = "", call_back: Call | None = None, not_same_party: bool = False
) -> list[Payment]:
    approvers, lives = Approvers(), allowed(Act.APPROVE, seen, by, note.strip(), call_back)
    attempt = approvers.attempt(by.pk, note.strip(), call_back)
    if len({(payment.vendor_key, payment.account_key) for payment, life in lives.items() if life.wants_call_back}) > 1:
        raise Refused("These payments go to several new bank accounts, and each account needs a call-back of its own.")
    completed: dict[Completion, dict[int, Facts]] = defaultdict(dict)
    for payment, life in lives.items():
        confirmed = _record_call(payment, call_back, by) if life.wants_call_back else call_backs.covering(payment)
        approval = controls.approval_of(life, attempt)
        facts: Facts = {"note": attempt.note, "call_back": confirmed and confirmed.facts}
        facts |= {"override": bool(controls.override_question(life)), **_under_rules(life, approval, approvers)}
        if controls.is_the_last(life, attempt):
            facts |= {"first_approver": life.first_approver, "findings": _checks(payment)}
            facts |= {"after": payment.approved_by} if len(life.approvals) > 1 else {}
            how = Completion(confirmed, approval.deputy_for, controls.is_self_approval(life, attempt))
            completed[how][payment.pk] = facts
        else:
            decision = {"note": attempt.note, "call_back": confirmed, "deputy_for_id": approval.deputy_for}
            _approve_in_part(payment, life, by, decision, facts)
    for how, each in completed.items():
        _complete(each, how, by, attempt.note)
    for payment in lives if not_same_party else ():
        _clear_sanctions(payment, by, attempt.note)
    return finish(seen)


@action
def reject(seen: Mapping[int, int], *, by: User, note: str) -> list[Payment]:
    note, payments = note.strip(), Payment.objects.filter(pk__in=seen)
    each = {payment.pk: {"findings": _checks(payment)} for payment in allowed(Act.REJECT, seen, by, note)}
    move(payments, Act.REJECT, by=by, decision={"note": note}, each=each, note=note, self_approved=False)
    conversations.note_decisions(payments, Status.REJECTED, by=by, text=note)
    repeats.free(payments, "rejected")
    trust.undo_approvals(payments, "rejected")
    _check_other_lines(payments.filter(amount__lt=0).exclude(invoice_key=""))
    backings.check_again(seen)
    return finish(seen)


@action
def reopen(seen: Mapping[int, int], *, by: User, note: str = "") -> list[Payment]:
    """Undo decisions, automatic ones and first approvals too, and check for what has happened since."""
    note, payments = note.strip(), Payment.objects.filter(pk__in=seen)
    lives = allowed(Act.REOPEN, seen, by, note)
    move(payments, Act.REOPEN, by=by, decision={"note": note}, each={pk: {"note": note} for pk in seen})
    conversations.note_decisions(payments, Status.NEEDS_REVIEW, by=by, text=note)
    trust.undo_approvals(payments, "reopened")
    findings.store(recheck.afresh(history.entries_of(payments.order_by("pk")), PolicyVersion.current().policy))
    backings.check_again(seen)
    tell_the_overruled(lives, by, "reopened", note)
    return finish(seen)


def where_it_stands(payment: Payment) -> str:
    """For someone who comes too late to decide it."""
    if payment.decided_by and payment.status in (Status.APPROVED, Status.REJECTED):
        return f"{payment.decided_by} has already {payment.status} it."
    if (held := payment.hold) and held.until:
        return f"{held.by} has put it on hold until {day(held.until)}."
    if payment.status != Status.NEEDS_REVIEW:
        return f"It is now {payment.get_status_display().lower()}."
    if payment.approvals[1:]:
        return f"{payment.approved_by} have approved it by now. Look again."
    if payment.first_approver:
        return f"{payment.first_approver} has given the first approval since you opened it. Look again."
    return "It has changed since you opened it. Look again."


def allowed(act: Act, seen: Mapping[int, int], by: User, note: str, call: Call | None = None) -> dict[Payment, Life]:
    """Inside an action. It refuses unless this person may do this to all of them."""
    require(by, May.DECIDE)
    if not 0 < len(seen) <= MOST_AT_ONCE:
        raise Refused(f"Choose from 1 to {MOST_AT_ONCE} payments.")
    payments = with_lives(Payment.objects.revealed().filter(pk__in=seen))
    approvers = Approvers()
    attempt = approvers.attempt(by.pk, note, call)
    lives = {payment: life_of(payment, approvers.book) for payment in payments.order_by("pk")}
    if len(lives) != len(seen):
        raise Refused("There is no such payment.")
    for payment in lives:
        if payment.version != seen[payment.pk]:
            raise ChangedMeanwhile(f"{payment}: {where_it_stands(payment)} Nothing of yours was recorded.")
    for payment, life in lives.items():
        if refused := refusal(act, life, attempt):
            raise Refused(f"{payment}: {refused.text}")
    return lives


def _check_other_lines(credits: QuerySet[Payment]) -> None:
    """Without its credit line, an invoice comes to more."""
    for batch, number, vendor, invoice in sorted(
        set(credits.values_list("batch", "batch__number", "vendor_key", "invoice_key"))
    ):
        lines = Payment.objects.filter(trust.CHECKED_AND_OPEN, batch=batch, vendor_key=vendor, invoice_key=invoice)
        if entries := history.entries_of(lines.order_by("row")):
            found = recheck.as_one_invoice(entries, PolicyVersion.current().policy, before=number)
            findings.send_back(found, "A credit line of its invoice was rejected.")


def _record_call(payment: Payment, call: Call | None, by: User) -> CallBack:
    change = call_backs.change_in(payment)
    assert call and change
    vendor_key = accounts.vendor_of(change.group)
    return CallBack.objects.create(
        payment=payment, vendor_key=vendor_key, account_key=payment.account_key, caller=by.name, **vars(call)
    )


def _under_rules(life: Life, approval: Approval, approvers: Approvers) -> Facts:
    """What the verifier needs to count the approvals again."""
    if not life.needs:
        return {}
    away = approvers.people[approval.deputy_for].name if approval.deputy_for else None
    policy = approvers.version.number
    return {"policy": policy, "needs": life.needs.facts, "approval": approval._asdict(), "as_deputy_for": away}


def _approve_in_part(payment: Payment, life: Life, by: User, decision: Facts, facts: Facts) -> None:
    Decision.objects.create(payment=payment, kind=Decision.Kind.FIRST_APPROVAL, by=by, **decision)
    Payment.objects.filter(pk=payment.pk).update(version=F("version") + 1)
    kind = Event.Kind.PART_APPROVAL if life.needs.rules or life.approvals else Event.Kind.FIRST_APPROVAL
    record(kind, payment, by=by, **facts)
    announce(payment.batch_id, [payment.pk])


def _complete(each: Mapping[int, Facts], how: Completion, by: User, note: str) -> None:
    payments, alone = Payment.objects.filter(pk__in=each), how.self_approved
    move(payments, Act.APPROVE, by=by, decision={"note": note, **how._asdict()}, each=each, self_approved=alone)
    text = f"(Self-approved.) {note}".strip() if alone else note
    conversations.note_decisions(payments, Status.APPROVED, by=by, text=text)


def _clear_sanctions(payment: Payment, by: User, note: str) -> None:
    approval = Decision.objects.filter(payment=payment).latest("pk")
    for finding in payment.findings.all():
        if finding.check_name == "sanctions":
            for entry in finding.facts["entries"]:
                Clearance.objects.create(vendor_key=payment.vendor_key, entry=entry, decision=approval)
            record(Event.Kind.SANCTIONS_CLEARED, payment, by=by, note=note, match=finding.facts)


def tell_the_overruled(lives: Mapping[Payment, Life], by: User, did: str, note: str) -> None:
    theirs = defaultdict(list)
    for payment, life in lives.items():
        for person in life.have_decided - {by.pk}:
            theirs[person].append(payment)
    for person, (first, *others) in theirs.items():
        verb = "rejected" if (first.status, first.decided_by_id) == (Status.REJECTED, person) else "approved"
        what = f"{first} and {len(others)} more, which you had decided" if others else f"{first}, which you had {verb}"
        alerts.tell([person], f"{by} {did} {what}{f': “{note}”' if note else '.'}", first.get_absolute_url())


def _checks(payment: Payment) -> list[str]:
    return [finding.check_name for finding in payment.findings.all()]


def finish(seen: Mapping[int, int]) -> list[Payment]:
    decided = list(Payment.objects.filter(pk__in=seen).order_by("pk"))
    settle(*{payment.batch_id for payment in decided})
    return decided

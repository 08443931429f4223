"""The lines that nothing accounts for yet, and all that could."""

import sys
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta

from django.db.models import Exists, Min, OuterRef, Q, QuerySet

from compliance.checks import Policy
from compliance.history.bank import accounts, payments
from compliance.matching import Books, Doubt, Kind, Line, Rule, expected, sentences
from compliance.matching.days import LATELY, LATEST
from compliance.models import (
    BankException,
    BankLine,
    Batch,
    Clearing,
    Match,
    Payment,
    Return,
    SetAsideRule,
    Status,
    chain,
)

MANY_AMOUNTS = 5000  # past this, it is quicker to fetch every recent payment
TOLD = ("name", "account", "remittance", "end_to_end", "customer_reference", "batch_reference", "file_reference")
_LINE = ("pk", "day", "amount", "currency", *TOLD, "reason", "covers", "file__last_release")


def lines_of(stored: QuerySet[BankLine]) -> list[Line]:
    rows = stored.order_by("pk").values_list(*_LINE).iterator(5000)
    return [
        Line(pk, day, abs(amount), sys.intern(currency), sys.intern(name), sys.intern(account), *rest)
        for pk, day, amount, currency, name, account, *rest in rows
    ]


def open_lines() -> tuple[list[Line], list[Line]]:
    """Debits, and then credits and returns."""
    stored = BankLine.objects.filter(state=BankLine.State.OPEN)
    return lines_of(stored.filter(amount__lt=0)), lines_of(stored.filter(amount__gte=0))


def rules() -> list[Rule]:
    in_force = SetAsideRule.objects.filter(has_ended=False)
    return [Rule(*row) for row in in_force.values_list("pk", "words", "account", "most", "currency")]


def books_for(lines: Sequence[Line], policy: Policy) -> Books:
    covered = [stretch for each in accounts.coverage() for stretch in each.stretches]
    amounts, since = {line.amount for line in lines}, _before([line.day for line in lines], LATEST)
    runs = Batch.objects.runs().exclude(is_sample=True, state=Batch.State.WITHDRAWN)
    is_wide = len(amounts) > MANY_AMOUNTS or any(line.reason for line in lines)  # a return may lack its amount
    recent = Q(release__released_at__gte=since)
    awaited = Q(cleared_by=None) & (
        recent | Q(release__released_at__gte=_before([c.first_day for c in covered], LATELY))
    )
    places = payments.places().filter(release__batch__in=runs)
    released = payments.released(places.filter(awaited | (recent & (Q() if is_wide else _of(amounts)))), policy.zone)
    runs = runs.filter(uploaded_at__gte=since)
    stopped = Payment.objects.filter(batch__in=runs, status__in=payments.NOT_RELEASED)
    stopped = stopped if is_wide else stopped.filter(Q(amount__in=amounts) | Q(status=Status.REJECTED))
    return Books(
        payments=[*released, *payments.unreleased(stopped, policy.zone)],
        uploaded=list(payments.as_uploaded(runs, amounts, policy.zone)),
        rules=rules(),
        covered=covered,
        patience=timedelta(policy.clearing_days),
        first_paid=_first_paid({each.release for each in released if not each.debit}),
        given_up=_given_up(),
    )


def paid_again(doubts: Sequence[Doubt]) -> list[Doubt]:
    """Payments that were marked as returned and then paid again, though the first debit never came back."""
    asked = {each.id for doubt in doubts if doubt.kind == Kind.RETURNED for each in doubt.concerned}
    kept = {payment: place for payment, place in _never_back() if payment not in asked}
    reissues = Match.objects.filter(finding__rule="reissue", counterpart__in=kept)
    kept |= {again: kept[first] for again, first in reissues.values_list("finding__payment", "counterpart")}
    answered = BankException.objects.filter(kind=Kind.TWICE, state=BankException.State.CLOSED, line=OuterRef("line"))
    debits = Clearing.objects.filter(~Exists(answered), came_back=False, place__payment__in=kept.keys() - asked)
    places = payments.places().filter(pk__in=debits.values("place"))
    twice = (each for each in payments.released(places, UTC) if each.place > kept[each.id])
    lines = {line.id: line for line in lines_of(BankLine.objects.filter(pk__in=debits.values("line")))}
    return [
        Doubt(Kind.TWICE, sentences.paid_again(each), (lines[each[0].debit],), tuple(each))
        for each in expected.grouped(twice, lambda payment: payment.debit)
    ]


def _never_back() -> Iterable[tuple[int, int]]:
    """Each payment and place that is marked as returned though it was debited. A rejection brings no money back."""
    marked = Return.objects.filter(release=OuterRef("place__release"), payment=OuterRef("place__payment"))
    back = Clearing.objects.filter(place=OuterRef("place"), came_back=True).exclude(line__file__format="pain.002")
    returned = Return.objects.filter(payment__amount__gt=0).values("payment")
    debits = Clearing.objects.filter(came_back=False, place__payment__in=returned)
    return debits.filter(Exists(marked), ~Exists(back)).order_by("-place").values_list("place__payment", "place")


def _before(days: Sequence[date], span: timedelta) -> datetime:
    return datetime.combine(max(min(days, default=date(9000, 1, 1)), date.min + 2 * span) - span, time.min, UTC)


def _of(amounts: Collection[int]) -> Q:
    """Places whose payment, or whose debit, has one of the amounts."""
    debits = BankLine.objects.filter(amount__in=[-amount for amount in amounts])
    return Q(payment__amount__in=amounts) | Q(cleared_by__in=debits.values("pk"))


def _first_paid(releases: Collection[int]) -> dict[int, date]:
    debits = Clearing.objects.filter(place__release__in=releases, came_back=False)
    return dict(debits.values_list("place__release").annotate(Min("line__day")).order_by())


def _given_up() -> set[tuple[int, int]]:
    closed = BankException.objects.filter(kind=Kind.NOT_PAID, state=BankException.State.CLOSED)
    rows = closed.values_list("release", "payment_ids")
    return {(release, payment) for release, ranges in rows for payment in chain.from_ranges(ranges)}

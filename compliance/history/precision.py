"""How often people who looked at a check's findings agreed with it, and how much money it stopped."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum
from django.db.models.expressions import RawSQL

from compliance.checks import CHECKS, RULES
from compliance.history import sql
from compliance.lifecycle.status import DECIDED
from compliance.models import Finding, Link, Match, Payment, Status, prepared


@dataclass
class Precision:
    label: str
    reviewed: int = 0
    upheld: int = 0  # rejected by a person
    stopped: Counter[str] = field(default_factory=Counter)  # by a person or by the rules, in each currency
    rules: dict[str, "Precision"] = field(default_factory=dict)


def precision() -> list[Precision]:
    """Most reviewed first. A payment with several findings counts under each check."""
    checks: dict[str, Precision] = {}
    for check, rule, currency, reviewed, upheld, stopped in _counts():
        whole = checks.setdefault(check, Precision(CHECKS[check]))
        for record in [whole, whole.rules.setdefault(rule, Precision(RULES[rule]))] if rule else [whole]:
            record.reviewed += reviewed
            record.upheld += upheld
            record.stopped += Counter({currency: stopped or 0})
    return sorted(checks.values(), key=lambda record: -record.reviewed)


def money_stopped() -> dict[str, int]:
    rejected = Payment.objects.filter(status=Status.REJECTED).exclude(pk__in=_not_stopped())
    sums = rejected.values_list("currency").annotate(stopped=Sum("amount", filter=Q(amount__gt=0))).order_by("currency")
    return {currency: amount for currency, amount in sums if amount}


def _not_stopped() -> RawSQL:
    """Rejected payments whose money does not count."""
    return sql.each_of([pk for query in (_paid_all_the_same, _decided_again) for (pk,) in prepared.rows(query)])


def _paid_all_the_same() -> QuerySet[Any]:
    return Link.objects.filter(kind=Link.Kind.DESPITE, payment__status=Status.IMPORTED).values_list("earlier")


def _decided_again() -> QuerySet[Any]:
    """Of a bill that came again, only the last decision counts."""

    def same(*names: str) -> Q:
        return Q(*((f"finding__payment__{name}", F(f"counterpart__{name}")) for name in names))

    again = Match.objects.filter(
        same("vendor_key", "amount"),
        Q(finding__check_name="correction")
        | Q(same("invoice_key"), finding__check_name="previously_rejected", counterpart__invoice_key__gt=""),
        Q(finding__payment__status=Status.REJECTED) | same("account_key"),  # or what was stopped was a diversion
        counterpart__in=Payment.objects.filter(status=Status.REJECTED),
        finding__payment__status__in=DECIDED,
    )
    return again.order_by().values_list("counterpart")


def _counts() -> list[tuple[str, str, str, int, int, int | None]]:
    by_people, rejected = Q(payment__decided_by__isnull=False), Q(payment__status=Status.REJECTED)
    decided = Payment.objects.filter(decided_by__isnull=False).values("pk")
    stopped = Payment.objects.filter(status=Status.REJECTED).values("pk")
    earlier = Finding.objects.filter(
        payment=OuterRef("payment"), check_name=OuterRef("check_name"), pk__lt=OuterRef("pk")
    )
    either = decided.union(stopped, all=True)  # to leave out repeats, a recent SQLite reads every payment in order
    findings = Finding.objects.filter(~Exists(earlier), payment__in=either, payment__status__in=DECIDED)
    rows = findings.values_list("check_name", "rule", "payment__currency")
    counted = rows.annotate(
        reviewed=Count("pk", filter=by_people),
        upheld=Count("pk", filter=by_people & rejected),
        stopped=Sum("payment__amount", filter=rejected & Q(payment__amount__gt=0) & ~Q(payment__in=_not_stopped())),
    )
    return list(counted.order_by("check_name", "rule"))

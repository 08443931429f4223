"""The payments that one answer is for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from django.db.models import F, QuerySet

from compliance.actions.decisions import MOST_AT_ONCE
from compliance.checks.habits import memo_key
from compliance.history import sql
from compliance.models import Finding, Payment

LISTED = 10


@dataclass(frozen=True)
class Related:
    payment: Payment
    reasons: list[str]  # of its findings that differ from the ones shown in more than their figures


@dataclass(frozen=True)
class Together:
    payments: list[Payment]  # the one that is shown comes first
    listed: list[Related]
    unlisted: list[Payment]  # the smallest of many that are like it in payee and findings, and are only added up
    left_over: int  # past what one decision covers

    @classmethod
    def of(cls, payment: Payment, asked_with: QuerySet[Payment], *, list_all: bool) -> "Together":
        others = list(asked_with.order_by(F("row") + 0)[: MOST_AT_ONCE - 1])  # not through the index of rows
        reasons = _other_reasons(payment, others)
        alike = [other for other in others if other.pk not in reasons and _payee(other) == _payee(payment)]
        smallest = sorted(alike, key=attrgetter("stake"), reverse=True)[LISTED:]
        unlisted = set() if list_all or len(smallest) <= LISTED else set(smallest)
        return cls(
            payments=[payment, *others],
            listed=[Related(other, reasons.get(other.pk, [])) for other in others if other not in unlisted],
            unlisted=[other for other in others if other in unlisted],
            left_over=asked_with.count() - len(others) if len(others) == MOST_AT_ONCE - 1 else 0,
        )

    @property
    def sums(self) -> dict[str, int]:
        return sums_of(self.payments)

    @property
    def unlisted_sums(self) -> dict[str, int]:
        return sums_of(self.unlisted)


def sums_of(payments: Iterable[Payment]) -> dict[str, int]:
    sums: Counter[str] = Counter()
    for payment in payments:
        sums[payment.currency] += payment.amount
    return dict(sums)


def _payee(payment: Payment) -> tuple[str, str]:
    return payment.vendor_key, payment.account_key


def _other_reasons(payment: Payment, others: list[Payment]) -> dict[int, list[str]]:
    if not others:
        return {}
    said, reasons = {memo_key(finding.reason) for finding in payment.findings.all()}, defaultdict(list)
    theirs = Finding.objects.filter(payment__in=sql.each_of([other.pk for other in others]))
    for pk, reason in theirs.values_list("payment", "reason"):
        if memo_key(reason) not in said:
            reasons[pk].append(reason)
    return reasons

"""The total of a vendor's statement, paid as if it were one more invoice."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from functools import cache
from itertools import combinations
from operator import attrgetter

from compliance.checks import signs
from compliance.checks.entry import Entry
from compliance.checks.finding import MOST_MATCHES, Finding
from compliance.checks.habits import Habits
from compliance.checks.setting import Check, Setting
from compliance.checks.spending import Payee
from compliance.checks.wording import money
from compliance.money import PLACES

OLDEST_INVOICE = timedelta(100)
MOST_IN_A_ROW = 20
# A statement may skip an invoice. Picking among more than these, some sum would fit by chance.
LATEST, MOST_PICKED = 8, 4
DATE = attrgetter("date")
_STATEMENT = re.compile(r"\b(statement|stmt|kontoauszug)\b", re.IGNORECASE)


def prepare(setting: Setting) -> Check:
    rates = {rate for rate, times in Counter(map(_sum_of, setting.entries)).items() if times > 1}

    @cache
    def paid(payee: Payee) -> list[Entry]:
        return _to(payee, setting.vendors.habits(payee.vendor_key).recent)

    @cache
    def invoices(payee: Payee) -> list[Entry]:
        return sorted([*paid(payee), *_to(payee, setting.by_vendor.get(payee.vendor_key, ()))], key=DATE)

    def check(payment: Entry) -> Finding | None:
        if payment.amount * 10 < setting.general_limit(payment.currency):
            return None
        habits = setting.habits(payment)
        is_a_rate = payment.amount in habits.amounts.get(payment.currency, ()) or _sum_of(payment) in rates
        looks_like_one = _looks_like_a_statement(payment, habits)
        if habits.is_placeholder or not (looks_like_one or (_has_cents(payment) and not is_a_rate)):
            return None
        payee = setting.payee(payment)
        for parts in (_picked(payment, paid(payee)[-LATEST:]), _in_a_row(payment, invoices(payee))):
            if parts and payment.date - parts[0].date <= OLDEST_INVOICE and (looks_like_one or _are_distinct(parts)):
                return _finding(payment, parts, payee.question)
        return None

    return check


def _to(payee: Payee, vendors_own: Sequence[Entry]) -> list[Entry]:
    """For a payee whose name is no placeholder."""
    return [entry for entry in vendors_own if entry.currency == payee.currency and entry.amount > 0]


def _picked(payment: Entry, latest: Sequence[Entry]) -> Sequence[Entry]:
    """The fewest that add up to it, and of those the latest."""
    smaller = [entry for entry in latest if entry.amount < payment.amount]
    amounts = [entry.amount for entry in smaller]
    for count in range(2, MOST_PICKED + 1):
        if payment.amount in map(sum, combinations(amounts, count)):
            sets = combinations(smaller, count)
            return [each for each in sets if sum(entry.amount for entry in each) == payment.amount][-1]
    return ()


def _sum_of(payment: Entry) -> tuple[str, int]:
    return payment.vendor_key, payment.amount


def _looks_like_a_statement(payment: Entry, habits: Habits) -> bool:
    """It says so, or lacks the kind of number that the vendor's invoices have."""
    return bool(_STATEMENT.search(payment.memo)) or signs.has_a_strange_number(payment, habits.recent)


def _has_cents(payment: Entry) -> bool:
    """Whole sums add up to one another by chance."""
    return bool(payment.amount % 10 ** max(PLACES[payment.currency], 2))


def _in_a_row(payment: Entry, invoices: Sequence[Entry]) -> Sequence[Entry]:
    end = bisect_right(invoices, payment.date, key=DATE)
    others = [entry for entry in invoices[max(end - MOST_IN_A_ROW - 1, 0) : end] if entry is not payment]
    start = total = 0
    for last, entry in enumerate(others, 1):
        total += entry.amount
        while total > payment.amount:
            total -= others[start].amount
            start += 1
        if total == payment.amount and last - start > 1:
            return others[start:last]
    return ()


def _are_distinct(parts: Sequence[Entry]) -> bool:
    """Two months at one rate are no statement."""
    return len({part.amount for part in parts}) == len(parts)


def _finding(payment: Entry, parts: Sequence[Entry], group: str) -> Finding:
    reason = (
        f"{money(payment)} is exactly the sum of {len(parts)} other payments to {payment.vendor},"
        " so it may be the total of a statement and no invoice."
    )
    matches, facts = tuple(parts[:MOST_MATCHES]), {"parts": len(parts)}
    return Finding("statement_total", reason, matches=matches, facts=facts, group=group)

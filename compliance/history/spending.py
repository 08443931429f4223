"""What vendors have been paid day by day, added up by the database."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from sys import intern
from typing import Any

from compliance.checks import Entry, Policy
from compliance.checks.keys import vendor_key
from compliance.checks.past import around
from compliance.checks.spending import MONTH, REMEMBERED, Payee, Spent
from compliance.checks.unusual_spending import SMALLEST_IN_LIMIT
from compliance.history import sql
from compliance.history.entries import stored_day
from compliance.history.scope import Scope, between, other_than
from compliance.models.bulk import chunks


def spent(scope: Scope, vendor_keys: Collection[str], batch: Sequence[Entry], policy: Policy) -> list[Spent]:
    """In the currencies of the batch, and without its own payments."""
    own = (entry.id for entry in batch if entry.batch and entry.batch not in scope.hidden)
    period = between(around(batch, REMEMBERED.days)[0], around(batch, MONTH.days + 1)[1])
    limits = " ".join(f"WHEN '{code}' THEN {policy.limit(code):d}" for code in {entry.currency for entry in batch})
    columns = (
        f"vendor_key, vendor_id, currency, CAST(date AS text), ({scope.vouching}), decided_by_id IS NOT NULL,"
        f" amount > CASE currency {limits} END, status IN ('approved', 'released')"
    )
    where = f"{period} AND amount + 0 > 0 AND {scope.live} AND {other_than(own)}"
    days: list[Spent] = []
    for chunk in chunks(sorted(vendor_keys)):
        among, keys = sql.among("vendor_key", chunk)
        query = f"SELECT {columns}, SUM(amount) {sql.own_payments()} AND {among} AND {where}"
        days += _days(sql.rows(f"{query} GROUP BY 1, 2, 3, 4, 5, 6, 7, 8", [keys]))
    return days


def worth_adding_up(batch: Sequence[Entry], policy: Policy) -> set[str]:
    """The vendors with terms of their own, or with enough in the batch for a check to ask about their past."""
    sums: Counter[tuple[str, str]] = Counter()
    for entry in batch:
        sums[entry.vendor_key, entry.currency] += max(entry.amount, 0)
    limit = cache(policy.limit)
    large = {key for (key, currency), total in sums.items() if total * SMALLEST_IN_LIMIT >= limit(currency)}
    return large | {vendor_key(term.vendor) for term in policy.vendor_terms}


def _days(rows: Iterable[tuple[Any, ...]]) -> Iterator[Spent]:
    """There can be a million, so equal values are shared."""
    payee = cache(Payee)
    for key, vendor_id, currency, day, trusted, seen, over, passed, amount in rows:
        if over is not None:
            to = payee(intern(key), intern(vendor_id), intern(currency))
            yield Spent(to, stored_day(day), bool(trusted), bool(seen), bool(over), int(amount), bool(passed))

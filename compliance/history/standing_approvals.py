"""Standing approvals to suggest, for the vendors who are regularly paid more than the general limit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_CEILING, Context, Decimal

from django.db.models import Max, Q

from compliance.checks import Entry, Policy, StandingApproval
from compliance.checks.habits import Habits
from compliance.checks.lines import invoice_totals
from compliance.checks.policy import term_key
from compliance.history.entries import entries_of
from compliance.models import Payment, Tally
from compliance.money import to_decimal

YEAR = timedelta(365)
FEWEST_MONTHS = 2
RENEW_WITHIN = timedelta(30)
TIMES_BUSIEST_MONTH, TIMES_LARGEST_INVOICE = Decimal(2), Decimal("1.5")
MOST_IN_LIMITS = 50  # however regular, a larger invoice is worth a person's minute


@dataclass(frozen=True)
class Suggestion:
    approval: StandingApproval
    spared: int  # payments over the limit, in the latest year of history, that it would have covered
    busiest_month: int  # in minor units
    largest: int  # invoice


def suggest_standing_approvals(policy: Policy, today: date) -> list[Suggestion]:
    """Most reviews spared first. A vendor whose own terms still have a month to run is left alone."""
    settled = {own.key for own in policy.vendor_terms if own.expires > today + RENEW_WITHIN}
    paid = (
        entry
        for entry in _year_of_large_vendors(policy, today)
        if term_key(entry.vendor_key, entry.currency) not in settled
    )
    return sorted(suggestions(paid, policy, today + YEAR), key=lambda each: (-each.spared, each.approval.vendor))


def suggestions(oldest_first: Iterable[Entry], policy: Policy, expires: date) -> Iterator[Suggestion]:
    by_vendor = defaultdict(list)
    for entry in oldest_first:
        by_vendor[entry.vendor_key, entry.currency].append(entry)
    for (_, currency), paid in by_vendor.items():
        if not Habits(paid).is_placeholder and (suggestion := _suggestion(paid, policy.limit(currency), expires)):
            yield suggestion


def _year_of_large_vendors(policy: Policy, today: date) -> list[Entry]:
    """From half the limit, since an invoice's lines count together."""
    large = Q(pk__in=[])
    for currency in Tally.objects.values_list("currency", flat=True).distinct():
        large |= Q(currency=currency, amount__gt=policy.limit(currency) // 2)
    paid = Payment.objects.vouched_for().filter(amount__gt=0, date__lte=today)
    last = paid.filter(large).aggregate(last=Max("date"))["last"] or today
    year = paid.filter(date__gt=last - YEAR)
    return entries_of(year.filter(vendor_key__in=year.filter(large).values("vendor_key")).order_by("date", "pk"))


def _suggestion(paid: Sequence[Entry], limit: int, expires: date) -> Suggestion | None:
    months: Counter[date] = Counter()
    for entry in paid:
        months[entry.date.replace(day=1)] += entry.amount
    invoices = invoice_totals(paid)
    totals = [invoices[entry].total if entry in invoices else entry.amount for entry in paid]
    each = min(_rounded_up(max(totals) * TIMES_LARGEST_INVOICE), limit * MOST_IN_LIMITS)
    spared = sum(limit < total <= each for total in totals)
    if len(months) < FEWEST_MONTHS or not spared:
        return None
    covered: Counter[date] = Counter()
    for entry, total in zip(paid, totals, strict=True):
        covered[entry.date.replace(day=1)] += entry.amount if total <= each else 0
    currency, monthly = paid[0].currency, _rounded_up(max(covered.values()) * TIMES_BUSIEST_MONTH)
    approval = StandingApproval(
        vendor=paid[-1].vendor,
        currency=currency,
        monthly=to_decimal(monthly, currency),
        each=to_decimal(min(each, monthly), currency),
        expires=expires,
    )
    return Suggestion(approval, spared, max(months.values()), max(totals))


def _rounded_up(amount: Decimal) -> int:
    return int(Context(prec=2, rounding=ROUND_CEILING).plus(amount))

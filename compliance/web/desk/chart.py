"""A vendor's past as bars, drawn by the server as SVG."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median_low

from django.db.models import QuerySet, Sum

from compliance.checks.wording import day
from compliance.lifecycle.status import PAID
from compliance.models import Payment, Status
from compliance.money import display

WIDTH, HEIGHT = 240, 64
MONTHS = 12


@dataclass(frozen=True)
class Bar:
    title: str
    x: float
    y: float
    width: float
    height: float
    marked: bool


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    others: int  # the bars that are not marked
    since: date
    usual: int
    currency: str


def chart_of(vendor_key: str, currency: str, marked: Payment | None = None, most: int = 24) -> Chart | None:
    """A bar for each payment."""
    paid = _paid(vendor_key, currency)
    if marked:
        paid = paid.filter(date__lte=marked.date).exclude(pk=marked.pk)
    past = list(paid.order_by("-date").values_list("date", "amount")[:most])[::-1]
    if not past:
        return None
    titled = [(f"on {day(when)}", amount) for when, amount in past]
    bars = _bars(titled, (f"on {day(marked.date)}", marked.amount) if marked else None, currency)
    return Chart(bars, len(past), past[0][0], median_low(amount for _, amount in past), currency)


def months_of(asked: Sequence[Payment]) -> Chart | None:
    """A bar for each month, empty ones too, and one for these payments together."""
    first = asked[0]
    last = first.date.year * 12 + first.date.month - 1
    months = [date(count // 12, count % 12 + 1, 1) for count in range(max(last - MONTHS, 12), last + 1)]
    paid = _paid(first.vendor_key, first.currency).filter(date__range=(months[0], max(each.date for each in asked)))
    sums: Counter[date] = Counter()
    for when, amount in paid.values_list("date").annotate(Sum("amount")).order_by():  # as the index has them
        sums[when.replace(day=1)] += amount
    if not sums:
        return None
    titled = [(f"in {month:%B %Y}", sums.get(month, 0)) for month in months if month >= min(sums)]
    bars = _bars(titled, ("asked now", sum(each.amount for each in asked)), first.currency)
    return Chart(bars, len(titled), min(sums), median_low(sums.values()), first.currency)


def _paid(vendor_key: str, currency: str) -> QuerySet[Payment]:
    theirs = Payment.objects.revealed().filter(vendor_key=vendor_key, currency=currency, amount__gt=0)
    return theirs.filter(status__in=(*PAID, Status.APPROVED))


def _bars(past: Sequence[tuple[str, int]], marked: tuple[str, int] | None, currency: str) -> list[Bar]:
    sums = [*past, marked] if marked else past
    step, tallest = WIDTH / max(len(sums), 10), max(amount for _, amount in sums)
    bars = []
    for place, (when, amount) in enumerate(sums):
        height, title = max(1, round(HEIGHT * amount / tallest, 1)), f"{display(amount, currency)} {when}"
        x, y, width = round(place * step, 1), round(HEIGHT - height, 1), round(step * 0.72, 1)
        bars.append(Bar(title, x, y, width, height, marked=place == len(past)))
    return bars

"""An amount that a vendor is paid again and again, so that meeting it once more is no sign of a mistake."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import date
from operator import attrgetter
from statistics import median_low

from compliance.checks.duplicate.ledger import Ledger
from compliance.checks.duplicate.rhythm import gaps, is_early, steady_period
from compliance.checks.duplicate.run import Run
from compliance.checks.entry import LIVE, Entry

# What the payments of one fee have in common, besides their vendor and amount.
Kinship = Callable[[Entry], Hashable]
ANY: Kinship = attrgetter("vendor_id", "currency")
ONE_MEMO: Kinship = attrgetter("vendor_id", "currency", "memo")
ONE_NUMBER: Kinship = attrgetter("vendor_id", "currency", "invoice_key")

OFTEN = 3
ESTABLISHED = 6  # payments, over OFTEN days or more: too many to be accidents
A_WEEK = 7


class Pace:
    """The days on which a fee was paid, and how many times on each."""

    def __init__(self, dates: Iterable[date]) -> None:
        self._dates = sorted(dates)
        each_day = Counter(self._dates)
        self._gaps = sorted(gaps(list(each_day)))
        self.payments = len(self._dates)
        self.again_on_the_day = self.payments - len(each_day)
        self.is_established = self.payments >= ESTABLISHED and len(each_day) >= OFTEN
        turns = list(each_day.values())[1:]  # the look into the past may end part of the way through the first
        self.each_turn = median_low(turns or [0])
        even_turns = sum(abs(count - self.each_turn) <= self.each_turn / 4 for count in turns)
        # Only a fee that is as steady in number as in time, like a rent, has turns that one payment can upset.
        self.period = steady_period(list(each_day)) if even_turns >= 0.9 * len(turns) else None

    def between(self, one: date, other: date) -> int:
        return bisect_right(self._dates, max(one, other)) - bisect_left(self._dates, min(one, other))

    def times_within(self, days: int) -> int:
        """How many times it has come again on a later day, as soon as this."""
        return bisect_right(self._gaps, days)

    def often_comes_within(self, days: int) -> bool:
        if not days:
            return self.again_on_the_day >= OFTEN - 1 or self.times_within(2) >= ESTABLISHED
        soon = self.times_within(max(days + 1, A_WEEK))
        return soon > 0 and soon + self.again_on_the_day >= OFTEN


class Fee:
    def __init__(self, payments: Sequence[Entry]) -> None:
        self.trusted = Pace(entry.date for entry in payments if entry.trusted)
        self.live = Pace(entry.date for entry in payments if entry.standing in LIVE)

    def explains(self, payment: Entry, other: Entry, pace: Pace) -> bool:
        """Whether, at one of its two paces, it is usual for these payments to come so close."""
        days = payment.days_from(other)
        if pace.period is None:
            return pace.often_comes_within(days)
        if not is_early(days, pace.period) or (days > 0 and pace.times_within(days + 1) >= OFTEN):
            return True
        return max(self.live.between(payment.date, other.date), 2) <= pace.each_turn * 1.25


class Fees:
    """Each is worked out once, from the past and the whole batch."""

    def __init__(self, ledger: Ledger, run: Run) -> None:
        self._ledger = ledger
        self._run = run
        self._kin: dict[Hashable, dict[Hashable, list[Entry]]] = {}
        self._fees: dict[Hashable, Fee] = {}

    def of(self, entry: Entry, kinship: Kinship) -> Fee:
        key = entry.vendor_key, entry.amount, kinship, kinship(entry)
        if key not in self._fees:
            self._fees[key] = Fee(self._grouped(entry, kinship)[kinship(entry)])
        return self._fees[key]

    def _grouped(self, entry: Entry, kinship: Kinship) -> dict[Hashable, list[Entry]]:
        key = entry.vendor_key, entry.amount
        if (key, kinship) not in self._kin:
            grouped = self._kin[key, kinship] = defaultdict(list)
            for each in {*self._ledger.of_amount(entry), *self._run.of_amount(entry)}:
                grouped[kinship(each)].append(each)
        return self._kin[key, kinship]

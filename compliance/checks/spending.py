"""How much each payee has been paid, day by day."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple, Protocol

from compliance.checks.entry import LIVE, Entry

MONTH = datetime.timedelta(30)
REMEMBERED = datetime.timedelta(400)  # so that a yearly bill has its last one to be compared with


class Payee(NamedTuple):
    vendor_key: str
    person: str  # the vendor id, under a placeholder name such as "Sundry"
    currency: str

    @property
    def question(self) -> str:
        """The group of every finding about how much it gets, so that a reviewer answers for it once."""
        return ":".join(("sums", *self))

    @staticmethod
    def asks(group: str) -> bool:
        return group.startswith("sums:")


class Spent(NamedTuple):
    """The live payments of one day to one vendor that are alike in all of this. Credits are left out."""

    to: Payee  # with the vendor's ID, whether or not that tells payees apart
    date: datetime.date
    trusted: bool
    reviewed: bool  # a person approved them here
    over_limit: bool  # each is above the general limit
    amount: int
    passed: bool = False  # approved or released here

    @property
    def was_seen(self) -> bool:
        """Here, or by whoever signed for large payments before."""
        return self.reviewed or self.over_limit


class Dated(Protocol):
    @property
    def date(self) -> datetime.date: ...
    @property
    def amount(self) -> int: ...


def of_unstored(payments: Iterable[Entry], limit: Callable[[str], int]) -> list[Spent]:
    """A dry run's history is not in the database, which adds up the rest."""
    live = (entry for entry in payments if not entry.batch and entry.amount > 0 and entry.standing in LIVE)
    paid = ((Payee(entry.vendor_key, entry.vendor_id, entry.currency), entry) for entry in live)
    return [Spent(to, e.date, e.trusted, False, e.amount > limit(e.currency), e.amount) for to, e in paid]


def by_payee(days: Iterable[Spent], is_placeholder: Callable[[str], bool]) -> dict[Payee, list[Spent]]:
    """Each oldest first."""
    grouped = defaultdict(list)
    for day in sorted(days, key=attrgetter("date")):
        key, vendor_id, currency = day.to
        grouped[key, vendor_id if is_placeholder(key) else "", currency].append(day)
    return {Payee(*payee): own for payee, own in grouped.items()}


def busiest(oldest_first: Sequence[Dated], days: int) -> int:
    """The most that was paid from any day to so many days later."""
    start = total = most = 0
    for each in oldest_first:
        total += each.amount
        while (each.date - oldest_first[start].date).days > days:
            total -= oldest_first[start].amount
            start += 1
        most = max(most, total)
    return most


def earlier(day: datetime.date, by: datetime.timedelta) -> datetime.date:
    """A mistyped year must not run off the calendar."""
    return datetime.date.fromordinal(max(day.toordinal() - by.days, 1))

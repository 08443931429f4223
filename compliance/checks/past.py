"""What is known before a batch is screened, as plain values."""

import datetime
from collections.abc import Sequence, Set
from dataclasses import dataclass

from compliance.checks.entry import Entry
from compliance.checks.spending import Spent, earlier
from compliance.checks.watchlist import Watchlist

# How much of the past a check may consult. `compliance.history` fetches at least this much,
# and the checks cut what they are given to it, so more history never gives other findings.
RECENT = 60  # a vendor's latest payments, which show its habits
LARGEST = 12  # and its largest
FEW = 8  # the latest payments with the same vendor and amount, or the same number, at any age
MOST_EQUAL = 300  # those with the same vendor and amount, within EQUAL_DAYS
EQUAL_DAYS = 60
OPENING = 100  # a batch's first rows, whose past is fetched before any row is screened
LONG_HISTORY = datetime.timedelta(100)  # one payment from so long before the batch shows that there is such a history

# A run that is exported again may be dated a little later. Next week's fee, and next month's rent, are other payments.
REDATED_DAYS = 6
REDATED_DAYS_NUMBERED = 20

VendorAccount = tuple[str, str]  # a vendor's key, and an account's


@dataclass(frozen=True, slots=True)
class ListedVendor:
    """A line of an imported vendor list."""

    name: str
    vendor_id: str = ""
    account: str = ""
    routing: str = ""


@dataclass(frozen=True, slots=True)
class Elsewhere:
    """A payment of another company of the group. No finding may quote it."""

    entry: Entry
    ask: str  # someone who works there


@dataclass(frozen=True)
class Missing:
    """Payments of a run's earlier exports that its latest does not list."""

    payments: Sequence[Entry] = ()
    sightings: Set[tuple[int, int]] = frozenset()  # another payment's id, and the batch of one of these that listed it

    def could_correct(self, row: Entry, missing: Entry) -> bool:
        """Two rows of one export are two payments."""
        return (row.id, missing.batch) not in self.sightings


@dataclass(frozen=True)
class Past:
    payments: Sequence[Entry] = ()  # in the order they were stored
    batch: int = 0  # the one that is being checked, if it is stored. Rows of it may have been paid before a correction.
    missing: Missing = Missing()  # those that were paid or stopped
    spent: Sequence[Spent] = ()  # the stored payments, added up
    listed: Sequence[ListedVendor] = ()
    listed_countries: Set[str] = frozenset()  # of the vendor list's accounts
    has_history: bool = False  # whether anything has been paid, even if none of it bears on this batch
    has_accounts: bool = False  # whether any bank account is confirmed, even if none bears on this batch
    unconfirmed: Set[VendorAccount] = frozenset()  # known only because the rules passed a payment to it lately
    to_employees: Set[VendorAccount] | None = None  # None: no employees' accounts are loaded
    watchlist: Watchlist | None = None
    cleared: Set[tuple[str, str]] = frozenset()  # a vendor key, and a listed entry that is not the same party
    elsewhere: Sequence[Elsewhere] = ()  # paid, or still to be paid
    refused_elsewhere: Sequence[Elsewhere] = ()  # to an account that a person there did not trust
    today: datetime.date | None = None  # so that backdating a payment cannot revive an expired vendor limit


def equal_amount_dates(batch: Sequence[Entry]) -> tuple[datetime.date, datetime.date]:
    return around(batch, EQUAL_DAYS)


def long_before(batch: Sequence[Entry]) -> datetime.date:
    return earlier(max(entry.date for entry in batch), LONG_HISTORY)


def around(batch: Sequence[Entry], days: int) -> tuple[datetime.date, datetime.date]:
    """From some days before the batch's first payment to as many after its last."""
    dates = {entry.date.toordinal() for entry in batch}
    first, last = max(min(dates) - days, 1), min(max(dates) + days, datetime.date.max.toordinal())
    return datetime.date.fromordinal(first), datetime.date.fromordinal(last)

"""The earlier payments that one could be a repeat of. The work for each payment is bounded."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from datetime import date
from itertools import chain
from operator import attrgetter

from compliance.checks.duplicate import numbers
from compliance.checks.duplicate.amounts import NUDGE
from compliance.checks.duplicate.index import DATE, PaymentIndex, nearest
from compliance.checks.entry import Entry, Standing
from compliance.checks.past import FEW, MOST_EQUAL, equal_amount_dates

_VENDOR = attrgetter("vendor_key", "vendor_id")
_VENDOR_AND_AMOUNT = attrgetter("vendor_key", "amount")
_AMOUNT = attrgetter("amount")
_ID = attrgetter("vendor_id")
_TRUSTED_ID = attrgetter("trusted", "vendor_id")
_MEMO = attrgetter("memo")


def _rough_amount(entry: Entry) -> int:
    return entry.amount // NUDGE


def _is_numbered(entry: Entry) -> bool:
    return bool(entry.invoice_key)


class Ledger:
    def __init__(self, past: Iterable[Entry], batch: Sequence[Entry]) -> None:
        self._lists: dict[Hashable, list[Entry]] = {}  # by invoice key, and by vendor key and amount
        self._indexes: dict[Hashable, PaymentIndex] = {}
        self._by_vendor: dict[str, list[Entry]] = defaultdict(list)  # the past, by amount and then by date
        self._dates = equal_amount_dates(batch) if batch else (date.min, date.max)
        sought, rejected = Counter(chain.from_iterable(map(numbers.lookup_keys, batch))), Standing.REJECTED
        self._sought_by_several = {key for key, times in sought.items() if times > 1}
        for entry in sorted((entry for entry in past if entry.standing is not rejected), key=DATE):
            if entry.invoice_key in sought:
                self._lists.setdefault(entry.invoice_key, []).append(entry)
            self._by_vendor[entry.vendor_key].append(entry)
        for entries in self._by_vendor.values():
            entries.sort(key=_AMOUNT)

    def _equal(self, vendor_key: str, amount: int) -> list[Entry]:
        """Oldest first. Each list is made when it is first asked for, and most of the past never is."""
        if (entries := self._lists.get((vendor_key, amount))) is None:
            own = self._by_vendor.get(vendor_key, [])
            entries = own[bisect_left(own, amount, key=_AMOUNT) : bisect_right(own, amount, key=_AMOUNT)]
            entries = self._lists[vendor_key, amount] = self._without_distant(entries)
        return entries

    def _without_distant(self, entries: list[Entry]) -> list[Entry]:
        if len(entries) <= FEW:
            return entries
        since, until = self._dates
        end, last = bisect_right(entries, until, key=DATE), len(entries) - FEW
        start = max(bisect_left(entries, since, key=DATE), end - MOST_EQUAL)
        return entries[min(start, last) : min(end, last)] + entries[last:]

    def add(self, entry: Entry) -> None:
        if entry.invoice_key in self._sought_by_several:
            self._insert(entry, entry.invoice_key, self._lists.setdefault(entry.invoice_key, []))
        self._insert(entry, (entry.vendor_key, entry.amount), self._equal(entry.vendor_key, entry.amount))

    def _insert(self, entry: Entry, key: Hashable, entries: list[Entry]) -> None:
        at = bisect_right(entries, entry.date, key=DATE)
        entries.insert(at, entry)
        if key in self._indexes:
            self._indexes[key].inserted(at, entry)

    def _index(self, key: Hashable) -> PaymentIndex:
        if key not in self._indexes:
            self._indexes[key] = PaymentIndex(self._lists[key])
        return self._indexes[key]

    def numbered_like(self, payment: Entry, vendor_key: str) -> list[Entry]:
        """Payments to anyone, under this one's number or that number without its trimmings."""
        found: list[Entry] = []
        for key in numbers.lookup_keys(payment):
            entries = self._lists.get(key, [])
            if len(entries) <= FEW:
                found += entries
                continue
            index, when, rough = self._index(key), payment.date, _rough_amount(payment)
            found += index.having(_VENDOR_AND_AMOUNT, (vendor_key, payment.amount), when)
            found += index.having(_VENDOR_AND_AMOUNT, (vendor_key, -payment.amount), when)
            found += index.having(_VENDOR, (vendor_key, payment.vendor_id), when)
            found += index.having(_AMOUNT, payment.amount, when)
            for step in (-1, 0, 1):
                found += index.having(_rough_amount, rough + step, when)
        return found

    def of_amount(self, payment: Entry) -> Sequence[Entry]:
        """Every payment of its amount to its vendor, oldest first."""
        return self._equal(payment.vendor_key, payment.amount)

    def same_amount(self, payment: Entry, vendor_key: str) -> list[Entry]:
        """Payments of this amount to one vendor: the nearest in time, and the most alike."""
        entries = self._equal(vendor_key, payment.amount)
        if len(entries) <= FEW:
            return entries
        index, when = self._index((vendor_key, payment.amount)), payment.date
        own = index.having(_ID, payment.vendor_id, when) or nearest(entries, when)
        own = own + index.having(_TRUSTED_ID, (True, payment.vendor_id), when)
        if payment.invoice_key:
            return own + index.one_slip_from(payment) + index.having(_is_numbered, False, when)
        return own + index.having(_MEMO, payment.memo, when)

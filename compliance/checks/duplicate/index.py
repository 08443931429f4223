"""Payments that have something in common, kept so that a handful can be picked out however many there are."""

from bisect import bisect_right, insort
from collections.abc import Callable, Hashable
from datetime import date
from operator import attrgetter

from rapidfuzz import process
from rapidfuzz.distance import OSA

from compliance.checks.entry import Entry
from compliance.checks.keys import plain
from compliance.checks.past import FEW, MOST_EQUAL

Facet = Callable[[Entry], Hashable]
DATE = attrgetter("date")
SHORT = 2 * FEW  # so many are quicker to read than to index


def nearest(entries: list[Entry], when: date) -> list[Entry]:
    """Of entries in date order, the few on each side of a day."""
    if len(entries) <= FEW:
        return entries
    at = bisect_right(entries, when, key=DATE)
    return entries[max(at - FEW, 0) : at + FEW]


class PaymentIndex:
    """Indexes a long list, which its owner keeps in date order. Each index is built when first asked for."""

    def __init__(self, entries: list[Entry]) -> None:
        self._entries = entries
        self._facets: dict[Facet, dict[Hashable, list[Entry]]] = {}
        self._numbers: list[str] | None = None

    def inserted(self, at: int, entry: Entry) -> None:
        for facet, index in self._facets.items():
            insort(index.setdefault(facet(entry), []), entry, key=DATE)
        if self._numbers is not None:
            self._numbers.insert(at, plain(entry.invoice))

    def having(self, facet: Facet, value: Hashable, when: date) -> list[Entry]:
        if len(self._entries) <= SHORT:
            return nearest([entry for entry in self._entries if facet(entry) == value], when)
        if facet not in self._facets:
            index = self._facets[facet] = {}
            for entry in self._entries:
                index.setdefault(facet(entry), []).append(entry)
        return nearest(self._facets[facet].get(value, []), when)

    def one_slip_from(self, payment: Entry) -> list[Entry]:
        """Those whose number has a character more, one fewer, or two swapped. Among so many, one replaced is chance."""
        if self._numbers is None:
            self._numbers = [plain(entry.invoice) for entry in self._entries]
        at = bisect_right(self._entries, payment.date, key=DATE)
        start, number = max(at - MOST_EQUAL, 0), plain(payment.invoice)
        window, letters = self._numbers[start : at + MOST_EQUAL], sorted(number)
        close = process.extract(number, window, scorer=OSA.distance, score_cutoff=1, limit=None)
        slips = [i for other, _, i in close if len(other) != len(number) or sorted(other) == letters]
        return [self._entries[start + i] for i in slips[-FEW:]]

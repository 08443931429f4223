"""What is usual for one vendor, learnt only from payments that were made or that a person approved."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from heapq import nlargest
from operator import attrgetter

from compliance.checks.entry import Entry
from compliance.checks.past import FEW, LARGEST, RECENT

PLACEHOLDER_IDS = 5


@lru_cache(maxsize=20_000)
def memo_key(memo: str) -> str:
    """Without its figures, so that "Rent 03/25" is the same kind of memo as "Rent 04/25"."""
    return "".join(filter(str.isalpha, memo.casefold()))


class Habits:
    def __init__(self, trusted: Sequence[Entry]) -> None:
        """`trusted` is oldest first."""
        self._trusted = trusted
        self.recent = [entry for entry in trusted[-RECENT:] if entry.amount > 0]
        self.credits = [entry for entry in trusted[-RECENT:] if entry.amount < 0]

    @cached_property
    def largest(self) -> list[Entry]:
        """Largest first."""
        top = nlargest(LARGEST, reversed(self._trusted), key=attrgetter("amount"))
        return [entry for entry in top if entry.amount > 0]

    @cached_property
    def amounts(self) -> dict[str, list[int]]:
        """Recent amounts in each currency, smallest first."""
        amounts = defaultdict(list)
        for entry in self.recent:
            amounts[entry.currency].append(entry.amount)
        return {currency: sorted(each) for currency, each in amounts.items()}

    @cached_property
    def most_paid(self) -> dict[str, int]:
        most = {currency: amounts[-1] for currency, amounts in self.amounts.items()}
        return most | {entry.currency: entry.amount for entry in reversed(self.largest)}

    def nudged(self, amount: int) -> list[Entry]:
        """The latest few payments that differ from this amount only in the cents."""
        units = amount // 100
        for amounts in self.amounts.values():
            start, end = bisect_left(amounts, units * 100), bisect_left(amounts, units * 100 + 100)
            if start < end and not amounts[start] == amounts[end - 1] == amount:
                return [each for each in self.recent if each.amount // 100 == units and each.amount != amount][-FEW:]
        return []

    def has_had_memo(self, memo: str) -> bool:
        """Lately, and but for its figures."""
        return memo_key(memo) in (memo_key(entry.memo) for entry in reversed(self.recent))

    @cached_property
    def is_placeholder(self) -> bool:
        """One name for many payees, such as "Sundry" or "Redacted". Only the vendor id tells them apart."""
        return len({entry.vendor_id for entry in self.recent}) >= PLACEHOLDER_IDS

    @property
    def invoices(self) -> list[list[Entry]]:
        """Recent payments, grouped by invoice number."""
        grouped = defaultdict(list)
        for entry in self.recent:
            if entry.invoice_key:
                grouped[entry.vendor_id, entry.invoice_key].append(entry)
        return list(grouped.values())

    @cached_property
    def reuses_numbers(self) -> bool:
        """One number on different days, as with a contract, a meter or part payments."""
        return any(rows[0].date != rows[-1].date for rows in self.invoices)

    @cached_property
    def lists_lines(self) -> bool:
        return any(len({row.date for row in rows}) < len(rows) for rows in self.invoices)

    @cached_property
    def repeats_in_a_day(self) -> bool:
        """Several times, it has been paid one amount twice on one day."""
        paid = Counter((entry.vendor_id, entry.date, entry.amount) for entry in self.recent)
        return sum(times > 1 for times in paid.values()) >= 3

    @cached_property
    def lists_equal_lines(self) -> bool:
        """It has had several invoices listed line by line, with two lines for the same amount."""
        return sum(len({(row.date, row.amount) for row in rows}) < len(rows) for rows in self.invoices) >= 2

    @cached_property
    def lists_equal_credits(self) -> bool:
        """Several of its credit notes have had two lines for the same amount."""
        latest = [entry for entry in self._trusted if entry.amount < 0][-RECENT:]
        lines = Counter((entry.invoice_key, entry.date, entry.amount) for entry in latest if entry.invoice_key)
        return sum(times > 1 for times in lines.values()) >= 2

    @cached_property
    def repeats_amounts(self) -> float:
        """The share of recent payments whose amount it had been paid already."""
        return 1 - len({entry.amount for entry in self.recent}) / len(self.recent) if self.recent else 0.0

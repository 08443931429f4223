"""Payments that are lines of one invoice, and so count together."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from compliance.checks.entry import Entry
from compliance.checks.past import REDATED_DAYS, REDATED_DAYS_NUMBERED

_INVOICE = attrgetter("vendor_key", "vendor_id", "currency", "invoice_key")


@dataclass(frozen=True)
class Lines:
    count: int
    total: int
    paid: int = 0  # how many of them

    def __str__(self) -> str:
        return f"{self.count:,} lines{f' ({self.paid:,} paid already)' if self.paid else ''}"


def invoice_totals(payments: Iterable[Entry], paid: Iterable[Entry] = ()) -> dict[Entry, Lines]:
    """For each payment that is one of several lines. On other days, a number is a meter's or a contract's.

    Rows of the run that are `paid` count too. They keep the date of the export that they were released from.
    """
    grouped, paid_of = defaultdict(list), defaultdict(list)
    for entry in payments:
        if entry.invoice_key:
            grouped[_INVOICE(entry), entry.date].append(entry)
    for entry in paid:
        paid_of[_INVOICE(entry)].append(entry)
    totals = {}
    for (invoice, _), own in grouped.items():
        lines = own + [line for line in paid_of.get(invoice, ()) if _counts_with(line, own[0])]
        if lines[1:]:
            whole = Lines(len(lines), sum(line.amount for line in lines), len(lines) - len(own))
            totals.update({line: whole for line in own if whole.total > line.amount})
    return totals


def _counts_with(paid: Entry, line: Entry) -> bool:
    """The same amount a week or more later is a fee under a contract's number."""
    return paid.days_from(line) <= (REDATED_DAYS if paid.amount == line.amount else REDATED_DAYS_NUMBERED)

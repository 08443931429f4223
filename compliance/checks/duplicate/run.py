"""The batch as a whole."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cached_property

from compliance.checks.duplicate.ledger import Ledger
from compliance.checks.entry import Entry
from compliance.checks.past import OPENING
from compliance.checks.references import BANK_FORMATS
from compliance.checks.setting import Setting

SEVERAL = 3  # accidents come in twos


class Run:
    def __init__(self, setting: Setting, ledger: Ledger) -> None:
        self.entries = setting.entries
        self.members = set(setting.entries)
        self.is_sent_again = _mostly_repeats(setting.entries[:OPENING], ledger, setting.policy.repeat_days)
        self._by_vendor = setting.by_vendor
        self._grouped: dict[tuple[str, str], dict[object, list[Entry]]] = {}
        self._lines: dict[tuple[str, str], tuple[Counter[date], int]] = {}

    def has_both(self, payment: Entry, other: Entry) -> bool:
        return other in self.members or 0 < other.batch == payment.batch

    def is_together(self, payment: Entry, other: Entry) -> bool:
        """On one day in one batch, as the lines of an invoice are."""
        return payment.date == other.date and self.has_both(payment, other)

    def lines_of(self, line: Entry) -> tuple[int, int]:
        """How many different amounts its invoice has here: on its day, and in all."""
        if (invoice := (line.vendor_key, line.invoice_key)) not in self._lines:
            rows = self.numbered(*invoice) if line.invoice_key else ()
            days = Counter(day for day, _ in {(row.date, row.amount) for row in rows})
            self._lines[invoice] = days, len({row.amount for row in rows})
        days, in_all = self._lines[invoice]
        return days[line.date], in_all

    def numbered(self, vendor_key: str, invoice_key: str) -> Sequence[Entry]:
        return self._having(vendor_key, "invoice_key").get(invoice_key, ())

    def of_amount(self, payment: Entry) -> Sequence[Entry]:
        return self._having(payment.vendor_key, "amount").get(payment.amount, ())

    def _having(self, vendor_key: str, field: str) -> dict[object, list[Entry]]:
        """Few vendors are ever asked about."""
        if (vendor_key, field) not in self._grouped:
            grouped = self._grouped[vendor_key, field] = defaultdict(list)
            for entry in self._by_vendor.get(vendor_key, ()):
                grouped[getattr(entry, field)].append(entry)
        return self._grouped[vendor_key, field]

    @cached_property
    def has_numbers(self) -> bool:
        return any(entry.invoice_key for entry in self.entries)

    @cached_property
    def memos_say_nothing(self) -> bool:
        """A bank file often carries one description, such as "VENDOR PAY", on every row."""
        first = self.entries[0]
        return first.format.startswith(BANK_FORMATS) and all(entry.memo == first.memo for entry in self.entries)

    @cached_property
    def _times_listed(self) -> list[int]:
        return list(Counter((e.vendor_key, e.amount, e.date, e.invoice_key, e.memo) for e in self.entries).values())

    @cached_property
    def is_doubled(self) -> bool:
        """Nearly every row has a twin, as when an export is pasted in twice."""
        twins = sum(times % 2 == 0 for times in self._times_listed)
        is_doubled = twins >= 0.9 * len(self._times_listed)
        return is_doubled and len({(entry.vendor_key, entry.amount) for entry in self.entries}) >= SEVERAL

    @cached_property
    def lists_equal_rows(self) -> bool:
        """It has a row for each child, meter or visit, so that several fees are each listed several times."""
        return SEVERAL <= sum(times >= SEVERAL for times in self._times_listed) <= len(self._times_listed) / 2


def _mostly_repeats(rows: Sequence[Entry], ledger: Ledger, days: int) -> bool:
    """Whether most of the amounts that are no regular fee have just been paid. Ask before the ledger has the rows."""
    one_offs = [(row, earlier) for row in rows if row.amount > 0 and len(earlier := ledger.of_amount(row)) <= 1]
    repeats = sum(row.days_from(other) <= days for row, earlier in one_offs for other in earlier)
    return repeats >= SEVERAL and repeats * 2 > len(one_offs)

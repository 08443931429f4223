"""Which rows of a corrected export are payments that an earlier export listed."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from operator import attrgetter

from compliance.checks import Entry
from compliance.checks.past import REDATED_DAYS, REDATED_DAYS_NUMBERED, Missing

MOST_TRIED = 50

Fit = Callable[[Entry, Entry], bool]

_CONTENT = attrgetter(
    "vendor", "vendor_id", "amount", "currency", "invoice", "invoice_date", "memo", "account", "routing"
)


class Pairing:
    """Pairs rows with records one to one, in passes from the surest key to the loosest."""

    def __init__(self, rows: Iterable[Entry], records: Iterable[Entry], allowed: Fit = lambda *_: True) -> None:
        self.allowed = allowed
        self.pairs: dict[Entry, Entry] = {}
        self.unpaired = list(rows)
        self.unused = list(records)

    def by(self, key: Callable[[Entry], Hashable], fits: Fit) -> None:
        waiting: dict[Hashable, list[Entry]] = defaultdict(list)
        for record in reversed(self.unused):  # so that taking the first is taking from the end
            waiting[key(record)].append(record)
        for row in self.unpaired if waiting else ():
            records = waiting.get(key(row), [])
            for place in islice(reversed(range(len(records))), MOST_TRIED):
                if fits(row, records[place]) and self.allowed(row, records[place]):
                    self.pairs[row] = records.pop(place)
                    break
        used = set(self.pairs.values())
        self.unpaired = [row for row in self.unpaired if row not in self.pairs]
        self.unused = [record for record in self.unused if record not in used]


def unchanged(rows: Iterable[Entry], earlier: Iterable[Entry]) -> Pairing:
    """Among equal payments, those that come first in `earlier` are taken first."""
    pairing = Pairing(rows, earlier)
    pairing.by(lambda entry: (_CONTENT(entry), entry.date), _is_redated)
    pairing.by(_CONTENT, _is_redated)
    return pairing


def corrected(rows: Iterable[Entry], missing: Missing) -> dict[Entry, Entry]:
    """Rows that keep two of an earlier payment's vendor, invoice number and amount."""
    pairing = Pairing(rows, missing.payments, missing.could_correct)
    pairing.by(attrgetter("vendor_key", "invoice_key", "amount", "currency"), _is_redated)
    pairing.by(attrgetter("vendor_key", "invoice_key"), _is_numbered_alike)
    pairing.by(attrgetter("vendor_key", "amount", "currency"), _is_redated)
    pairing.by(attrgetter("invoice_key", "amount", "currency"), _is_numbered_alike)
    return pairing.pairs


def _is_redated(row: Entry, earlier: Entry) -> bool:
    same_number = row.invoice_key and row.invoice_key == earlier.invoice_key
    return row.days_from(earlier) <= (REDATED_DAYS_NUMBERED if same_number else REDATED_DAYS)


def _is_numbered_alike(row: Entry, earlier: Entry) -> bool:
    return bool(row.invoice_key) and (row.amount < 0) == (earlier.amount < 0) and _is_redated(row, earlier)

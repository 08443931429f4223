"""Recognising, in an import of history, the payments that are on record already."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import date
from itertools import islice

from compliance.checks import Entry, names
from compliance.checks.keys import plain
from compliance.checks.past import around
from compliance.history import sql
from compliance.history.entries import entries_of, with_ids
from compliance.history.scope import Scope, between
from compliance.models import Batch, Payment, Status

BOOKING_DAYS = 5  # a ledger may date a payment a little before or after the run did
DESPITE_DAYS = 90
DESPITE_DAYS_UNNUMBERED = 20  # less than a month, or next month's rent would be taken for the rejected one
MOST_TRIED = 50


def already_known(entries: Sequence[Entry], extra: Sequence[Entry] = ()) -> dict[int, Entry]:
    """By id, the row of earlier history or the released payment that an imported row is. Each is used once."""
    earlier = [*_paid_like(entries), *extra]
    if not earlier:
        return {}
    pairing = _Pairing(entries, earlier)
    pairing.by(lambda e: (_rough(e), e.date, e.invoice_key, e.vendor_id, e.memo, e.account_key), _could_be)
    pairing.by(lambda e: (_rough(e), e.date, e.invoice_key), _could_be)
    pairing.by(lambda e: (_rough(e), e.date), _could_be)
    runs = set(Batch.objects.runs().values_list("pk", flat=True))
    if released := [entry for entry in pairing.unused if entry.batch in runs]:
        booked = _days_booked()

        def booked_nearby(row: Entry, paid: Entry) -> bool:
            is_near = row.days_from(paid) <= BOOKING_DAYS and booked.get(paid.id, row.date) == row.date
            return is_near and _could_be(row, paid)

        pairing.unused = released
        pairing.by(lambda e: (_rough(e), e.invoice_key), booked_nearby)
        pairing.by(_rough, booked_nearby)
    return pairing.pairs


def paid_despite_rejection(entries: Sequence[Entry]) -> dict[int, Entry]:
    """By id, the payment that a person rejected and that this imported row shows to have been paid."""
    rejected = entries_of(Payment.objects.filter(status=Status.REJECTED, decided_by__isnull=False).order_by("pk"))
    wanted = set(map(_rough, rejected))
    suspects = [entry for entry in entries if entry.amount > 0 and _rough(entry) in wanted] if wanted else []
    known = already_known(suspects)
    pairing = _Pairing([entry for entry in suspects if entry.id not in known], rejected)
    pairing.by(lambda e: (_rough(e), e.date, e.invoice_key), _could_be)
    pairing.by(_rough, _paid_after)
    return pairing.pairs


class _Pairing:
    """Pairs rows with records one to one, in passes from the surest key to the loosest."""

    def __init__(self, rows: Iterable[Entry], records: Iterable[Entry]) -> None:
        self.pairs: dict[int, Entry] = {}
        self.unpaired = list(rows)
        self.unused = list(records)

    def by(self, key: Callable[[Entry], Hashable], fits: Callable[[Entry, Entry], bool]) -> None:
        waiting: dict[Hashable, list[Entry]] = defaultdict(list)
        for record in reversed(self.unused):  # so that taking the first is taking from the end
            waiting[key(record)].append(record)
        for row in self.unpaired if waiting else ():
            records = waiting.get(key(row), [])
            for place in islice(reversed(range(len(records))), MOST_TRIED):
                if fits(row, records[place]):
                    self.pairs[row.id] = records.pop(place)
                    break
        used = set(self.pairs.values())
        self.unpaired = [row for row in self.unpaired if row.id not in self.pairs]
        self.unused = [record for record in self.unused if record not in used]


def _rough(entry: Entry) -> tuple[str, int, str]:
    """Only the start of the name, which a bank file may have cut short."""
    return entry.vendor_key[:10], entry.amount, entry.currency


def _could_be(row: Entry, record: Entry) -> bool:
    """One vendor, and nothing that both state is at odds."""
    short, full = sorted((row.vendor, record.vendor), key=len)
    if row.vendor_key != record.vendor_key and not names.is_cut_from(short, full):
        return False
    stated = [(row.invoice_key, record.invoice_key), (row.account_key, record.account_key)]
    if row.format == record.format:
        stated.append((row.vendor_id, record.vendor_id))
        if not (row.invoice_key or record.invoice_key):
            stated.append((plain(row.memo), plain(record.memo)))
    return all(mine == theirs for mine, theirs in stated if mine and theirs)


def _paid_after(row: Entry, rejected: Entry) -> bool:
    """A row from before the rejected one is the original that it repeated, unless it has the account in doubt."""
    earliest = -BOOKING_DAYS if row.account_key else 0
    latest = DESPITE_DAYS if row.invoice_key and rejected.invoice_key else DESPITE_DAYS_UNNUMBERED
    return earliest <= (row.date - rejected.date).days <= latest and _could_be(row, rejected)


def _paid_like(entries: Sequence[Entry]) -> list[Entry]:
    if not entries or not Batch.objects.revealed().exists():
        return []
    where = f"{between(*around(entries, BOOKING_DAYS))} AND {Scope.of(paid_only=True).counted}"
    return with_ids(sql.ids_among("amount", {entry.amount for entry in entries}, where))


def _days_booked() -> dict[int, date]:
    """The date that an earlier import gave each released payment. A row with another date is another payment."""
    merged = Payment.objects.revealed().filter(
        same_as__status=Status.RELEASED, status=Status.MERGED, batch__kind=Batch.Kind.HISTORY
    )
    return dict(merged.values_list("same_as", "date"))

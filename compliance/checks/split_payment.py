"""One purchase cut into parts that each stay under the limit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

from compliance.checks.entry import LIVE, Entry
from compliance.checks.finding import MOST_MATCHES, Finding
from compliance.checks.habits import Habits
from compliance.checks.past import around
from compliance.checks.setting import Check, Setting
from compliance.checks.wording import day
from compliance.money import display

PARTS_IN_LIMIT = 5  # nobody cuts a purchase into pieces smaller than a fifth of the limit
TIMES_HABIT = 2


def prepare(setting: Setting) -> Check:
    findings: dict[Entry, Finding] = {}
    for parts in _parts_by_payee(setting):
        limit, habits = setting.limit(parts[-1]), setting.habits(parts[-1])
        for run in _runs(parts, setting.policy.split_days, limit):
            if not _is_habit(run, habits, setting.policy.split_days, limit):
                findings.update(_findings(run, limit))
    return findings.get


def _parts_by_payee(setting: Setting) -> Iterator[list[Entry]]:
    def payee(entry: Entry) -> tuple[str, str, str]:
        person = entry.vendor_id if setting.habits(entry).is_placeholder else ""
        return setting.vendors.key_of(entry), person, entry.currency

    def is_part(entry: Entry) -> bool:
        return entry.amount <= setting.limit(entry) <= entry.amount * PARTS_IN_LIMIT

    parts = defaultdict(list)
    for entry in filter(is_part, setting.entries):
        parts[payee(entry)].append(entry)
    vendor_keys = {key for key, _, _ in parts}
    periods = {whose: around(each, setting.policy.split_days) for whose, each in parts.items()}
    for entry in setting.past.payments:
        if entry.vendor_key in vendor_keys and entry.standing in LIVE and is_part(entry):
            period = periods.get(payee(entry))
            if period and period[0] <= entry.date <= period[1]:
                parts[payee(entry)].append(entry)
    for each in parts.values():
        # An invoice sent twice is the duplicate check's business, and is one part here.
        distinct = {(entry.invoice_key or entry, entry.amount): entry for entry in reversed(each)}
        if len(distinct) > 1:
            yield sorted(distinct.values(), key=attrgetter("date"))


def _runs(parts: Sequence[Entry], days: int, limit: int) -> Iterator[Sequence[Entry]]:
    """Stretches of `parts` in which every one lies in some window of `days` that passes the limit."""
    start = total = first = end = 0
    for last, part in enumerate(parts):
        total += part.amount
        while part.days_from(parts[start]) > days:
            total -= parts[start].amount
            start += 1
        if total > limit:
            if start >= end:
                if end:
                    yield parts[first:end]
                first = start
            end = last + 1
    if end:
        yield parts[first:end]


def _is_habit(run: Sequence[Entry], habits: Habits, days: int, limit: int) -> bool:
    """Whether the vendor was paid about as much at once before, so that there was nothing to get round."""
    earlier = [
        entry
        for entry in {*habits.recent, *habits.largest}
        if entry.currency == run[0].currency and entry.date < run[0].date
    ]
    before = _busiest(sorted(earlier, key=attrgetter("date")), days)
    return before > limit and before * TIMES_HABIT >= _busiest(run, days)


def _busiest(entries: Sequence[Entry], days: int) -> int:
    start = total = most = 0
    for entry in entries:
        total += entry.amount
        while entry.days_from(entries[start]) > days:
            total -= entries[start].amount
            start += 1
        most = max(most, total)
    return most


def _findings(run: Sequence[Entry], limit: int) -> Iterator[tuple[Entry, Finding]]:
    first, last, total = run[0], run[-1], sum(part.amount for part in run)
    when = f"on {day(first.date)}" if first.date == last.date else f"from {day(first.date)} to {day(last.date)}"
    reason = (
        f"{len(run):,} payments to {last.vendor} {when} each stay within the limit of"
        f" {display(limit, first.currency)}, but come to {display(total, first.currency)}."
    )
    facts, group = {"total": total, "parts": len(run)}, f"split:{first.vendor_key}:{first.vendor_id}:{first.date}"
    for part in run:
        others = tuple(islice((other for other in run if other is not part), MOST_MATCHES))
        yield part, Finding("split_payment", reason, matches=others, facts=facts, group=group)

"""Money that was probably paid twice, found by running the duplicate check over what has been paid."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby

from django.db.models import QuerySet

from compliance.checks import Entry, Finding, Mode, Policy, Standing, duplicate
from compliance.checks.duplicate.rhythm import is_due, steady_period
from compliance.checks.keys import invoice_key
from compliance.checks.past import MOST_EQUAL
from compliance.checks.setting import Setting
from compliance.history import sql
from compliance.history.entries import entries_of, with_ids
from compliance.history.past import past_within
from compliance.history.scope import Scope
from compliance.lifecycle.status import PAID
from compliance.models import Payment, Repeat

REFUND_DAYS = 365


@dataclass(frozen=True)
class PaidTwice:
    payment: Entry
    earlier: Entry
    amount: int  # what could be recovered: the smaller of the two, in the payment's currency
    reason: str
    grade: str  # "certain", "likely" or "possible"


@dataclass(frozen=True)
class Repeats:
    examined: int
    since: date | None
    found: list[PaidTwice]  # largest first
    credited: int  # repeats that a credit has since put right, which are not listed

    def totals(self, grade: str | None = None) -> dict[str, int]:
        """By currency."""
        totals: Counter[str] = Counter()
        for twice in self.found:
            if grade in (None, twice.grade):
                totals[twice.payment.currency] += twice.amount
        return dict(totals)


def look_back(policy: Policy, progress: Callable[[int, int], None] = lambda examined, total: None) -> Repeats:
    """Each payment is compared with all that came before it, a month at a time."""
    paid = Payment.objects.revealed().filter(status__in=PAID)
    by_day: dict[date, list[int]] = defaultdict(list)
    for day, pk in paid.filter(amount__gt=0).values_list("date", "pk").iterator():
        by_day[day].append(pk)
    examined, total, found = 0, sum(map(len, by_day.values())), list[PaidTwice]()
    for _, days in groupby(sorted(by_day), key=lambda day: day.replace(day=1)):
        progress(examined, total)
        month = [pk for day in days for pk in by_day[day]]
        found += _repeats(month, policy)
        examined += len(month)
    found = _without_later_habits(found)
    owed = _not_credited(found, paid.filter(amount__lt=0))
    owed.sort(key=lambda twice: -policy.worth(twice.amount, twice.payment.currency))
    return Repeats(total, min(by_day, default=None), owed, len(found) - len(owed))


def _repeats(ids: Iterable[int], policy: Policy) -> Iterator[PaidTwice]:
    # Nothing can be rejected after the event: every payment stays in view of those after it.
    policy = policy.model_copy(update={"modes": policy.modes | {"duplicate": Mode.FLAG}})
    entries = sorted(with_ids(ids), key=lambda entry: (entry.date, entry.id))
    past = past_within(Scope.of(until=entries[0].date, paid_only=True), entries, policy, checks=["duplicate"])
    setting = Setting(
        entries, replace(past, payments=[e for e in past.payments if e.standing is Standing.PAID]), policy
    )
    check = duplicate.prepare(setting)
    return (_paid_twice(entry, finding) for entry in entries if (finding := check(entry)))


def _paid_twice(payment: Entry, finding: Finding) -> PaidTwice:
    earlier = finding.matches[0]
    amount = min(payment.amount, earlier.amount) if payment.currency == earlier.currency else payment.amount
    return PaidTwice(payment, earlier, amount, finding.reason, finding.facts["grade"])


def _without_later_habits(found: list[PaidTwice]) -> list[PaidTwice]:
    """A rent's second and third months look like repeats, until the months after them show the rhythm."""
    paid_on: dict[tuple[str, int, str], list[date]] = defaultdict(list)
    pairs = {(twice.payment.vendor_key, twice.payment.amount) for twice in found}
    where = f"vendor_key = {{0}} AND amount = {{1}} AND {Scope.of(paid_only=True).counted}"
    for entry in with_ids(sql.ids_for_each(pairs, where, "date, id", MOST_EQUAL)):
        paid_on[entry.vendor_key, entry.amount, entry.invoice_key].append(entry.date)

    def keeps_rhythm(twice: PaidTwice) -> bool:
        payment = twice.payment
        period = steady_period(sorted(set(paid_on[payment.vendor_key, payment.amount, payment.invoice_key])))
        return period is not None and is_due(payment.days_from(twice.earlier), period)

    return [twice for twice in found if not keeps_rhythm(twice)]


def _not_credited(found: list[PaidTwice], credits: QuerySet[Payment]) -> list[PaidTwice]:
    """Each credit puts one repeat right: the one whose invoice it names, or one that was claimed, or the oldest."""
    unused = _Credits(entries_of(credits.order_by("date", "pk")))
    asked_back = Repeat.objects.filter(mark__in=(Repeat.Mark.CLAIMED, Repeat.Mark.RECOVERED))
    claimed = set(asked_back.values_list("payment", flat=True))
    unnamed = [twice for twice in found if not unused.take(twice, naming_it=True)]
    unnamed.sort(key=lambda twice: twice.payment.id not in claimed)
    return [twice for twice in unnamed if not unused.take(twice, naming_it=False)]


class _Credits:
    def __init__(self, credits: Iterable[Entry]) -> None:
        self._by_key: dict[tuple[str, int, str, str | None], list[Entry]] = defaultdict(list)
        for credit in credits:
            for key in self._keys(credit):
                self._by_key[key].append(credit)

    def take(self, twice: PaidTwice, *, naming_it: bool) -> bool:
        """One to either vendor, of the same amount."""
        latest = REFUND_DAYS + twice.payment.days_from(twice.earlier)
        for paid in (twice.payment, twice.earlier):
            key = paid.vendor_key, paid.amount, paid.currency, paid.invoice_key if naming_it else None
            for credit in self._by_key.get(key, ()):
                if 0 <= (credit.date - twice.earlier.date).days <= latest:
                    for each in self._keys(credit):
                        self._by_key[each].remove(credit)
                    return True
        return False

    @staticmethod
    def _keys(credit: Entry) -> set[tuple[str, int, str, str | None]]:
        named = {credit.invoice_key, *map(invoice_key, credit.memo.split())} - {""}
        return {(credit.vendor_key, -credit.amount, credit.currency, number) for number in (None, *named)}

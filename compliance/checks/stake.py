"""What a run would pay one payee unseen, beside that payee's own past."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from operator import attrgetter

from compliance.checks import signs
from compliance.checks.entry import Entry
from compliance.checks.setting import Setting
from compliance.checks.spending import MONTH, REMEMBERED, Dated, Payee, Spent, busiest, earlier
from compliance.checks.wording import day

YOUNG = timedelta(60)
LONG_SILENCE = timedelta(150)


@dataclass
class Stake:
    setting: Setting
    payee: Payee
    payments: Sequence[Entry]  # of the run, oldest first

    @property
    def limit(self) -> int:
        return self.setting.general_limit(self.payee.currency)

    @property
    def first_day(self) -> date:
        return self.payments[0].date

    @cached_property
    def in_run(self) -> int:
        return sum(entry.amount for entry in self.payments)

    @cached_property
    def unseen(self) -> list[Dated]:
        """The run's payments, and those of the month before that no person saw."""
        return sorted([*self._unseen_before, *self.payments], key=attrgetter("date"))

    @property
    def let_through(self) -> int:
        """What the checks alone have approved in that month, up to the run's last day."""
        return sum(each.amount for each in self._unseen_before if each.passed and each.date <= self.payments[-1].date)

    @cached_property
    def _unseen_before(self) -> list[Spent]:
        start = earlier(self.first_day, MONTH)
        return [each for each in self.spent if each.date > start and not each.was_seen]

    @cached_property
    def total(self) -> int:
        """With no month to compare, the dates in a run do not matter: its payments leave together."""
        return max(0 if self.busiest_month else self.in_run, busiest(self.unseen, MONTH.days - 1))

    @cached_property
    def busiest_month(self) -> int:
        """Small invoices do not buy a young vendor a past. Only what a person has seen counts at once."""
        if not self.setting.has_long_history:
            settled = self.first_day
        else:
            settled = date.min if self.is_young else earlier(self.first_day, MONTH)
        past = [each for each in self.spent if each.trusted and (each.date <= settled or each.was_seen)]
        return busiest(past, MONTH.days - 1)

    @cached_property
    def spent(self) -> list[Spent]:
        since, last = earlier(self.first_day, REMEMBERED), self.payments[-1].date
        return [each for each in self.setting.spent(self.payee) if since <= each.date and each.date - last <= MONTH]

    def by_month(self, count: int) -> list[int]:
        """What it was paid about a month before the run, about two months before, and so on."""
        months = [0] * count
        for each in self.spent:
            ago = max(round((self.first_day - each.date) / MONTH), 1)
            if each.date < self.first_day and ago <= count:
                months[ago - 1] += each.amount
        return months

    @cached_property
    def paid(self) -> list[Entry]:
        """Its latest trusted payments, however old."""
        recent = self.setting.vendors.habits(self.payee.vendor_key).recent
        return [entry for entry in recent if self.payee.person in ("", entry.vendor_id)]

    @cached_property
    def days_paid(self) -> list[date]:
        return sorted({*(each.date for each in self.spent if each.trusted), *(entry.date for entry in self.paid)})

    @property
    def is_young(self) -> bool:
        return not self.days_paid or self.days_paid[0] >= earlier(self.first_day, YOUNG)

    @cached_property
    def new_signs(self) -> list[str]:
        start = earlier(self.first_day, MONTH)
        lately, before = ([entry for entry in self.paid if (entry.date > start) is recent] for recent in (True, False))
        found = signs.in_words([*lately, *self.payments], before)
        if self.days_paid and self.first_day - self.days_paid[-1] > LONG_SILENCE:
            found.append(f"It was last paid on {day(self.days_paid[-1])}.")
        return found

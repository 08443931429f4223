"""Standing approvals: so much a month to one vendor, which two people have signed for."""

from collections import Counter
from datetime import date

from compliance.checks.entry import Entry
from compliance.checks.policy import StandingApproval
from compliance.checks.setting import Setting
from compliance.checks.spending import Payee
from compliance.money import display

Month = tuple[int, int]


class Allowances:
    """What has been used of each approval. Ask in file order."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._used: dict[Payee, Counter[Month]] = {}

    def objection(self, payment: Entry, invoice_total: int, approval: StandingApproval) -> str:
        """Why the approval does not cover this payment, or nothing if it does."""
        currency, whose = payment.currency, f"the standing approval of {payment.vendor}"
        if invoice_total > approval.most_each:
            most = display(approval.most_each, currency)
            return f"The invoice is for {display(invoice_total, currency)}, and {whose} covers {most} an invoice."
        if payment.reviewed and payment.trusted:  # a person approved it in an earlier export
            return ""
        used, month = self._used_by(self._setting.payee(payment)), _month(payment.date)
        used[month] += payment.amount
        if used[month] > approval.most_a_month:
            total, most = (display(amount, currency) for amount in (used[month], approval.most_a_month))
            return f"This takes {payment.date:%B} to {total}, and {whose} is for {most} a month."
        return ""

    def _used_by(self, payee: Payee) -> Counter[Month]:
        """What a person approved was paid on their word, and uses up nothing."""
        if payee not in self._used:
            used = self._used[payee] = Counter()
            for day in self._setting.spent(payee):
                used[_month(day.date)] += 0 if day.reviewed else day.amount
        return self._used[payee]


def _month(day: date) -> Month:
    return day.year, day.month

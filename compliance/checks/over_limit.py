"""More than the limit, or than its vendor's own limit or standing approval. An invoice's lines count together."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.setting import Check, Setting
from compliance.checks.standing import Allowances
from compliance.money import display


def prepare(setting: Setting) -> Check:
    allowances = Allowances(setting)
    invoices = {line: whole for own in setting.by_vendor.values() for line, whole in invoice_totals(own).items()}

    def check(payment: Entry) -> Finding | None:
        limit, lines = setting.limit(payment), invoices.get(payment) or Lines(1, payment.amount)
        if approval := setting.standing_approval(payment):
            reason = allowances.objection(payment, lines.total, approval)
        else:
            reason = _reason(payment, lines, limit, setting) if lines.total > limit else ""
        if not reason:
            return None
        facts = {"limit": limit} | ({"total": lines.total} if lines.count > 1 else {})
        return Finding("over_limit", reason, facts=facts, group=setting.payee(payment).question)

    return check


@dataclass(frozen=True)
class Lines:
    count: int
    total: int


def _reason(payment: Entry, lines: Lines, limit: int, setting: Setting) -> str:
    what = display(lines.total, payment.currency)
    if lines.count > 1:
        what = f"Invoice {payment.invoice} comes to {what} in {lines.count:,} lines, which"
    whose = "this vendor's" if setting.own_limit(payment) else "the"
    return f"{what} is over {whose} limit of {display(limit, payment.currency)}."


def invoice_totals(payments: Iterable[Entry]) -> dict[Entry, Lines]:
    """For each payment that is one of several lines. On other days, a number is a meter's or a contract's."""
    grouped = defaultdict(list)
    for entry in payments:
        if entry.invoice_key:
            grouped[entry.vendor_key, entry.vendor_id, entry.currency, entry.invoice_key, entry.date].append(entry)
    wholes = [(lines, Lines(len(lines), sum(line.amount for line in lines))) for lines in grouped.values() if lines[1:]]
    return {line: whole for lines, whole in wholes for line in lines if whole.total > line.amount}

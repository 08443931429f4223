"""More than the limit, or than its vendor's own limit or standing approval. An invoice's lines count together."""

from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.lines import Lines
from compliance.checks.setting import Check, Setting
from compliance.checks.standing import Allowances
from compliance.money import display


def prepare(setting: Setting) -> Check:
    allowances, invoices = Allowances(setting), setting.invoices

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


def _reason(payment: Entry, lines: Lines, limit: int, setting: Setting) -> str:
    what = display(lines.total, payment.currency)
    if lines.count > 1:
        what = f"Invoice {payment.invoice} comes to {what} in {lines}, which"
    whose = "this vendor's" if setting.own_limit(payment) else "the"
    return f"{what} is over {whose} limit of {display(limit, payment.currency)}."

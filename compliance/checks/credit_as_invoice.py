"""A credit note keyed as an invoice, so that the vendor is paid what it owes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from compliance.checks.entry import LIVE, Entry
from compliance.checks.finding import Finding
from compliance.checks.setting import Check, Setting
from compliance.checks.wording import day, money

_NUMBER = re.compile(r"(CN|CRN?|CRM|C/N|CREDIT( ?(NOTE|MEMO))?)[\W_]*\d|.*\d[\W_]*(CN|CR)$", re.IGNORECASE)
_MEMO = re.compile(r"(credit (note|memo)|gutschrift|note de crédit|nota de crédito)\b", re.IGNORECASE)


def prepare(setting: Setting) -> Check:
    def same_paper(entry: Entry) -> tuple[object, ...]:
        return entry.vendor_key, entry.invoice_key, abs(entry.amount), entry.currency

    def every() -> Iterator[Entry]:
        return chain(setting.past.payments, setting.entries)

    credits = {same_paper(e): e for e in every() if e.amount < 0 and e.invoice_key and e.standing in LIVE}
    credited = {entry.invoice_key for entry in credits.values()}
    papers = (same_paper(e) for e in every() if e.invoice_key in credited and e.amount > 0 and e.standing in LIVE)
    invoices = Counter(paper for paper in papers if paper in credits)

    def check(payment: Entry) -> Finding | None:
        credit = credits.get(same_paper(payment)) if payment.invoice_key in credited else None
        # With another invoice under the number, the credit cancelled that one. On one day, it cancels this one.
        if credit and invoices[same_paper(payment)] == 1 and credit.date < payment.date:
            reason = (
                f"{payment.invoice} was entered on {day(credit.date)} as a credit of {money(payment)} from"
                f" {credit.vendor}, and here it is a payment to them."
            )
            return Finding("credit_as_invoice", reason, matches=(credit,))
        if said := _calls_itself_a_credit(payment, setting):
            return Finding(
                "credit_as_invoice", f"“{said}” reads like a credit note, but {money(payment)} would be paid."
            )
        return None

    return check


def _calls_itself_a_credit(payment: Entry, setting: Setting) -> str:
    """Unless this vendor's invoices often do."""
    if _NUMBER.match(payment.invoice) and not any(_NUMBER.match(e.invoice) for e in setting.habits(payment).recent):
        return payment.invoice
    if _MEMO.match(payment.memo) and not setting.habits(payment).has_had_memo(payment.memo):
        return payment.memo
    return ""

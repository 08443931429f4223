"""A pro forma is paid in advance, and the invoice for the same goods follows under a number of its own."""

import re
from collections.abc import Callable
from functools import cache
from itertools import chain

from compliance.checks.duplicate import amounts, numbers, reasons
from compliance.checks.duplicate.amounts import Gap
from compliance.checks.duplicate.evidence import Evidence, Payee
from compliance.checks.entry import LIVE, Entry
from compliance.checks.finding import Finding
from compliance.checks.past import EQUAL_DAYS, FEW
from compliance.checks.setting import Setting

LONGEST_WAIT = 270  # days: less than a year, when a subscription falls due again

_NUMBER = re.compile(r"pro\W?forma|^\W*(?:PFI?|P/F|PROF|QUOT?E?)[\W_]*\d|\d[\W_]*PF\W*$", re.IGNORECASE)
_MEMO = re.compile(r"\b(?:pro\W?forma|advance payment|(?:paid|payment) in advance)", re.IGNORECASE)
_FINAL = re.compile(r"\b(?:final|replaces|replacing)\b", re.IGNORECASE)
_PART = re.compile(r"\b(?:balance|remainder|remaining|deposit|instal+ment|half|\d+ of \d+)\b|\b50 ?%", re.IGNORECASE)


def prepare(setting: Setting) -> Callable[[Evidence], Finding | None]:
    with_any = {entry.vendor_key for entry in chain(setting.past.payments, setting.entries) if _marked(entry)}

    @cache
    def latest_to(vendor_key: str) -> list[Entry]:
        return [entry for entry in setting.vendors.habits(vendor_key).recent if _marked(entry)][-FEW:]

    def check(evidence: Evidence) -> Finding | None:
        payment, key = evidence.payment, evidence.vendor_key
        if not with_any or with_any.isdisjoint((key, payment.vendor_key, *setting.vendors.similar(key))):
            return None
        others = [other for other in (*evidence.same_amount, *latest_to(key)) if _are_one_purchase(evidence, other)]
        if not others:
            return None
        other = min(others, key=payment.days_from)
        pair = evidence.pair(other, numbers.compare(payment, other))
        reason = reasons.of_pro_forma(payment, pair, was_first=_marked(other) >= _marked(payment))
        return Finding("duplicate", reason, matches=(other,), facts={"grade": "likely"}, rule="pro_forma")

    return check


def _marked(entry: Entry) -> int:
    """How plainly it is a pro forma. A memo says less than a number, since the final invoice's may mention one."""
    number, memo = entry.invoice.upper(), entry.memo.upper()
    if ("P" in number or "Q" in number) and _NUMBER.search(number):  # most have neither, and the search is slow
        return 2
    return int(("FORMA" in memo or "ADVANCE" in memo) and bool(_MEMO.search(memo)) and not _FINAL.search(memo))


def _are_one_purchase(evidence: Evidence, other: Entry) -> bool:
    payment = evidence.payment
    if other.standing not in LIVE or evidence.payee(other) is Payee.OTHER or evidence.has_credit_note(other):
        return False
    if _PART.search(payment.memo) or _PART.search(other.memo):
        return False  # a deposit and its balance are both owed, however alike
    if _marked(other) and other.invoice_key in numbers.quoted(payment.memo):
        return payment.currency == other.currency and payment.amount >= other.amount * 0.9
    if amounts.compare(payment, other) not in (Gap.NONE, Gap.NUDGED, Gap.TAX):
        return False
    if _marked(payment) > _marked(other):
        return payment.days_from(other) <= EQUAL_DAYS and len(evidence.same_amount) == 1
    has_had_its_invoice = any(
        each is not other and each.date >= other.date and not _marked(each) for each in evidence.same_amount
    )
    return _marked(payment) < _marked(other) and payment.days_from(other) <= LONGEST_WAIT and not has_had_its_invoice

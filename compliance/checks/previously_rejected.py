"""A payment that a person has already rejected, sent in again."""

from collections import defaultdict

from compliance.checks.duplicate import numbers
from compliance.checks.entry import Entry, Standing
from compliance.checks.finding import Finding
from compliance.checks.past import FEW
from compliance.checks.setting import Check, Setting
from compliance.checks.wording import day, money

UNNUMBERED_DAYS = 90


def prepare(setting: Setting) -> Check:
    by_number: dict[tuple[str, str], Entry] = {}
    by_amount: dict[tuple[str, int], list[Entry]] = defaultdict(list)
    for entry in setting.past.payments:
        if entry.standing is Standing.REJECTED and entry.amount > 0:
            by_amount[entry.vendor_key, entry.amount].append(entry)
            if entry.invoice_key:
                by_number[entry.vendor_key, entry.invoice_key] = entry

    def check(payment: Entry) -> Finding | None:
        if not by_amount:
            return None
        key = setting.vendors.key_of(payment)
        same_amount = reversed(by_amount.get((key, payment.amount), [])[-FEW:])
        rejected = by_number.get((key, payment.invoice_key)) or next(
            (entry for entry in same_amount if _is_resent(payment, entry)), None
        )
        if rejected is None:
            return None
        invoice = f" for invoice {rejected.invoice}" if rejected.invoice else ""
        reason = f"A reviewer rejected {money(rejected)} to {rejected.vendor}{invoice}, dated {day(rejected.date)}."
        return Finding("previously_rejected", reason, matches=(rejected,))

    return check


def _is_resent(payment: Entry, rejected: Entry) -> bool:
    likeness = numbers.compare(payment, rejected)
    return likeness is not numbers.Likeness.DIFFERENT and payment.days_from(rejected) <= UNNUMBERED_DAYS

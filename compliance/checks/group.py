"""What the group's other companies know: an invoice that one of them pays too, and an account that one has refused.

A finding is read by people who may have no role there. It says that there is a match and whom to ask, and no more.
"""

from collections import defaultdict
from collections.abc import Sequence

from compliance.checks import names
from compliance.checks.duplicate import amounts, numbers
from compliance.checks.duplicate.amounts import Gap
from compliance.checks.entry import Entry
from compliance.checks.finding import MOST_MATCHES, Finding
from compliance.checks.past import Elsewhere
from compliance.checks.setting import Check, Setting


def prepare_duplicate(setting: Setting) -> Check:
    """Sister companies often have the same contract with a vendor, so an equal amount alone says little."""
    by_number: dict[str, list[Elsewhere]] = defaultdict(list)
    by_amount: dict[tuple[int, str], list[Elsewhere]] = defaultdict(list)
    for other in setting.past.elsewhere:
        by_number[other.entry.invoice_key].append(other)
        by_amount[other.entry.amount, other.entry.currency].append(other)
    by_number.pop("", None)

    def is_repeat_without_a_number(payment: Entry, other: Entry) -> bool:
        if (payment.invoice_key and other.invoice_key) or payment.days_from(other) > setting.policy.repeat_days:
            return False
        is_usual = any(each.amount == payment.amount and each.trusted for each in setting.habits(payment).recent)
        return _is_same_vendor(payment, other) and not is_usual and not amounts.is_round(payment)

    def check(payment: Entry) -> Finding | None:
        if not by_amount:
            return None
        numbered = (each for key in numbers.lookup_keys(payment) for each in by_number.get(key, ()))
        if same := [each for each in numbered if _is_same_invoice(payment, each.entry)]:
            return _finding("group_duplicate", "has a payment of the same invoice", same)
        equal = by_amount.get((payment.amount, payment.currency), ())
        if same := [each for each in equal if is_repeat_without_a_number(payment, each.entry)]:
            return _finding("group_duplicate", "pays this vendor the same amount within days", same)
        return None

    return check


def prepare_account(setting: Setting) -> Check:
    refused = {other.entry.account_key: other for other in setting.past.refused_elsewhere}

    def check(payment: Entry) -> Finding | None:
        if other := refused.get(payment.account_key):
            return _finding("group_account", "has refused to pay this bank account", [other], payment.account_key)
        return None

    return check


def _is_same_invoice(payment: Entry, other: Entry) -> bool:
    """A word or a date in place of a number is shared by unrelated bills."""
    if amounts.compare(payment, other) is Gap.OTHER or not _is_same_vendor(payment, other):
        return False
    return bool(numbers.figures(other)) and not numbers.is_date(other)


def _is_same_vendor(payment: Entry, other: Entry) -> bool:
    """Each company has vendor ids of its own, so those tell nothing."""
    same_account = bool(payment.account_key) and payment.account_key == other.account_key
    return payment.vendor_key == other.vendor_key or same_account or names.alike(payment.vendor, other.vendor)


def _finding(check: str, what: str, others: Sequence[Elsewhere], group: str = "") -> Finding:
    ids = sorted({other.entry.id for other in others})[-MOST_MATCHES:]
    reason = f"Another company of the group {what}. Ask {others[-1].ask}."
    return Finding(check, reason, facts={"entries": ids}, group=group and f"{check}:{group}")

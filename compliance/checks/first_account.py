"""A sizeable sum for an account that nobody has confirmed, where the vendor has no other."""

from collections import Counter

from compliance.checks import accounts
from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.past import VendorAccount
from compliance.checks.setting import Check, Setting
from compliance.checks.wording import masked
from compliance.money import display

BASELINE = "baseline"


def prepare(setting: Setting) -> Check:
    if not setting.knows_accounts:
        return lambda payment: None
    totals = _unconfirmed_totals(setting)

    def check(payment: Entry) -> Finding | None:
        if not (total := totals.get(payment)):
            return None
        key, account = setting.vendors.key_of(payment), masked(payment.account)
        reason = f"Nobody has confirmed that account {account} belongs to {payment.vendor}"
        reason += f", and this run pays it {display(total, payment.currency)}."
        return Finding("first_account", reason, group=accounts.group(key, payment))

    return check


def prepare_baseline(setting: Setting) -> Check:
    """When an office first brings accounts, they are all first accounts. That is one question, with no calls."""
    if setting.knows_accounts or not (totals := _unconfirmed_totals(setting)):
        return lambda payment: None
    paying = [entry for entry in setting.entries if entry.account_key]
    count = len({entry.account_key for entry in paying})
    reason = (
        f"No bank account is on file yet. Approving accepts the {count:,} in this run as your vendors' own, and from"
        " then on a new or changed account needs a call-back. Make sure that they come from your own vendor records."
    )
    finding = Finding(BASELINE, reason, facts={"last_payment": max(entry.id for entry in paying)}, group=BASELINE)
    return dict.fromkeys(totals, finding).get


def _unconfirmed_totals(setting: Setting) -> dict[Entry, int]:
    """For each payment, what the run sends to its account, where that is half the limit or more."""
    vendors = setting.vendors

    def pair(entry: Entry) -> VendorAccount:
        return vendors.key_of(entry), entry.account_key

    def is_unconfirmed(entry: Entry) -> bool:
        return not vendors.accounts.get(vendors.key_of(entry)) or pair(entry) in setting.past.unconfirmed

    payments = [e for e in setting.entries if e.account_key and e.amount > 0 and is_unconfirmed(e)]
    sums: Counter[tuple[VendorAccount, str]] = Counter()
    for entry in (*payments, *(paid for paid in setting.paid_rows if paid.amount > 0)):
        sums[pair(entry), entry.currency] += entry.amount
    totals = ((entry, sums[pair(entry), entry.currency]) for entry in payments)
    return {entry: total for entry, total in totals if total * 2 >= setting.general_limit(entry.currency)}

"""A vendor with a known account, and now another: the commonest way that payments are stolen."""

from hashlib import sha256

from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.keys import plain
from compliance.checks.setting import Check, Setting
from compliance.checks.vendors import Holder
from compliance.checks.wording import day, masked


def prepare(setting: Setting) -> Check:
    def check(payment: Entry) -> Finding | None:
        if not payment.account_key:
            return None
        key = setting.vendors.key_of(payment)
        accounts = setting.vendors.accounts.get(key)
        if not accounts or payment.account_key in accounts:
            return None
        known = next(reversed(accounts.values()))
        paid = (known,) if isinstance(known, Entry) else ()
        return Finding(
            "bank_change",
            _reason(payment, known),
            matches=paid,
            facts={"known_account": known.account, "known_routing": known.routing},
            group=f"account:{key}:{sha256(payment.account_key.encode()).hexdigest()[:12]}",
        )

    return check


def _reason(payment: Entry, known: Holder) -> str:
    source = f"was paid on {day(known.date)} at" if isinstance(known, Entry) else "is on the vendor list with"
    if plain(known.account) == plain(payment.account):
        now = f"that number at bank {payment.routing or 'unstated'} instead of {known.routing or 'unstated'}"
    elif masked(known.account) == masked(payment.account):
        now = "a different account with the same last digits"
    else:
        now = masked(payment.account)
    return f"{payment.vendor} {source} account {masked(known.account)}, and this payment goes to {now}."

"""Money for one vendor going to another vendor's account."""

from collections import defaultdict

from compliance.checks.entry import LIVE, Entry
from compliance.checks.finding import Finding
from compliance.checks.keys import account_key, vendor_key
from compliance.checks.setting import Check, Setting
from compliance.checks.vendors import Holder
from compliance.checks.wording import masked


def prepare(setting: Setting) -> Check:
    vendors = setting.vendors
    holders: dict[str, dict[str, Holder]] = defaultdict(dict)
    for entry in setting.past.payments:
        if entry.account_key and entry.amount > 0 and entry.standing in LIVE:
            holders[entry.account_key].pop(entry.vendor_key, None)  # so that the latest comes last
            holders[entry.account_key][entry.vendor_key] = entry
    for listed in setting.past.listed:
        holders[account_key(listed.account, listed.routing)].setdefault(vendor_key(listed.name), listed)

    def check(payment: Entry) -> Finding | None:
        if not payment.account_key:
            return None
        key, sharing = vendors.key_of(payment), holders[payment.account_key]
        if payment.account_key in vendors.accounts.get(key, ()):
            return None  # a factor or a parent company, which somebody has accepted for this vendor too
        own = {key, payment.vendor_key, *vendors.near(key)}
        other = next((holder for holder_key, holder in reversed(sharing.items()) if holder_key not in own), None)
        sharing.setdefault(key, payment)
        if other is None:
            return None
        name, matches = (other.vendor, (other,)) if isinstance(other, Entry) else (other.name, ())
        reason = f"Account {masked(payment.account)} is also the account of another vendor, {name}."
        return Finding("shared_account", reason, matches=matches, facts={"other_vendor": name})

    return check

"""A vendor with a known account, and now another: the commonest way that payments are stolen."""

from compliance.checks import accounts
from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.keys import account_key, plain
from compliance.checks.setting import Check, Setting
from compliance.checks.vendors import Holder
from compliance.checks.wording import day, masked


def prepare(setting: Setting) -> Check:
    def check(payment: Entry) -> Finding | None:
        if not payment.account_key:
            return None
        key = setting.vendors.key_of(payment)
        known = _known_instead(payment, key, setting)
        if known is None or _is_same_account(payment, known):
            return None
        paid = (known,) if isinstance(known, Entry) else ()
        return Finding(
            "bank_change",
            _reason(payment, known),
            matches=paid,
            facts={"known_account": known.account, "known_routing": known.routing},
            group=accounts.group(key, payment),
        )

    return check


def _known_instead(payment: Entry, key: str, setting: Setting) -> Holder | None:
    vendors = setting.vendors
    if own := vendors.accounts.get(key) or setting.approved_accounts.get(key):
        return None if payment.account_key in own else own[next(reversed(own))]
    # Whoever takes over a vendor's record may change the name along with the account.
    renamed = vendors.by_id.get(payment.vendor_id) if key not in vendors.names else None
    return renamed if renamed and renamed.format == payment.format else None


def _is_same_account(payment: Entry, known: Holder) -> bool:
    """Also when this file leaves the bank out."""
    same_number = plain(payment.account).lstrip("0") == plain(known.account).lstrip("0")
    return same_number and (not payment.routing or payment.account_key == account_key(known.account, known.routing))


def _reason(payment: Entry, known: Holder) -> str:
    source = f"was paid on {day(known.date)} at" if isinstance(known, Entry) else "is on the vendor list with"
    if plain(known.account) == plain(payment.account):
        now = f"that number at bank {payment.routing or 'unstated'} instead of {known.routing or 'unstated'}"
    elif masked(known.account) == masked(payment.account):
        now = "a different account with the same last digits"
    else:
        now = masked(payment.account)
    was, to = accounts.country(account_key(known.account, known.routing)), accounts.country(payment.account_key)
    if was and to and was != to:
        now += f", in another country ({to}, not {was})"
    name = known.vendor if isinstance(known, Entry) else known.name
    return f"{name} {source} account {masked(known.account)}, and this payment goes to {now}."

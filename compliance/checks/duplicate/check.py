from compliance.checks.entry import LIVE, Entry
from compliance.checks.finding import Finding
from compliance.checks.setting import Check, Setting
from compliance.checks.wording import day, money


def prepare(setting: Setting) -> Check:
    def key(entry: Entry) -> tuple[str, int, str]:
        return entry.vendor_key, entry.amount, entry.invoice_key or entry.memo

    latest = {key(entry): entry for entry in setting.past.payments if entry.standing in LIVE}

    def check(payment: Entry) -> Finding | None:
        other, latest[key(payment)] = latest.get(key(payment)), payment
        if other is None or not (payment.invoice_key or payment.days_from(other) <= setting.policy.repeat_days):
            return None
        reason = f"{money(other)} was paid to {other.vendor} on {day(other.date)}."
        return Finding("duplicate", reason, rejects=other.teaches, matches=(other,))

    return check

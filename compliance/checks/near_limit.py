"""So close to the limit that the amount may have been chosen to pass it."""

from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.setting import Check, Setting
from compliance.checks.wording import money
from compliance.money import display


def prepare(setting: Setting) -> Check:
    margin, whole = (setting.policy.near_limit_percent / 100).as_integer_ratio()

    def check(payment: Entry) -> Finding | None:
        limit = setting.limit(payment)
        short = limit - payment.amount
        if short < 0 or short * whole > limit * margin:
            return None
        where = f"only {display(short, payment.currency)} under" if short else "exactly at"
        reason = f"{money(payment)} is {where} the limit of {display(limit, payment.currency)}."
        return Finding("near_limit", reason, facts={"limit": limit})

    return check

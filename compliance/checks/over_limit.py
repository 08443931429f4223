"""More than the limit for its currency, or than its vendor's own."""

from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.setting import Check, Setting
from compliance.checks.wording import money
from compliance.money import display


def prepare(setting: Setting) -> Check:
    def check(payment: Entry) -> Finding | None:
        limit = setting.limit(payment)
        if payment.amount <= limit:
            return None
        whose = "this vendor's" if setting.own_limit(payment) else "the"
        reason = f"{money(payment)} is over {whose} limit of {display(limit, payment.currency)}."
        return Finding("over_limit", reason, facts={"limit": limit})

    return check

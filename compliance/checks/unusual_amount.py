"""Far more than this vendor is usually paid."""

from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.setting import Check, Setting
from compliance.checks.wording import money
from compliance.money import display

FEWEST_PAYMENTS = 3
TIMES_USUAL = 10
TIMES_MOST = 3


def prepare(setting: Setting) -> Check:
    def check(payment: Entry) -> Finding | None:
        if payment.amount * 10 < setting.general_limit(payment.currency):
            return None
        habits = setting.habits(payment)
        amounts = habits.amounts.get(payment.currency, [])
        if len(amounts) < FEWEST_PAYMENTS or habits.is_placeholder:
            return None
        usual, most = amounts[len(amounts) // 2], habits.most_paid[payment.currency]
        if payment.amount < max(usual * TIMES_USUAL, most * TIMES_MOST):
            return None
        reason = (
            f"{money(payment)} is {payment.amount // usual:,} times the {display(usual, payment.currency)} that"
            f" {payment.vendor} is usually paid, and the most so far was {display(most, payment.currency)}."
        )
        return Finding(
            "unusual_amount", reason, matches=tuple(habits.largest[:1]), facts={"usual": usual, "most": most}
        )

    return check

"""How findings write days, sums and accounts."""

from datetime import date

from compliance.checks.entry import Entry
from compliance.checks.keys import plain
from compliance.money import display


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def money(entry: Entry) -> str:
    return display(entry.amount, entry.currency)


def masked(account: str) -> str:
    return f"••••{plain(account)[-4:]}"

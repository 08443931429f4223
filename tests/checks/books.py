"""Payments for the checks, which need no database. Days count from 3 March 2025."""

from datetime import date, timedelta
from decimal import Decimal
from itertools import count

from compliance.checks import Entry, Past, Policy, Standing, screen
from compliance.money import to_minor

TODAY = date(2025, 3, 3)
_ids = count(1)


def due(invoice="", amount="1312.40", day=0, vendor="Harbor Paper", currency="USD", **fields):
    number, minor = next(_ids), to_minor(Decimal(amount), currency)
    return Entry(number, "run.csv", number, vendor, minor, currency, TODAY + timedelta(day), invoice=invoice, **fields)


def paid(invoice="", amount="1312.40", day=-20, standing=Standing.PAID, **fields):
    return due(invoice, amount, day, standing=standing, **fields)


def verdicts(batch, history=(), policy=None, **past):
    return list(screen(batch, Past(history, **past), policy or Policy()))


def found(check, batch, history=(), policy=None, **past):
    """For each payment, this check's finding or None."""
    return [
        next((finding for finding in verdict.findings if finding.check == check), None)
        for verdict in verdicts(batch, history, policy, **past)
    ]


def flags(check, batch, history=(), policy=None, **past):
    return [finding is not None for finding in found(check, batch, history, policy, **past)]

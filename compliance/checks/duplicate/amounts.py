"""How one amount could have become another."""

from enum import Enum, auto

from rapidfuzz.distance import OSA

from compliance.checks.entry import Entry
from compliance.money import PLACES

NUDGE = 100  # minor units: a slip in the cents, or rounding to the whole unit
# In hundredths of a percent. Sales tax goes in quarters; the rest are standard and common reduced rates of VAT and GST.
TAX_RATES = (*range(500, 1050, 25), 770, 810, 1200, 1300, 1500, 1600, 1700, 1750, 1800, 1900, 2000, 2100, 2200, 2300,
             2400, 2500, 2550, 2700)  # fmt: skip


class Gap(Enum):
    NONE = auto()
    CURRENCY = auto()  # the same figure
    NUDGED = auto()
    SWAPPED = auto()  # two neighbouring digits
    SHIFTED = auto()  # the decimal point
    TAX = auto()
    MISTYPED = auto()  # one digit wrong, missing or added
    OTHER = auto()


def compare(one: Entry, other: Entry) -> Gap:
    if one.currency != other.currency:
        same = one.amount * 10 ** PLACES[other.currency] == other.amount * 10 ** PLACES[one.currency]
        return Gap.CURRENCY if same else Gap.OTHER
    low, high = sorted((one.amount, other.amount))
    if low == high:
        return Gap.NONE
    if high - low < NUDGE and (high - low) * 20 <= low:
        return Gap.NUDGED
    if high in (low * 10, low * 100, low * 1000):
        return Gap.SHIFTED
    if tax_rate(low, high):
        return Gap.TAX
    if OSA.distance(str(low), str(high), score_cutoff=1) == 1:
        return Gap.SWAPPED if sorted(str(low)) == sorted(str(high)) else Gap.MISTYPED
    return Gap.OTHER


def tax_rate(net: int, gross: int) -> int | None:
    """The rate that turns one into the other, to the cent."""
    if not net * 104 <= gross * 100 <= net * 128:
        return None
    miss, rate = min((abs(net * (10_000 + rate) - gross * 10_000), rate) for rate in TAX_RATES)
    return rate if miss <= 10_000 else None


def is_round(entry: Entry) -> bool:
    """A whole multiple of five: the kind of figure that different invoices share."""
    return bool(entry.amount % (5 * 10 ** PLACES[entry.currency]) == 0)

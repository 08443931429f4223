"""How one invoice number could have become another."""

import re
from decimal import ROUND_HALF_UP, Decimal
from enum import Enum, auto

from anyascii import anyascii
from rapidfuzz.distance import OSA

from compliance.checks.entry import Entry
from compliance.checks.keys import invoice_key, is_rounded, plain

_RUN = re.compile(r"[A-Z]+|\d+")
_TAIL = re.compile(r"(?:[\W_]+\d{1,2}|[\W_]*(?:COPY|DUP\w*|REV\w*|[A-Z])|[\W_]+[A-Z]+)\W*$", re.IGNORECASE)
_HEAD = re.compile(r"^\W*[A-Z]+[\W_]*(?=\d)", re.IGNORECASE)
_REFERENCE = re.compile(r"[\w/-]*\d[\w/-]*")
SHORTEST_TYPED = 4
MOST_REFERENCES = 4


class Likeness(Enum):
    SAME = auto()  # but for case, punctuation and leading zeros
    RETYPED = auto()  # spaced, labelled or scanned differently
    EXTENDED = auto()  # one is the other with something before or after it
    QUOTED = auto()  # one payment's memo has the other's number
    SWAPPED = auto()  # two neighbouring characters
    DROPPED = auto()  # one character left out, or typed twice
    REPLACED = auto()  # one character
    ROUNDED = auto()  # they agree as far as a spreadsheet left them
    ONE_MISSING = auto()
    BOTH_MISSING = auto()
    DIFFERENT = auto()


def compare(one: Entry, other: Entry) -> Likeness:
    if not (one.invoice_key and other.invoice_key):
        return _compare_missing(one, other)
    if one.invoice == other.invoice:
        return Likeness.SAME
    short, long = one.invoice_key, other.invoice_key
    if short == long or short.replace("0", "") == long.replace("0", ""):
        if _runs(one.invoice) == _runs(other.invoice):
            return Likeness.SAME
        if short == long:
            return Likeness.RETYPED
    if len(short) > len(long):
        short, long, one, other = long, short, other, one
    if len(short) < len(long) and short in long and _is_extended(one, other):
        return Likeness.EXTENDED
    return _compare_typing(plain(one.invoice), plain(other.invoice), short, long)


def _runs(number: str) -> list[str]:
    return [run.lstrip("0") for run in _RUN.findall(anyascii(number.replace("\u00ad", "")).upper()) if run.strip("0")]


def _is_extended(short: Entry, long: Entry) -> bool:
    """Invoice 12 is not part of invoice 125, but it is of 12-A, and 884213 is of 2025884213."""
    part, whole = short.invoice_key, long.invoice_key
    if len(part) >= 5 and (whole.startswith(part) or whole.endswith(part)):
        return True
    inner, outer = _runs(short.invoice), _runs(long.invoice)
    is_run = len(part) >= 3 and any(outer[i : i + len(inner)] == inner for i in range(len(outer)))
    return is_run or part in stems(long.invoice)


def _compare_typing(one: str, other: str, one_key: str, other_key: str) -> Likeness:
    for a, b in ((one, other), (one_key, other_key)):
        if max(len(a), len(b)) >= SHORTEST_TYPED and OSA.distance(a, b, score_cutoff=1) == 1:
            if len(a) != len(b):
                return Likeness.DROPPED
            return Likeness.SWAPPED if sorted(a) == sorted(b) else Likeness.REPLACED
    return Likeness.DIFFERENT


def _compare_missing(one: Entry, other: Entry) -> Likeness:
    if other.invoice_key or (is_rounded(other.invoice) and not is_rounded(one.invoice) and not one.invoice_key):
        one, other = other, one
    if one.invoice_key and is_rounded(other.invoice):
        return Likeness.ROUNDED if _rounds_to(one.invoice, other.invoice) else Likeness.DIFFERENT
    if one.invoice_key:
        return Likeness.QUOTED if one.invoice_key in quoted(other.memo) else Likeness.ONE_MISSING
    if is_rounded(other.invoice):
        return Likeness.ROUNDED if one.invoice == other.invoice else Likeness.DIFFERENT
    return Likeness.ONE_MISSING if is_rounded(one.invoice) else Likeness.BOTH_MISSING


def _rounds_to(number: str, rounded: str) -> bool:
    digits, _, power = rounded.strip().upper().replace(",", ".").partition("E+")
    whole = plain(number).lstrip("0")
    if not whole.isdigit() or str(len(whole) - 1) != power.lstrip("0"):
        return False
    return Decimal(f"{whole[0]}.{whole[1:20]}").quantize(Decimal(digits[:20]), ROUND_HALF_UP) == Decimal(digits[:20])


def stems(number: str) -> set[str]:
    """The keys that a number would have without what clerks add to get it past an ERP: -1, A, COPY, a prefix."""
    if number.isdigit():
        return set()
    return {invoice_key(stem) for stem in (_TAIL.sub("", number[:100]), _HEAD.sub("", number)) if stem != number} - {""}


def quoted(memo: str) -> set[str]:
    """The keys of whatever in a memo could be an invoice number."""
    keys = map(invoice_key, _REFERENCE.findall(memo[:140])[:MOST_REFERENCES])
    return {key for key in keys if len(key) >= 5}


def lookup_keys(entry: Entry) -> set[str]:
    """The invoice keys under which an earlier payment of this invoice may be stored."""
    if entry.invoice_key:
        return {entry.invoice_key, *stems(entry.invoice)}
    return quoted(entry.memo) if entry.memo else set()

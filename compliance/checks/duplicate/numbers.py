"""How one invoice number could have become another."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from enum import Enum, auto
from functools import cache, lru_cache
from string import ascii_uppercase, digits

from anyascii import anyascii
from rapidfuzz.distance import OSA

from compliance.checks.entry import Entry
from compliance.checks.keys import invoice_key, is_rounded, plain

_RUN = re.compile(r"[A-Z]+|\d+")
_DIGITS = re.compile(r"\d{1,18}")
_TAIL = re.compile(r"(?:[\W_]+\d{1,2}|[\W_]*(?:COPY|DUP\w*|REV\w*|[A-Z])|[\W_]+[A-Z]+)\W*$", re.IGNORECASE)
_HEAD = re.compile(r"^\W*[A-Z]+[\W_]*(?=\d)", re.IGNORECASE)
_REFERENCE = re.compile(r"[\w/-]*\d[\w/-]*")
_IN_A_LIST = re.compile(r"(?<![\w/-])(?=[\w/-]*\d)[\w/-]+")
_ONE_WORD = re.compile(r"[\w/-]*")
_YEAR_OR_DAY = re.compile(r"(?:19|20)\d\d(?:-\d\d-\d\d)?|\d\d?[/-]\d\d?[/-]\d{2,4}")
_DAY, _MONTH, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:20)?{:02}"
_MONTH_NAME = re.compile(r"JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC")
_SHAPE = str.maketrans(ascii_uppercase + digits, "A" * 26 + "9" * 10)
SHORTEST_TYPED = 4
MOST_REFERENCES = 4
LONGEST_LIST = 1000  # characters


class Likeness(Enum):
    SAME = auto()  # but for case, punctuation and leading zeros
    RETYPED = auto()  # spaced, labelled, ordered or scanned differently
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
    if slip := _slip(plain(one.invoice), plain(other.invoice)) or _slip(short, long):
        return slip
    return Likeness.RETYPED if short in long * 2 and _is_reordered(one, other) else Likeness.DIFFERENT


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


def _is_reordered(one: Entry, other: Entry) -> bool:
    """2025-417 is 417/2025, but the third of April is not the fourth of March."""
    if one.invoice.isalnum() or other.invoice.isalnum():
        return False
    return sorted(_runs(one.invoice)) == sorted(_runs(other.invoice)) and not (is_date(one) or is_date(other))


def _slip(one: str, other: str) -> Likeness | None:
    if OSA.distance(one, other) != 1 or max(len(one), len(other)) < SHORTEST_TYPED:
        return None
    if len(one) != len(other):
        return Likeness.DROPPED
    return Likeness.SWAPPED if sorted(one) == sorted(other) else Likeness.REPLACED


def _compare_missing(one: Entry, other: Entry) -> Likeness:
    if other.invoice_key or (is_rounded(other.invoice) and not is_rounded(one.invoice) and not one.invoice_key):
        one, other = other, one
    if one.invoice_key and is_rounded(other.invoice):
        return Likeness.ROUNDED if _rounds_to(one.invoice, other.invoice) else Likeness.DIFFERENT
    if one.invoice_key:
        is_quoted = one.invoice_key in (*other.references, *quoted(other.memo)) or (
            figures(one) >= 5 and plain(one.invoice) in plain(other.memo)
        )
        return Likeness.QUOTED if is_quoted else Likeness.ONE_MISSING
    if is_rounded(other.invoice):
        return Likeness.ROUNDED if one.invoice == other.invoice else Likeness.DIFFERENT
    return Likeness.ONE_MISSING if is_rounded(one.invoice) else Likeness.BOTH_MISSING


def _rounds_to(number: str, rounded: str) -> bool:
    kept, _, power = rounded.strip().upper().replace(",", ".").partition("E+")
    whole = plain(number).lstrip("0")
    if not whole.isdigit() or str(len(whole) - 1) != power.lstrip("0"):
        return False
    return Decimal(f"{whole[0]}.{whole[1:20]}").quantize(Decimal(kept[:20]), ROUND_HALF_UP) == Decimal(kept[:20])


def stems(number: str) -> list[str]:
    """The keys that a number would have without what clerks add to get it past an ERP: -1, A, COPY, a prefix."""
    if number.isdigit():
        return []
    without_tail = number if number[-3:].isdigit() else _TAIL.sub("", number[:100])
    return [key for stem in (without_tail, _HEAD.sub("", number)) if stem != number and (key := invoice_key(stem))]


@lru_cache(maxsize=1000)
def quoted(memo: str) -> tuple[str, ...]:
    """The keys of whatever in a memo could be an invoice number."""
    keys = map(invoice_key, _REFERENCE.findall(memo[:140])[:MOST_REFERENCES])
    return tuple(key for key in keys if len(key) >= 5)


def lookup_keys(entry: Entry) -> tuple[str, ...]:
    """The invoice keys under which an earlier payment of this invoice may be stored."""
    own = (entry.invoice_key, *stems(entry.invoice)) if entry.invoice_key else quoted(entry.memo)
    return own + listed(entry)


def listed(entry: Entry) -> tuple[str, ...]:
    """The keys of the invoices that one payment pays together. Empty unless it names several."""
    text = entry.invoice if entry.invoice_key else entry.memo
    return () if text.isalnum() or _ONE_WORD.fullmatch(text) else _listed(text)


@lru_cache(maxsize=1000)
def _listed(text: str) -> tuple[str, ...]:
    found = [number for number in _IN_A_LIST.findall(text[:LONGEST_LIST]) if not _YEAR_OR_DAY.fullmatch(number)]
    keys = dict.fromkeys(key for key in map(invoice_key, found) if len(key) >= SHORTEST_TYPED)
    return tuple(keys) if len(keys) > 1 else ()


def shape(number: str) -> str:
    """Where the letters and digits are: HP-20417 is AA99999."""
    return plain(number).translate(_SHAPE)


def figures(entry: Entry) -> int:
    """How many digits of the number say something."""
    return len("".join(filter(str.isdigit, plain(entry.invoice))).lstrip("0"))


def is_date(entry: Entry) -> bool:
    """Clerks key the date when a bill has no number, so unrelated bills share it."""
    text = plain(entry.invoice)
    return _dates_around(entry.date.year).fullmatch(text) is not None or _MONTH_NAME.search(text) is not None


def is_day(entry: Entry) -> bool:
    """The number is only the day of this very payment."""
    return plain(entry.invoice) in (f"{entry.date:%m%d%y}", f"{entry.date:%d%m%y}", f"{entry.date:%Y%m%d}")


@cache
def _dates_around(year: int) -> re.Pattern[str]:
    years = f"(?:{'|'.join(_YEAR.format((year + step) % 100) for step in (-1, 0, 1))})"
    return re.compile(f"{_MONTH}{_DAY}?{years}|{_DAY}{_MONTH}{years}|{years}{_MONTH}{_DAY}?")


def neighbours(number: str, reach: int) -> Iterator[str]:
    """The keys of the numbers around this one, nearest first, counting in its longest run of digits."""
    text = anyascii(number).upper()
    if run := max(_DIGITS.finditer(text), key=lambda found: (len(found[0]), found.start()), default=None):
        before, after, value = text[: run.start()], text[run.end() :], int(run[0])
        for step in range(1, reach + 1):
            for beside in (value - step, value + step):
                yield invoice_key(f"{before}{abs(beside):0{len(run[0])}}{after}")


def distance(one: Entry, other: Entry) -> int:
    """How far apart the two would be in one sequence."""
    a, b = (int("".join(filter(str.isdigit, plain(entry.invoice)))[:30] or 0) for entry in (one, other))
    return abs(a - b)

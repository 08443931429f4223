"""What names, invoice numbers and accounts are compared by. Keys are stored, so a change here needs a migration."""

import re
from functools import lru_cache

from anyascii import anyascii

LONGEST = 100

# Forms that are no ordinary word go wherever they stand, as in "OOO Vostok" and "Acme Ltd UK".
LEGAL_FORMS = frozenset({
    "ltd", "limited", "inc", "incorporated", "llc", "llp", "plc", "corp", "corporation", "co", "company", "gmbh",
    "mbh", "ohg", "sarl", "srl", "sprl", "bvba", "ltda", "pty", "pte", "pvt", "bhd", "sdn", "ooo", "oao", "zao",
    "pao", "jsc", "ojsc", "cjsc", "pjsc", "fze", "fzco", "fzc", "pllc", "cic", "oyj", "aps",
})  # fmt: skip
# These are initials or words too ("AB Foods", "Spa Supplies"), so they go only from the end.
TRAILING_FORMS = frozenset({
    "lp", "pc", "ag", "kg", "ug", "ev", "sa", "sas", "spa", "sl", "slu", "bv", "nv", "ab", "as", "asa", "oy", "se",
    "kk", "cv", "sro", "kft",
})  # fmt: skip
JOINING_WORDS = frozenset({"the", "and", "und", "et"})

# A space joins "S. A." but parts "B.N.Q. S.A."
_DOTTED = re.compile(r"(?<=\b[a-z])(?:[./]|(?<![./][a-z])[./] )(?=[a-z]\b)|['`]")
_WORD = re.compile(r"[a-z0-9]+")
_UMLAUT = re.compile(r"(?<=[aou])e")
_NOT_PLAIN = bytes(code for code in range(128) if not chr(code).isalnum())
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_NO_NUMBER = frozenset({
    "NA", "NONE", "NIL", "NULL", "TBA", "TBC", "TBD", "UNKNOWN", "NOTPROVIDED", "NONREF", "VARIOUS",
})  # fmt: skip
_SCANNED = bytes.maketrans(b"OILSBZ", b"011582")
_LABEL = re.compile(r"^(?:0|1NV(?:01CE)?(?:N0|NR)?)+(?=.)")


def words(text: str) -> list[str]:
    """Lower-case words without accents or punctuation. "S.A." and "O'Neil" are one word each."""
    return _WORD.findall(_DOTTED.sub("", anyascii(text).lower()))


@lru_cache(maxsize=50_000)
def name_words(name: str) -> tuple[str, ...]:
    """The words that tell one business from another: no legal form, "the" or "and"."""
    every = words(name)
    kept = [word for word in every if word not in LEGAL_FORMS and word not in JOINING_WORDS]
    while len(kept) > 1 and kept[-1] in TRAILING_FORMS:
        kept.pop()
    return tuple(kept or every)


def without_umlauts(text: str) -> str:
    """For "ü", whether it became "u" or was written "ue"."""
    return _UMLAUT.sub("", text)


@lru_cache(maxsize=200_000)
def vendor_key(name: str) -> str:
    """One key for "Müller & Söhne GmbH" and "MUELLER UND SOEHNE"."""
    return ("".join(without_umlauts(word) for word in name_words(name)) or name.strip())[:LONGEST]


def plain(text: str) -> str:
    """Only the capitals and digits."""
    if text.isascii() and text.isdigit():
        return text
    text = (text if text.isascii() else anyascii(text)).upper()
    return text if text.isalnum() else text.encode().translate(None, _NOT_PLAIN).decode()


def is_rounded(number: str) -> bool:
    """A spreadsheet has turned the number into something like 2.11012E+13."""
    return "+" in number and _ROUNDED.fullmatch(number.strip()) is not None


def as_scanned(text: str) -> str:
    """Plain text, with the letters that are taken for digits as those digits."""
    return text.encode().translate(_SCANNED).decode()  # bytes translate several times as fast


def invoice_key(number: str) -> str:
    """One key for a number however it was punctuated, labelled or scanned. Empty if it identifies nothing."""
    text = plain(number)
    if not text.strip("0") or text in _NO_NUMBER or is_rounded(number):
        return ""
    text = as_scanned(text)
    return (_LABEL.sub("", text) if text[0] in "01" else text)[:LONGEST]


def looks_like_iban(account: str) -> bool:
    text = plain(account)
    return len(text) >= 15 and text[:2].isalpha() and text[2:4].isdigit()


def account_key(account: str, routing: str) -> str:
    """An IBAN names its bank, so a BIC beside it adds nothing. Spreadsheets drop leading zeros."""
    number = plain(account).lstrip("0")
    if not number or number in _NO_NUMBER:
        return ""
    bank = "" if looks_like_iban(number) else plain(routing).lstrip("0")
    return (f"{bank}:{number}" if bank else number)[:LONGEST]

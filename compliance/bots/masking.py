"""Bank accounts never reach a model. People type them anywhere, so all free text passes through here."""

import re

from compliance.checks.wording import masked

LONGEST = 400
NUMBERS = re.compile(
    r"""
    (?P<kept> \b\d{4}-\d\d-\d\d\b(?![ -]?\d{4})                 # a date
            | [$£€¥₹]\d+ | \b\d+\.\d{1,3}\b(?![.\d]) )          # an amount
    | (?P<iban> \b[a-z]{2}\d\d(?:[ -]?[a-z0-9]{4}){2,7}(?:[ -]?[0-9]{1,3})?\b )
    | \d(?:[ .-]?\d){5,}
    """,
    re.IGNORECASE | re.VERBOSE,
)
# An investigation turns on invoice numbers, and references to payments must stay whole.
LABEL = re.compile(r"(?:\binvoice [A-Z]{0,5}-?|PMT-)$", re.IGNORECASE)


def mask(text: str, account: str = "") -> str:
    """Leaves the last four characters of IBANs, of runs of six or more digits, and of the given account."""
    if len(account) > 4:
        text = text.replace(account, masked(account))
    return NUMBERS.sub(lambda number: masked(number[0]) if is_private(number) else number[0], text)


def mask_invoice(invoice: str, account: str = "") -> str:
    return mask(f"invoice {invoice}", account).removeprefix("invoice ")


def is_private(number: re.Match[str]) -> bool:
    labelled = LABEL.search(number.string, max(0, number.start() - 16), number.start())
    return not number["kept"] and (bool(number["iban"]) or not labelled)


def quote(text: str, account: str = "") -> str:
    """Someone else's words, fit for a prompt: masked, on one line, and of bounded length."""
    text = mask(" ".join(text.replace("\0", "").split()), account)
    return f"{text[:LONGEST]}…" if len(text) > LONGEST else text

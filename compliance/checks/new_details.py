"""A memo that announces new bank details. The change itself may be made elsewhere, out of sight of the checks."""

import re
from functools import cache

from compliance.checks.entry import Entry
from compliance.checks.finding import Finding
from compliance.checks.keys import words
from compliance.checks.setting import Check, Setting

_NEW = "new|updated?|changed?|changes|amended|revised|different|alternat(?:e|ive)|corrected|switched|moved"
_DETAILS = (
    "(?:bank|banking|account|acct|ac|payment|remittance|wire|wiring|ach|beneficiary)"
    " (?:details|info|information|instructions)"
    "|bank(?: account| acct)?s?(?! (?:charge|fee|holiday|loan|staff|rec))|iban|sort code|routing number|account number"
)
_ANNOUNCEMENT = re.compile(
    rf"\b(?:(?:{_NEW})(?: of| in| to)?(?: our| their| the)? (?:{_DETAILS})"
    rf"|(?:{_DETAILS})(?: ha(?:ve|s))?(?: been| now| recently)? (?:changed?|updated?|amended)"
    r"|(?:to|into|use) (?:our |their |the |a )?new (?:account|acct|ac)"
    r"|(?:neuer?|geanderte|geaenderte) (?:bankverbindung|bankdaten|iban|kontonummer)"
    r"|nouve(?:au|l|lles) (?:rib|iban|coordonnees bancaires)"
    r"|nuev[ao]s? (?:cuenta bancaria|datos bancarios|iban))\b"
)


def prepare(setting: Setting) -> Check:
    @cache
    def announces(memo: str) -> bool:
        return _ANNOUNCEMENT.search(" ".join(words(memo))) is not None

    def check(payment: Entry) -> Finding | None:
        if not (payment.memo and announces(payment.memo)) or setting.habits(payment).has_had_memo(payment.memo):
            return None
        reason = f"The memo “{payment.memo}” speaks of new bank details. Confirm them on a number that you already had."
        return Finding("new_details", reason, group=f"details:{setting.vendors.key_of(payment)}")

    return check

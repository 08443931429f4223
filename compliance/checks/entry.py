"""A payment as the checks see it."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from compliance.checks import keys
from compliance.checks.parties import Party, name_width, parties_in
from compliance.checks.references import references_in


class Standing(StrEnum):
    PAID = "paid"  # imported history, or released
    APPROVED = "approved"  # by a person, and not yet released
    OPEN = "open"  # live, but nobody has vouched for it
    REJECTED = "rejected"  # by a person
    RETURNED = "returned"  # the bank sent it back


TRUSTED = frozenset({Standing.PAID, Standing.APPROVED})
LIVE = TRUSTED | {Standing.OPEN}


@dataclass(slots=True, eq=False)
class Entry:
    id: int
    file: str
    row: int
    vendor: str
    amount: int
    currency: str
    date: datetime.date
    vendor_id: str = ""
    invoice: str = ""
    invoice_date: datetime.date | None = None
    memo: str = ""
    account: str = ""
    routing: str = ""
    standing: Standing = Standing.OPEN
    format: str = "csv"
    batch: int = 0  # 0 until it is stored
    doubted: bool = False  # paid, but against a person's rejection or on trust that was taken back
    reviewed: bool = False  # a person decided it

    # Worked out from the fields above, unless they come from the database.
    vendor_key: str = field(default="", repr=False)
    invoice_key: str = field(default="", repr=False)
    account_key: str = field(default="", repr=False)

    # Its row's other columns. Once it is paid, only a bank file's are fetched.
    extra: Mapping[str, str] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.vendor_key:
            return
        self.vendor_key = keys.vendor_key(self.vendor)
        self.invoice_key = keys.invoice_key(self.invoice) if self.invoice else ""
        self.account_key = keys.account_key(self.account, self.routing) if self.account else ""

    @property
    def trusted(self) -> bool:
        """Whether it may make a vendor, account, credit or habit known. An upload alone never does."""
        return self.standing in TRUSTED and not self.doubted

    @property
    def references(self) -> tuple[str, ...]:
        return references_in(self.format, self.extra) if self.extra else ()

    @property
    def parties(self) -> tuple[Party, ...]:
        return parties_in(self.extra) if self.extra else ()

    @property
    def name_width(self) -> int:
        return name_width(self.format, self.extra or {})

    def days_from(self, other: "Entry") -> int:
        return abs((self.date - other.date).days)

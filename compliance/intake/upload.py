"""A file that has been read and not yet stored."""

import hashlib
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import PureWindowsPath

from compliance import intake
from compliance.checks import Entry, Policy, Standing


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes
    options: intake.Options
    reading: intake.Reading
    day: date  # the date of payments that give none

    @classmethod
    def read(cls, data: bytes, name: str, policy: Policy, options: intake.Options | None = None) -> "Upload":
        name = "".join(filter(str.isprintable, PureWindowsPath(name).name))[-255:] or "payments"
        options = (options or intake.Options()).model_copy(update={"home_currency": policy.home_currency})
        return cls(name, data, options, intake.read(data, name, options), policy.today())

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def skipped(self) -> list[dict[str, object]]:
        return [{"row": skipped.row, "why": skipped.why} for skipped in self.reading.skipped]

    @property
    def left_out(self) -> list[dict[str, object]]:
        return [
            {"row": problem.row, "why": str(problem), "vendor": problem.vendor} for problem in self.reading.problems
        ]

    def entries(self, standing: Standing = Standing.OPEN, *, after: int = 0) -> list[Entry]:
        """As the checks see them. Ids count down from -1, past the `after` ids that other files have taken."""
        return [
            Entry(
                id=-number,
                file=self.name,
                format=self.reading.format,
                standing=standing,
                row=row.row,
                vendor=row.vendor,
                vendor_id=row.vendor_id,
                amount=row.amount,
                currency=row.currency,
                date=row.date or self.day,
                invoice=row.invoice,
                invoice_date=row.invoice_date,
                memo=row.memo,
                account=row.account,
                routing=row.routing,
                extra=row.extra,
            )
            for number, row in enumerate(self.reading.payments, after + 1)
        ]

"""Choosing a release's writer, and proving its result by reading it back."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from compliance.exports.release import nacha, pain001, tables
from compliance.exports.sheets import XLSX
from compliance.intake import Options, Reading, Row, read

# Each format's content type, and the file name endings that suit it, the usual one first.
_KINDS = {
    "csv": ("text/csv", [".csv", ".tsv", ".tab", ".txt"]),
    "lines": ("text/plain", [".txt"]),
    "pain.001": ("application/xml", [".xml"]),
    "nacha": ("text/plain", [".ach", ".txt", ".dat", ".nacha"]),
}
_WORKBOOK = (XLSX, [".xlsx"])


@dataclass(frozen=True, slots=True)
class ReleaseFile:
    name: str
    content: bytes
    content_type: str
    warnings: tuple[str, ...] = ()


def write(
    data: bytes, name: str, options: Options, keep: Collection[int], *, number: int, serial: int, at: datetime
) -> ReleaseFile:
    """`number` counts the batch's releases from 1, and `serial` all of the installation's.

    Raises ValueError unless `keep` names payments of the file, and the result reads back as exactly those.
    """
    reading, rows = read(data, name, options), frozenset(keep)
    kept = [payment for payment in reading.payments if payment.row in rows]
    if reading.questions or not rows or len(kept) != len(rows):
        raise ValueError(f"The rows to release are not all payments of {name}.")
    content = _content(data, reading, rows, number=number, serial=serial, at=at)
    content_type, endings = _KINDS.get(reading.format, _WORKBOOK)
    release = ReleaseFile(_name(name, number, endings), content, content_type, _warnings(reading, kept, at))
    _require_same_payments(release, reading.settled, kept)
    return release


def _content(data: bytes, reading: Reading, rows: frozenset[int], *, number: int, serial: int, at: datetime) -> bytes:
    match reading.format:
        case "pain.001":
            return pain001.reduce(data, rows, number=number, serial=serial, at=at)
        case "nacha":
            return nacha.reduce(data, rows, number=number, serial=serial, at=at)
        case "lines":
            return tables.reduce_lines(data, rows)
        case "csv":
            return tables.reduce_csv(data, reading, rows)
    return tables.reduce_workbook(data, reading, rows, at)


def _require_same_payments(release: ReleaseFile, settled: Options, kept: list[Row]) -> None:
    again = read(release.content, release.name, settled.model_copy(update={"sheet": None}))
    if again.problems or list(map(_money, again.payments)) != list(map(_money, kept)):
        raise ValueError(f"{release.name} would not hold exactly the approved payments, so it was not made.")


def _money(payment: Row) -> tuple[object, ...]:
    return payment.vendor, payment.amount, payment.currency, payment.account, payment.routing


def _name(original: str, number: int, endings: list[str]) -> str:
    path = PurePosixPath(original.replace("\\", "/"))
    stem = re.sub(r"[^\w .()-]", "_", path.stem)[:100].strip(" .") or "payments"
    return f"{stem}-release-{number}{path.suffix if path.suffix.lower() in endings else endings[0]}"


def _warnings(reading: Reading, kept: list[Row], at: datetime) -> tuple[str, ...]:
    """Only a bank file's date is an instruction. A list's may be the day on which the run was booked."""
    passed = sorted({payment.date for payment in kept if payment.date and payment.date < at.date()})
    if reading.format not in ("pain.001", "nacha") or not passed:
        return ()
    day = f"{passed[0].day} {passed[0]:%B %Y}"
    return (f"The execution date, {day}, has passed. The bank may refuse the file, or pay on its next working day.",)

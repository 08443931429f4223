"""A report as a file."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from compliance.exports.sheets import Cell, csv_bytes, workbook_bytes
from compliance.exports.summary import Report
from compliance.models import Status

HEADER = ["Vendor", "Memo", "Amount", "Status", "Reason", "Currency", "Invoice", "Date", "Row"]
MARKUP = re.compile(r"([\\`*_\[\]<>|#&~!$])")


class Format(NamedTuple):
    label: str
    extension: str
    content_type: str
    write: Callable[[Report], bytes]


def counts_in_words(report: Report) -> str:
    totals = report.totals
    others = {status: n for status, n in totals.statuses.items() if status not in ("approved", "released", "rejected")}
    words = [f"{totals.payments:,} total", f"{totals.approved:,} approved", f"{totals.rejected:,} rejected"]
    return ", ".join(words + [f"{n:,} {Status(status).label.lower()}" for status, n in others.items()])


def _rows(report: Report) -> Iterator[list[Cell]]:
    for line in report.payments:
        status = Status(line.status).label
        yield [
            line.vendor,
            line.memo,
            line.amount,
            status,
            line.reason,
            line.currency,
            line.invoice,
            line.date,
            line.row,
        ]


def _plain(text: str) -> str:
    return MARKUP.sub(r"\\\1", " ".join(text.split()))


def _markdown(report: Report) -> bytes:
    table = [HEADER[:5], ["---", "---", "---:", "---", "---"]]
    for line in report.payments:
        table.append(
            [*map(_plain, (line.vendor, line.memo, line.display_amount, Status(line.status).label, line.reason))]
        )
    rows = "\n".join(f"| {' | '.join(cells)} |" for cells in table)
    parts = [f"# {_plain(report.title)}", _plain(report.narrative), rows, f"**{counts_in_words(report)}**"]
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _workbook(report: Report) -> bytes:
    totals = report.totals
    figures: list[tuple[str, Cell]] = [
        ("Total", totals.payments),
        ("Approved", totals.approved),
        ("Rejected", totals.rejected),
        ("Needs review", totals.needs_review),
        *((f"Sum in {code}", total) for code, total in totals.amounts.items()),
    ]
    return workbook_bytes({"Payments": (HEADER, _rows(report)), "Totals": ([report.title, ""], figures)})


XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    "xlsx": Format("Excel", "xlsx", XLSX, _workbook),
    "csv": Format("CSV", "csv", "text/csv; charset=utf-8", lambda report: csv_bytes(HEADER, _rows(report))),
    "markdown": Format("Markdown", "md", "text/markdown; charset=utf-8", _markdown),
    "json": Format("JSON", "json", "application/json", lambda report: report.model_dump_json().encode() + b"\n"),
}

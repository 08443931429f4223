"""An invoice's pages with highlights, and the ticks and crosses above them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from compliance.actions.permissions import May, allows
from compliance.checks.invoices import Document, Mark, State
from compliance.history import invoices
from compliance.models import InvoiceFile, Payment, User
from compliance.models.invoices import SHOWN_WITH

MOST_FILES, MOST_PAGES, MOST_CHOICES = 5, 3, 50
MARGIN = 0.4  # round a highlight, in hundredths of the page
ICONS = {State.AGREES: "check", State.DIFFERS: "x", State.ABSENT: "info"}
WORST_FIRST = (State.DIFFERS, State.AGREES, State.ABSENT)


class Highlight(NamedTuple):
    state: State
    x: float
    y: float
    width: float
    height: float


class Page(NamedTuple):
    number: int  # from 1
    highlights: list[Highlight]


class Tick(NamedTuple):
    label: str
    state: State
    icon: str
    says: str


@dataclass(frozen=True)
class Viewer:
    file: InvoiceFile
    pages: list[Page]
    warnings: list[str]
    facts: list[tuple[str, str]]  # of an e-invoice that has no page to show

    @classmethod
    def of(cls, file: InvoiceFile, marks: Sequence[Mark] = (), *, every_page: bool = False) -> "Viewer":
        document = next(invoices.documents([file]), Document(file.sha256, file.name))
        boxes = [(mark.state, box) for mark in marks if mark.sha256 == file.sha256 for box in mark.boxes]
        marked = sorted({0, *(box.page for _, box in boxes)})[:MOST_PAGES]
        pages = [
            Page(page + 1, [_highlight(state, *box[1:]) for state, box in boxes if box.page == page])
            for page in range(file.pages)
            if every_page or page in marked
        ]
        return cls(file, pages, list(_warnings(document)), [] if pages else list(_facts(document)))

    @property
    def is_being_read(self) -> bool:
        return self.file.state == InvoiceFile.State.DROPPED


@dataclass(frozen=True)
class Invoices:
    """Of one payment."""

    viewers: list[Viewer]
    marks: list[Tick]
    may_change: bool
    others: list[InvoiceFile]  # past those that are shown
    office_has_any: bool

    @classmethod
    def of(cls, payment: Payment, user: User, *, office_has_any: bool) -> "Invoices":
        files = payment.invoice_files
        comparison = invoices.Linked([payment.pk]).comparisons.get(payment.pk) if files else None
        marks = comparison.marks if comparison else ()
        differing = {mark.sha256 for mark in marks if mark.state is State.DIFFERS}
        files = sorted(files, key=lambda file: file.sha256 not in differing)
        may_change = payment.status in SHOWN_WITH and allows(user, May.SUBMIT)
        viewers = [Viewer.of(file, marks) for file in files[:MOST_FILES]]
        return cls(viewers, _ticks(marks), may_change, files[MOST_FILES:], office_has_any)

    @property
    def is_being_read(self) -> bool:
        return any(viewer.file.state != InvoiceFile.State.CHECKED for viewer in self.viewers)

    @property
    def unmatched(self) -> list[InvoiceFile]:
        if not self.office_has_any:
            return []
        return list(InvoiceFile.objects.unmatched().order_by("-dropped_at", "name")[:MOST_CHOICES])

    @property
    def unmatched_count(self) -> int:
        return InvoiceFile.objects.unmatched().count()


def _ticks(marks: Sequence[Mark]) -> list[Tick]:
    """One for each field: with several invoices, the worst."""
    ticks = []
    for label in dict.fromkeys(mark.label for mark in marks):
        mark = min((each for each in marks if each.label == label), key=lambda each: WORST_FIRST.index(each.state))
        quoted = f": “{mark.words}”" if mark.words else "."
        said = {State.AGREES: "Agrees", State.DIFFERS: "Differs", State.ABSENT: "Not compared"}[mark.state]
        ticks.append(Tick(label, mark.state, ICONS[mark.state], f"{said}{quoted}"))
    return ticks


def _highlight(state: State, left: float, top: float, right: float, bottom: float) -> Highlight:
    edges = (
        100 * left - MARGIN,
        100 * top - MARGIN,
        100 * (right - left) + 2 * MARGIN,
        100 * (bottom - top) + 2 * MARGIN,
    )
    return Highlight(state, *(round(edge, 2) for edge in edges))


def _warnings(document: Document) -> Iterator[str]:
    if document.unread:
        yield f"It was not read, so it counts as no match. {document.unread}"
    elif document.unread_pages:
        numbers = ", ".join(str(page + 1) for page in document.unread_pages)
        yield f"These pages are pictures, and were not read: {numbers}."
    if document.has_hidden_text:
        yield "It has text that a reader cannot see. That text was left out."


def _facts(document: Document) -> Iterator[tuple[str, str]]:
    for stated in document.stated:
        facts = {
            "Credit note" if stated.is_credit_note else "Invoice": stated.number,
            "Seller": ", ".join(stated.sellers),
            "Total": stated.total is not None and f"{stated.total:,} {stated.currency}",
            "Due": stated.due is not None and f"{stated.due:,} {stated.currency}",
            "Account": ", ".join(stated.accounts),
            "Reference": stated.reference,
        }
        yield from ((label, value) for label, value in facts.items() if value)

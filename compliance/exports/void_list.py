"""Accounting systems book a whole run as paid when they export it. These are the rows to take back out."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from operator import attrgetter, itemgetter

from django.db.models import Min, Q

from compliance import history, money
from compliance.checks import Entry, wording
from compliance.checks.correction import Suspects
from compliance.checks.past import Missing
from compliance.exports.releasable import Releasable
from compliance.exports.sheets import Cell, csv_bytes
from compliance.history import sql, versions
from compliance.history.entries import with_ids
from compliance.lifecycle import pairing
from compliance.lifecycle.status import OPEN
from compliance.models import Batch, Decision, Match, Payment, Release, Status
from compliance.models.bulk import chunks

HEADER = ["Row", "What to do", "Vendor", "Vendor ID", "Invoice", "Amount", "Currency", "Date", "Status", "Reason"]
CONTENT_TYPE = "text/csv; charset=utf-8"


def name_for(batch: Batch) -> str:
    return f"batch-{batch.versions()[-1].number}-not-paid.csv"


def void_list(batch: Batch, going: Collection[int] = ()) -> bytes:
    """The rows of the run's latest export that are in no release that the bank has paid, nor among those `going`."""
    batch = batch.versions()[-1]
    # Before migration 0003, a replacement listed a released payment through a merged row.
    paid = Q(status=Status.RELEASED) | Q(status=Status.MERGED, links__earlier__status=Status.RELEASED)
    unpaid = batch.payments.exclude(pk__in=batch.payments.filter(paid).values("pk")).order_by("row")
    ids = [pk for pk, row in unpaid.values_list("pk", "row") if row not in going]
    missing = versions.as_missing(versions.paid_but_missing(batch))
    paid_as = _paid_as(missing, ids)
    rows = [*_unpaid(batch, ids, paid_as), *_left_out(batch)]
    rows += map(_to_book, _in_no_row(missing, paid_as))
    rows += map(_not_paid_after_all, _came_back(batch, ids))
    rows += map(_paid_after_all, _once_void(batch, going))
    return csv_bytes(HEADER, rows)


def _unpaid(batch: Batch, ids: list[int], paid_as: Mapping[int, Entry]) -> Iterator[list[Cell]]:
    held = Releasable.of(batch).held
    for chunk in chunks(ids):
        for payment in Payment.objects.with_record().filter(pk__in=chunk).prefetch_related("findings").order_by("row"):
            todo = "Not paid yet" if payment.status in OPEN else "Void"
            why = held.get(payment.row) or _reason(payment)
            if payment.hold and payment.hold.until:
                why = f"It is on hold until {wording.day(payment.hold.until)}. Leave it in the books. {why}"
            if todo == "Void" and (earlier := paid_as.get(payment.pk)):
                if _is_the_same_money(payment, earlier):
                    continue
                # Without its findings, whose first suspect may be a payment that another row stands for.
                todo = "Paid differently"
                why = f"The bank was sent {_described(earlier)}, from an earlier export. {payment.note}".rstrip()
            amount = money.to_decimal(payment.amount, payment.currency)
            what: list[Cell] = [payment.vendor, payment.vendor_id, payment.invoice, amount, payment.currency]
            yield [payment.row, todo, *what, payment.date, payment.get_status_display(), why]


def _reason(payment: Payment) -> str:
    """A note of the rules says only when they stopped it, and its findings say why."""
    found = " ".join(finding.reason for finding in payment.findings.all())
    is_sent_back = payment.status == Status.NEEDS_REVIEW and Decision.Kind.SENT_BACK in payment.in_force
    return f"{payment.note} {found}".strip() if is_sent_back else payment.note or found


def _paid_as(paid: Missing, unpaid: list[int]) -> dict[int, Entry]:
    """For a row that corrects a payment which had gone to the bank already, that payment."""
    if not paid.payments:
        return {}
    rows, suspects = sorted(with_ids(unpaid), key=attrgetter("row")), Suspects(paid)
    pairs = {row.id: earlier for row, earlier in pairing.corrected(rows, paid).items()}
    unused = set(paid.payments) - set(pairs.values())
    guesses = [(alike, row.id, earlier) for row in rows for earlier, alike in suspects.of(row).items()]
    for _, row_id, earlier in sorted(guesses, key=itemgetter(0), reverse=True):
        if row_id not in pairs and earlier in unused:
            pairs[row_id] = earlier
            unused.remove(earlier)
    return pairs


def _is_the_same_money(payment: Payment, earlier: Entry) -> bool:
    """So that the books are right as they stand."""
    [row] = history.entries_of(Payment.objects.filter(pk=payment.pk))
    is_alike = bool(pairing.corrected([row], Missing([earlier])))
    return is_alike and (row.amount, row.currency) == (earlier.amount, earlier.currency)


def _in_no_row(missing: Missing, paid_as: Mapping[int, Entry]) -> list[Entry]:
    return sorted(set(missing.payments) - set(paid_as.values()), key=attrgetter("id"))


def _once_void(batch: Batch, going: Collection[int]) -> list[Entry]:
    """Paid now, though they stood rejected in this export after the run's first release, when a list is due."""
    if not (first := Release.objects.filter(batch__in=batch.versions()).aggregate(at=Min("released_at"))["at"]):
        return []
    since = max(first, batch.uploaded_at)
    decided = batch.payments.filter(decisions__at__gt=since).distinct().with_decisions().with_found()
    # One that corrects a paid row was listed as paid differently, or not at all.
    of_paid = Match.objects.filter(finding__check_name="correction", counterpart__released_in__isnull=False)
    decided = decided.exclude(pk__in=of_paid.values("finding__payment"))
    paid = (each for each in decided if each.status == Status.RELEASED or each.row in going)
    return with_ids(each.pk for each in paid if each.was_freed_after(since))


def _came_back(batch: Batch, unpaid: list[int]) -> list[Entry]:
    """Those that were listed to be booked, as no row of this export stands for them."""
    returned = versions.as_missing(versions.returned_since_dropped(batch))
    if not returned.payments:
        return []
    paid = history.entries_of(batch.payments.exclude(pk__in=sql.each_of(unpaid)).order_by("row"))
    paid_again = {row.id: earlier for row, earlier in pairing.corrected(paid, returned).items()}
    return _in_no_row(returned, _paid_as(returned, unpaid) | paid_again)


def _to_book(paid: Entry) -> list[Cell]:
    why = f"The bank was sent {_described(paid)}, from an earlier export. This export leaves it out."
    return _remark("Book it", paid, Status.RELEASED, why)


def _not_paid_after_all(back: Entry) -> list[Cell]:
    why = f"The bank did not pay {_described(back)}, from an earlier export. If you booked it again, take it back out."
    return _remark("Not paid after all", back, Status.RETURNED, why)


def _paid_after_all(paid: Entry) -> list[Cell]:
    why = f"The bank was sent {_described(paid)}, which had been rejected. If you voided it, put it back in the books."
    return _remark("Paid after all", paid, Status.RELEASED, why)


def _remark(todo: str, payment: Entry, status: Status, why: str) -> list[Cell]:
    """It has no row and no amount, so that nothing which voids by those can take it for one to void."""
    return [None, todo, payment.vendor, payment.vendor_id, payment.invoice, None, None, payment.date, status.label, why]


def _described(paid: Entry) -> str:
    invoice = f" for invoice {paid.invoice}" if paid.invoice else ""
    return f"{wording.money(paid)} to {paid.vendor}{invoice}, dated {wording.day(paid.date)}"


def _left_out(batch: Batch) -> Iterator[list[Cell]]:
    problems = defaultdict(list)
    for problem in batch.left_out:
        problems[problem["row"]].append(problem)
    for row, each in problems.items():
        yield [row, "Void", each[0].get("vendor"), *[None] * 5, "Left out", " ".join(p["why"] for p in each)]

"""Payments that a statement shows as paid in some other way than by their release."""

from collections.abc import Collection, Sequence

from django.db.models import QuerySet

from compliance.checks import Finding, Policy
from compliance.checks.past import Missing
from compliance.history.bank import books, payments
from compliance.history.entries import with_ids
from compliance.lifecycle import pairing
from compliance.matching import Payment, expected, sentences
from compliance.matching.paid_already import paid_already
from compliance.models import BankLine, Batch
from compliance.models import Finding as StoredFinding
from compliance.models.bulk import chunks

CHECK = "paid_already"
UNACCOUNTED = (BankLine.State.OPEN, BankLine.State.EXPLAINED, BankLine.State.SET_ASIDE)


def found_for(batch: Batch, going: Collection[int], policy: Policy) -> dict[int, Finding]:
    """By the payment's id. One that a person has approved with this finding before them is left out."""
    debits = _unaccounted()
    if not debits.exists():
        return {}
    ready = [each for each in payments.unreleased(batch.payments.all(), policy.zone) if each.id in going]
    exports = Batch.objects.filter(pk__in=[export.pk for export in batch.versions()])
    debited = {-amount for amount in debits.values_list("amount", flat=True)}
    whole = list(payments.as_uploaded(exports, debited, policy.zone))
    sums = [*expected.one_by_one(ready), *expected.by_payee(ready), *expected.by_file(ready), *whole]
    amounts = chunks({-each.amount for each in sums}, 20_000)
    lines = [line for chunk in amounts for line in books.lines_of(debits.filter(amount__in=chunk))]
    shown = set(StoredFinding.objects.filter(payment__batch=batch, check_name=CHECK).values_list("payment", "group"))
    found: dict[int, Finding] = {}
    for line, each in paid_already(lines, sums) if lines else ():
        finding = Finding(CHECK, sentences.paid_already(line, each), group=f"{CHECK}:{line.id}")
        paid = {one.id for one in each.payments}
        if each in whole:
            paid |= _corrections_of(paid, batch, going)
        found |= {pk: finding for pk in paid if pk in going and (pk, finding.group) not in shown}
    return found


def _corrections_of(exported: set[int], batch: Batch, going: Collection[int]) -> set[int]:
    """A row that has been changed since is a new payment, and the bank has paid it all the same."""
    dropped = [each for each in with_ids(exported.difference(going)) if each.batch != batch.pk]
    return {row.id for row in pairing.corrected(with_ids(set(going) - exported), Missing(dropped))}


def has_second_debit(released: Sequence[Payment]) -> bool:
    sums = expected.in_all(each for each in released if each.debit)
    return any(paid_already(books.lines_of(_unaccounted().filter(amount__in=[-each.amount for each in sums])), sums))


def _unaccounted() -> QuerySet[BankLine]:
    return BankLine.objects.filter(state__in=UNACCOUNTED, amount__lt=0)

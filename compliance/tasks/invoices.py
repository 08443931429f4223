"""Reading the invoices that were dropped, and matching them to payments, whichever came first."""

import logging

from django.db.models import Q

from compliance.actions import backings
from compliance.actions import invoices as actions
from compliance.actions.screening import finish_matching
from compliance.actions.trust import CHECKED_AND_OPEN
from compliance.checks.invoices import Document, identities
from compliance.dispatch.jobs import Later, Lease
from compliance.history import invoices
from compliance.history.invoices import Pair
from compliance.intake.invoices import read_all
from compliance.models import Backing, Batch, InvoiceFile, PolicyVersion
from compliance.models.bulk import chunks

logger = logging.getLogger(__name__)

State = InvoiceFile.State
NOT_UNDERSTOOD = "Its words could not be made sense of. Check it by eye."
AT_A_TIME = 100  # for each turn of the lock, so that reviewers can decide meanwhile
IN_A_ROUND = 2000


def read(lease: Lease) -> None:
    """A file is marked as read before payments are looked for, so that a run which is checked meanwhile finds it."""
    while files := list(InvoiceFile.objects.being_read().order_by("pk")[:IN_A_ROUND]):
        unread = [file for file in files if file.state == State.DROPPED]
        originals = ((file.name, invoices.original(file)) for file in unread)
        for portion in chunks(map(_identified, unread, read_all(originals)), AT_A_TIME):
            actions.store_readings(lease, portion)
        pairs = invoices.matches(invoices.awaiting(files), files)
        by_hand = Backing.objects.standing().filter(file__in=[file.pk for file in files]).values_list("payment", "file")
        _check(lease, pairs | set(by_hand))
        actions.mark_checked(lease, files)


def match_run(lease: Lease) -> None:
    batch = Batch.objects.get(pk=lease.subject)
    just_before = Q(dropped_by=batch.uploaded_by, dropped_on=None, dropped_at__lte=batch.uploaded_at)
    its_own = Q(dropped_on__in=batch.versions()) | just_before
    if InvoiceFile.objects.filter(its_own).being_read().exists():
        raise Later(1)
    payments = batch.payments.filter(invoices.LINKABLE)
    linked = Backing.objects.standing().filter(payment__in=payments).values_list("payment", "file")
    matched = invoices.matches(payments, invoices.waiting_for(batch))
    _check(lease, matched | set(linked) | invoices.carried_over(batch))
    missing = invoices.missing(batch.payments.filter(CHECKED_AND_OPEN), PolicyVersion.current().policy)
    for ids in chunks(missing):
        backings.store_findings(lease, {pk: missing[pk] for pk in ids})
    finish_matching(lease, batch)


def _identified(file: InvoiceFile, document: Document) -> tuple[InvoiceFile, Document, set[str]]:
    """One odd file must not stop the job, for which runs are waiting."""
    try:
        return file, document, identities(document)
    except Exception:
        logger.exception("Invoice %s could not be understood", file.pk)
        return file, Document(file.sha256, file.name, document.pages, unread=NOT_UNDERSTOOD), set()


def _check(lease: Lease, pairs: set[Pair]) -> None:
    """All are linked before any is judged, since one invoice can cover several payments."""
    for portion in chunks(sorted(pairs), AT_A_TIME * 5):
        backings.store_matches(lease, portion)
    policy = PolicyVersion.current().policy
    for ids in chunks(sorted({payment for payment, _ in pairs}), AT_A_TIME):
        if found := invoices.judged(ids, policy):
            backings.store_findings(lease, found)

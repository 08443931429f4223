"""The emails that reviewers get: that a batch needs them, that its cut-off is near, or that a file is stuck."""

import logging
from datetime import datetime, timedelta
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from compliance import money
from compliance.actions.approvers import Approvers
from compliance.actions.notifications import note_email
from compliance.actions.permissions import approvers, four_eyes
from compliance.dispatch.jobs import Later, Lease
from compliance.exports.totals import Totals
from compliance.models import Batch, FolderFile, Notice, Payment, PolicyVersion, Role, Status, User

logger = logging.getLogger(__name__)

# The email waits this long for screening to end, so that it can give the whole count.
PATIENCE = timedelta(minutes=2)
REMINDER_LEAD = timedelta(hours=1)
LONGEST_WAIT_SECONDS = 300


def call_reviewers(lease: Lease) -> None:
    batch = Batch.objects.get(pk=lease.subject)
    if batch.state == Batch.State.SCREENING and timezone.now() < batch.uploaded_at + PATIENCE:
        raise Later(5)
    _send(lease, batch, reminder_of=None)


def remind(lease: Lease) -> None:
    """It is asked for again whenever the cut-off changes, and works out its own time."""
    batch, now = Batch.objects.get(pk=lease.subject), timezone.now()
    if batch.cut_off is None or batch.cut_off <= now:
        return
    # A batch that comes late is reminded of halfway, and not in the same minute as the first email.
    due = batch.cut_off - min(REMINDER_LEAD, (batch.cut_off - batch.uploaded_at) / 2)
    if now < due:
        raise Later((due - now).total_seconds())
    _send(lease, batch, reminder_of=batch.cut_off)


def tell_of_a_file(lease: Lease) -> None:
    """The reason can quote the file, so it stays in the pages."""
    file, to = FolderFile.objects.get(pk=lease.subject), approvers().filter(wants_email=True)
    subject = "A file was set aside" if file.state == FolderFile.State.REFUSED else "A release needs your attention"
    body = f"{subject}: {file.name}\n\nSee why at {settings.SITE_URL}{reverse('integrations')}\n"
    _mail(lease, subject, body, list(to.values_list("email", flat=True)))


def _send(lease: Lease, batch: Batch, reminder_of: datetime | None) -> None:
    totals = Totals.of(batch)
    if not settings.EMAIL_HOST or not totals.waiting:
        return
    subject, body = _compose(batch, totals, reminder=bool(reminder_of))
    exports = batch.versions() if reminder_of else [batch]
    told = Notice.objects.filter(batch__in=exports, cut_off=reminder_of).values("to")
    for reviewer in _reviewers(batch).exclude(pk__in=told):
        if _mail(lease, subject, body, [reviewer.email]):
            note_email(lease, batch, reviewer, reminder_of)


def _mail(lease: Lease, subject: str, body: str, to: list[str]) -> bool:
    try:
        return bool(send_mail(subject, body, None, to))
    except SMTPRecipientsRefused as refusal:  # one bad address must not keep the email from the others
        logger.warning("The mail server refused an address: %s", refusal)
        return False
    except OSError as trouble:  # smtplib's errors are among these
        logger.warning("The mail server did not take an email: %r", trouble)
        raise Later(min(2**lease.failures, LONGEST_WAIT_SECONDS)) from trouble


def _reviewers(batch: Batch) -> QuerySet[User]:
    able = approvers().filter(wants_email=True).order_by("pk")
    if (office := Approvers()).are_named:
        awaited = set(office.by_payment(Payment.objects.filter(batch=batch)).values())
        # Where nobody can approve a payment, someone must mend the rules.
        menders = () if all(awaited) else User.objects.here(role=Role.ADMINISTRATOR)
        return able.filter(pk__in={person.pk for person in menders}.union(*awaited))
    return able.exclude(pk=batch.uploaded_by_id) if batch.uploaded_by_id and four_eyes() else able


def _compose(batch: Batch, totals: Totals, *, reminder: bool) -> tuple[str, str]:
    context = {
        "batch": batch,
        "waiting": totals.waiting,
        "amount": money.display_all(totals.amounts(Status.NEEDS_REVIEW)),
        "reminder": reminder,
        "url": settings.SITE_URL + batch.get_absolute_url(),
    }
    with timezone.override(PolicyVersion.current().policy.time_zone):
        subject, body = (render_to_string(f"email/{part}.txt", context) for part in ("subject", "body"))
    return subject.strip(), body

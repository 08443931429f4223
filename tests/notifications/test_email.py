from datetime import timedelta
from smtplib import SMTPRecipientsRefused, SMTPServerDisconnected

import pytest
from django.core.mail.backends.locmem import EmailBackend
from django.utils import timezone

from compliance.actions import decisions, uploads
from compliance.models import Job, Role, User
from tests import office

OTHER_LARGE = "Birch Tools,T-5,21000.00,2025-03-03,Lathe"


@pytest.fixture(autouse=True)
def mail_server(settings):
    settings.EMAIL_HOST = "mail.test"  # Django's tests keep mail in memory


@pytest.fixture
def after(monkeypatch):
    """Move the clock on to this many minutes from the test's start, and do what is then due."""
    now = timezone.now

    def work(minutes):
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(minutes=minutes))
        office.work()

    return work


def cut_off_in(minutes, batch, by):
    uploads.set_cut_off(batch, None if minutes is None else batch.uploaded_at + timedelta(minutes=minutes), by=by)


def reminders(mailoutbox):
    return sum(mail.subject.startswith("Cut-off") for mail in mailoutbox)


def test_those_who_can_review_get_one_email_for_a_batch(admin, reviewer, colleague, submitter, auditor, mailoutbox):
    User.objects.filter(pk=office.person("Quinn", Role.REVIEWER).pk).update(wants_email=False)
    User.objects.filter(pk=office.person("Gail", Role.REVIEWER).pk).update(is_active=False)
    batch = office.screened(office.ROUTINE, office.LARGE, OTHER_LARGE, by=colleague)
    decisions.reopen(office.seen(batch.payments.get(row=2)), by=reviewer)
    office.work()

    assert [mail.to for mail in mailoutbox] == [[admin.email], [reviewer.email]]
    assert mailoutbox[0].subject == "2 payments in batch 1 need review"
    assert "$39,200.00" in mailoutbox[0].body
    assert f"http://127.0.0.1:8000{batch.get_absolute_url()}" in mailoutbox[0].body


def test_a_lone_reviewer_hears_of_their_own_upload(reviewer, mailoutbox):
    office.screened(office.LARGE, by=reviewer)
    assert [mail.subject for mail in mailoutbox] == ["1 payment in batch 1 needs review"]


def test_no_email_goes_for_a_clean_batch_or_with_no_server(reviewer, mailoutbox, settings):
    office.screened(office.ROUTINE)
    settings.EMAIL_HOST = ""
    office.screened(office.LARGE)
    assert mailoutbox == [] and not Job.objects.exists()


def test_one_reminder_comes_an_hour_before_the_cut_off(reviewer, mailoutbox, after):
    batch = office.screened(office.ROUTINE, office.LARGE)
    cut_off_in(300, batch, reviewer)
    after(230)
    assert reminders(mailoutbox) == 0
    after(241)
    assert reminders(mailoutbox) == 1
    decisions.reopen(office.seen(batch.payments.get(row=2)), by=reviewer)
    after(250)
    assert reminders(mailoutbox) == 1


@pytest.mark.parametrize(("moved_to", "expected"), [(180, [1, 1, 1]), (600, [0, 0, 1]), (None, [0, 0, 0])])
def test_the_reminder_follows_a_changed_cut_off(reviewer, mailoutbox, after, moved_to, expected):
    batch = office.screened(office.LARGE)
    cut_off_in(300, batch, reviewer)
    after(0)
    cut_off_in(moved_to, batch, reviewer)
    counts = []
    for minutes in (121, 241, 541):
        after(minutes)
        counts.append(reminders(mailoutbox))
    assert counts == expected


def test_nobody_is_reminded_of_what_is_decided(reviewer, mailoutbox, after):
    batch = office.screened(office.LARGE)
    cut_off_in(300, batch, reviewer)
    decisions.approve(office.seen(batch.payments.get()), by=reviewer)
    after(241)
    assert reminders(mailoutbox) == 0


def test_names_stay_text(reviewer, mailoutbox):
    uploader = office.given(
        Role.SUBMITTER, User.objects.create(name="O'Neil\r\nBcc: x@example.com", email="o@example.com")
    )
    office.screened(office.LARGE, by=uploader, name="R&D <b> {{ url }}.csv")
    [mail] = mailoutbox
    assert "R&D <b> {{ url }}.csv" in mail.body
    assert (mail.message().get_content_type(), mail.message()["Bcc"]) == ("text/plain", None)


def failing_once_for(address, error, monkeypatch):
    send, errors = EmailBackend.send_messages, [error]

    def flaky(backend, messages):
        if messages[0].to == [address] and errors:
            raise errors.pop()
        return send(backend, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", flaky)


def test_after_an_outage_only_those_who_were_missed_get_it(reviewer, colleague, mailoutbox, after, monkeypatch):
    failing_once_for(colleague.email, SMTPServerDisconnected(), monkeypatch)
    office.screened(office.LARGE)
    assert len(mailoutbox) == 1
    after(5)
    assert [mail.to for mail in mailoutbox] == [[reviewer.email], [colleague.email]]


def test_one_refused_address_does_not_hold_up_the_rest(reviewer, colleague, mailoutbox, monkeypatch):
    failing_once_for(reviewer.email, SMTPRecipientsRefused({}), monkeypatch)
    office.screened(office.LARGE)
    assert [mail.to for mail in mailoutbox] == [[colleague.email]]


def test_a_correction_keeps_the_reminder(reviewer, submitter, after, mailoutbox):
    first = office.screened(office.ROUTINE, office.LARGE, by=submitter)
    cut_off_in(240, first, submitter)
    second = office.screened(office.PAID, office.LARGE, by=submitter, replaces=first)
    after(200)
    assert reminders(mailoutbox) == 1
    office.screened(office.LARGE, by=submitter, replaces=second)
    after(230)
    assert reminders(mailoutbox) == 1

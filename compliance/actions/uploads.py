"""Submitting a payment run and importing history."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, Self

from django.utils import timezone
from pydantic import PrivateAttr

from compliance import history, intake
from compliance.actions import conversations, import_news, replacement
from compliance.actions.audit import PAID_CHANGES, ChangedMeanwhile, Refused, action, latest, record
from compliance.actions.moves import announce
from compliance.actions.permissions import May, require
from compliance.actions.proposals import Change, Description, make_or_propose, signature
from compliance.actions.storing import Placing, Unseen, reveal, unseen
from compliance.checks import Policy, Standing
from compliance.checks.past import REDATED_DAYS
from compliance.dispatch import jobs
from compliance.history import listings, paying_accounts
from compliance.history.lives import progress_of
from compliance.intake.lists.vendor_list import VendorRow
from compliance.intake.upload import Upload
from compliance.models import Batch, Event, Link, ModelSetting, PolicyVersion, Proposal, Status, User, Vendor

LARGE = 5000


class AlreadyUploaded(Refused):
    def __init__(self, batch: Batch) -> None:
        since = f" {batch.replacement} has replaced it since." if batch.replacement else ""
        super().__init__(f"This file was uploaded before, as {str(batch).lower()}.{since} Nothing was added.")
        self.batch = batch


def submit(
    upload: Upload,
    *,
    by: User | None,
    leave_out_problems: bool = False,
    replaces: Batch | None = None,
    use_model: bool = True,
    idempotency_key: str = "",
    is_sample: bool = False,
) -> Batch:
    require(by, May.SUBMIT)
    upload.reading.require_complete(leave_out_problems)
    require_new(upload, Batch.Kind.RUN, by, idempotency_key, replaces)
    if replaces := replaces or run_of(upload):
        replacement.require_replaceable(replaces, upload, by)
    with unseen(
        upload,
        Placing(Status.SCREENING),
        kept=replacement.unchanged(upload, replaces) if replaces else {},
        kind=Batch.Kind.RUN,
        uploaded_by=by,
        replaces=replaces,
        model=ModelSetting.current().name if use_model else "",
        idempotency_key=idempotency_key,
        is_sample=is_sample,
    ) as stored:
        return _open(stored, by)


class PaidMeanwhile(ChangedMeanwhile):
    """What counts as paid has changed since an import's rows were matched with the record."""


class History(Change[Batch]):
    kind = "history"
    name: str
    options: intake.Options
    day: date
    is_sample: bool

    _upload: Upload | None = None
    _stored: tuple[Unseen, int] = PrivateAttr()  # and where the log stood when its rows were matched

    @classmethod
    def of(cls, upload: Upload, *, is_sample: bool) -> Self:
        change = cls(file=upload.data, name=upload.name, options=upload.options, day=upload.day, is_sample=is_sample)
        change._upload = upload
        return change

    @property
    def upload(self) -> Upload:
        if self._upload is None:
            reading = intake.read(self.file, self.name, self.options)
            self._upload = Upload(self.name, self.file, self.options, reading, self.day)
        return self._upload

    @cached_property
    def payees(self) -> dict[str, list[VendorRow]]:
        return listings.payees(self.upload.entries())

    def needs_two(self) -> bool:
        return not self.is_sample and bool(self.describe().differences)

    def describe(self) -> Description:
        require_new(self.upload, Batch.Kind.HISTORY)
        count = len(self.upload.reading.payments)
        title = f"Import {count:,} past payment{'s' * (count != 1)} from {self.name}"
        return import_news.describe(title, listings.listings(self.payees), is_list=False)

    @contextmanager
    def prepared(self, by: User | None) -> Iterator[None]:
        seen, placings = latest(*PAID_CHANGES), _history_placings(self.upload)
        fields: dict[str, Any] = {"kind": Batch.Kind.HISTORY, "uploaded_by": by, "is_sample": self.is_sample}
        with unseen(self.upload, Placing(Status.IMPORTED), exceptions=placings, **fields) as stored:
            self._stored = stored, seen
            yield

    def make(self, by: User | None, signer: User | None) -> Batch:
        stored, seen = self._stored
        require_new(self.upload, Batch.Kind.HISTORY)
        if latest(*PAID_CHANGES) != seen:
            raise PaidMeanwhile("Payments were released or imported meanwhile, so nothing is imported yet. Try again.")
        batch = reveal(stored, Event.Kind.IMPORTED, by=by, facts=signature(signer), state=Batch.State.COMPLETE)
        Vendor.objects.filter(key__in=batch.payments.values("vendor_key")).refresh_known()
        return batch


def import_history(
    upload: Upload, *, by: User | None, leave_out_problems: bool = False, is_sample: bool = False
) -> Batch | Proposal:
    """It waits for a second person if it would make a vendor or an account known."""
    require(by, May.ADMINISTER)
    upload.reading.require_complete(leave_out_problems)
    require_new(upload, Batch.Kind.HISTORY)
    while True:
        with suppress(PaidMeanwhile):
            return make_or_propose(History.of(upload, is_sample=is_sample), by=by)


@action
def set_cut_off(batch: Batch, cut_off: datetime | None, *, by: User) -> None:
    require(by, May.SUBMIT)
    if why := progress_of(Batch.objects.get(pk=batch.pk)).why_no_cut_off:
        raise Refused(why)
    Batch.objects.filter(pk=batch.pk).update(cut_off=cut_off)
    record(Event.Kind.CUT_OFF_SET, batch, by=by, cut_off=cut_off)
    announce(batch.pk, [])


def require_new(
    upload: Upload, kind: Batch.Kind, by: User | None = None, idempotency_key: str = "", replaces: Batch | None = None
) -> None:
    """A file may come again once its batch is withdrawn, or the bank has left some of it unpaid."""
    paying_accounts.require_own(upload.reading.paid_from, upload.reading.ach_companies)
    keyed = Batch.objects.runs().filter(uploaded_by=by, idempotency_key=idempotency_key)
    if idempotency_key and (first := keyed.first()):
        if first.original_id != upload.sha256:
            raise ChangedMeanwhile(f"This idempotency key was used for other content, in {str(first).lower()}.")
        raise AlreadyUploaded(first)
    if (earlier := _same_file(upload, kind)) is None:
        return
    current = earlier.versions()[-1]
    progress = progress_of(current)
    # Going back to an export that has since been corrected is never done unasked.
    may_come_again = Status.RETURNED in progress.statuses if current == earlier else current == replaces
    if not (may_come_again or progress.is_withdrawn):
        raise AlreadyUploaded(earlier)


def run_of(upload: Upload) -> Batch | None:
    """A file that comes again takes the place of its run's latest batch, so that nothing in it is paid twice."""
    earlier = _same_file(upload, Batch.Kind.RUN)
    return earlier.versions()[-1] if earlier and not earlier.is_sample else None


def _same_file(upload: Upload, kind: Batch.Kind) -> Batch | None:
    earlier = Batch.objects.revealed().filter(kind=kind, original=upload.sha256)
    if kind == Batch.Kind.RUN and not any(row.date for row in upload.reading.payments):
        earlier = earlier.filter(uploaded_at__gt=timezone.now() - timedelta(REDATED_DAYS))  # it may be next month's
    return next(
        (batch for batch in earlier.order_by("-number") if batch.options.get("sheet") == upload.options.sheet), None
    )


@action
def _open(stored: Unseen, by: User | None) -> Batch:
    old, cut_off = stored.batch.replaces, _next_cut_off(PolicyVersion.current().policy)
    require_new(stored.upload, Batch.Kind.RUN, by, stored.batch.idempotency_key, old)
    if old:
        old.refresh_from_db()
        replacement.require_replaceable(old, stored.upload, by)
        cut_off = old.cut_off if old.cut_off and old.cut_off > timezone.now() else cut_off
    elif run_of(stored.upload):
        raise ChangedMeanwhile("The same file came in while this one was being stored. Upload it again.")
    batch = reveal(stored, Event.Kind.UPLOADED, by=by, state=Batch.State.SCREENING, cut_off=cut_off)
    jobs.enqueue("screen", batch.pk, jobs.Lane.LARGE if batch.size > LARGE else jobs.Lane.QUICK, priority=-batch.size)
    if old:
        replacement.retire(old, successor=batch, by=by)
    conversations.report_progress(batch, f"Screening has begun, under policy version {batch.policy_version.number}.")
    return batch


def _history_placings(upload: Upload) -> dict[int, Placing]:
    entries = upload.entries(Standing.PAID)
    known, despite = history.already_known(entries), history.paid_despite_rejection(entries)
    return {
        entry.row: Placing(Status.MERGED, Link.Kind.SAME, known[entry.id].id)
        if entry.id in known
        else Placing(Status.IMPORTED, Link.Kind.DESPITE, despite[entry.id].id)
        for entry in entries
        if entry.id in known or entry.id in despite
    }


def _next_cut_off(policy: Policy) -> datetime | None:
    """The policy's time of day, on the first weekday that it has not yet passed."""
    if policy.cut_off is None:
        return None
    now = datetime.now(policy.zone)
    cut_off = datetime.combine(now.date(), policy.cut_off, now.tzinfo)
    while cut_off <= now or cut_off.weekday() >= 5:
        cut_off += timedelta(days=1)
    return cut_off

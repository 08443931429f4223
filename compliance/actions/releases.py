"""The one gate through which approved payments go to the bank."""

import hashlib
from datetime import UTC

from django.db.models import Max
from django.utils import timezone
from django.utils.text import get_text_list

from compliance import history
from compliance.actions import findings
from compliance.actions.audit import PAID_CHANGES, ChangedMeanwhile, Refused, action, latest
from compliance.actions.invoices import are_in_use
from compliance.actions.moves import move
from compliance.actions.permissions import May, approvers, deciders, require, takes_two
from compliance.checks import Entry, Policy
from compliance.checks.approval_rule import Rulebook
from compliance.exports import release as release_files
from compliance.exports.releasable import Releasable
from compliance.exports.void_list import void_list
from compliance.history import group, invoices, recheck
from compliance.history.bank import paid_already
from compliance.history.lives import life_of, with_lives
from compliance.intake import Options
from compliance.lifecycle import Act, Attempt, refusal
from compliance.lifecycle.runs import may_release
from compliance.models import Batch, Event, Finding, Job, Payment, PolicyVersion, Release, ReleasedPayment, Status, User
from compliance.models.bulk import chunks, insert

# A reversed decision is not among these: it sends back what leaned on it, and so changes the fingerprint.
RECHECKED_AFTER = (
    Event.Kind.LIST_LOADED,
    Event.Kind.EMPLOYEES_LOADED,
    Event.Kind.INVOICES_ADDED,
    Event.Kind.VENDORS_IMPORTED,
    Event.Kind.POLICY_CHANGED,
    Event.Kind.STATEMENT_IMPORTED,
)
LogMark = tuple[int, int]  # where this company's log stood, and the last change to what any company has paid
NEW_FINDING = "Checked again at release, with a new finding."


def release(batch: Batch, *, by: User | None, seen: str | None = None) -> Release:
    """Release what is ready. `seen` is the fingerprint of the reconciliation that the person was shown.

    The checks and the file take time, so they are made outside the lock, and again if anything changed meanwhile.
    """
    _require_releaser(batch, by)
    while True:
        mark, policy = _mark(), PolicyVersion.current().policy
        ready = _ready(batch, seen)
        approved = history.entries_of(batch.payments.filter(status=Status.APPROVED).order_by("row"))
        going = [entry for entry in approved if entry.row in ready.rows and entry.batch == batch.pk]
        if len(going) < len(ready.rows):
            continue
        if not (doubts := _doubts(batch, going, policy)):
            if released := _commit(_draft(batch, going, ready, policy, by), ready, mark):
                return released
        elif _stop(batch, doubts, ready, mark):
            count = sum(map(len, doubts.values()))
            raise ChangedMeanwhile(
                f"Nothing was released: the last check stopped {count:,} of the approved payments, "
                "which went back to review. The rest can be released now."
            )


def why_not_release(batch: Batch, person: User) -> str:
    if not takes_two():
        return ""
    free = may_release(deciders(), [export.uploaded_by_id for export in batch.versions()])
    if person.pk in free:
        return ""
    names = approvers().filter(pk__in=free).order_by("name").values_list("name", flat=True)
    return f"You uploaded this run, so {get_text_list(list(names)) or 'someone else'} must release it."


def why_wait(batch: Batch) -> str:
    """While a run's own checks may still stop a row that is approved: one that a correction kept, or by its invoice."""
    if (batch.replaces_id or are_in_use()) and Job.objects.filter(kind="screen", subject=batch.pk).exists():
        return "This run is still being checked. Try again in a moment."
    if invoices.are_awaited(batch):
        return f"This run is still being checked against its invoices. {batch.hold or 'Try again in a moment.'}"
    return ""


def require_sent(release: Release) -> None:
    """Before its file is handed out."""
    if release.not_sent:
        raise Refused(f"{release} is marked as not sent, so its file must not go to the bank. Upload the run again.")


def _require_releaser(batch: Batch, by: User | None) -> None:
    require(by, May.RELEASE)
    if by and (why := why_not_release(batch, by)):
        raise Refused(why)


def _ready(batch: Batch, seen: str | None) -> Releasable:
    ready = Releasable.of(batch)
    if seen is not None and ready.fingerprint != seen:
        raise ChangedMeanwhile("The approved payments have changed since you looked. Check the figures again.")
    if why := why_wait(batch):
        raise Refused(why)
    if not ready.rows:
        raise Refused("No approved payment is ready to release.")
    return ready


def _doubts(batch: Batch, going: list[Entry], policy: Policy) -> dict[str, recheck.ByPayment]:
    """By the reason to give, the payments that cannot go after all, each with its new findings."""
    found = {pk: list(new) for pk, new in recheck.against_the_paid(going, policy).items()}
    for pk, new in recheck.unfounded([entry for entry in going if entry.account_key], policy, ["bank_change"]).items():
        found.setdefault(pk, []).extend(new)
    for pk, finding in paid_already.found_for(batch, {entry.id for entry in going}, policy).items():
        found.setdefault(pk, []).append(finding)
    doubts = {NEW_FINDING: found} if found else {}
    flagged = set(Finding.objects.filter(payment__batch=batch).values_list("payment", flat=True))
    needs_two, book = batch.policy_version.policy.needs_two, Rulebook(policy)

    def is_controlled(entry: Entry) -> bool:
        if entry.id in flagged or entry.reviewed or needs_two(entry.amount, entry.currency):
            return True
        return policy.names_approvers and bool(book.covering(entry.amount, entry.currency, book.cells(entry.extra)))

    for ids in chunks(entry.id for entry in going if entry.id not in found and is_controlled(entry)):
        for payment in with_lives(Payment.objects.filter(pk__in=ids)):
            if refused := refusal(Act.RELEASE, life_of(payment, book), Attempt()):
                doubts.setdefault(f"Checked again at release. {refused.text}", {})[payment.pk] = []
    return dict(doubts)


def _mark() -> LogMark:
    return latest(*RECHECKED_AFTER), group.latest_anywhere(*PAID_CHANGES)


def _is_unchanged(batch: Batch, ready: Releasable, mark: LogMark) -> bool:
    return _mark() == mark and Releasable.of(batch).fingerprint == ready.fingerprint


@action
def _stop(batch: Batch, doubts: dict[str, recheck.ByPayment], ready: Releasable, mark: LogMark) -> bool:
    if not _is_unchanged(batch, ready, mark):
        return False
    for why, found in doubts.items():
        findings.send_back(found, why)
    return True


def _draft(batch: Batch, going: list[Entry], ready: Releasable, policy: Policy, by: User | None) -> Release:
    earlier = Release.objects.filter(batch__in=batch.versions()).defer("content", "void_list")
    issue = release_files.Issue(
        number=earlier.count() + 1,
        serial=(Release.objects.aggregate(last=Max("serial"))["last"] or 0) + 1,
        at=timezone.now().astimezone(policy.zone),
        sent_before=(bytes(release.content) for release in earlier if not release.not_sent),
    )
    try:
        file = release_files.write(
            bytes(batch.original.content), batch.name, Options.stored(batch.options), going, issue
        )
    except release_files.Mismatch as mismatch:
        raise Refused(f"Nothing was released. {mismatch}") from mismatch
    return Release(
        batch=batch,
        number=issue.number,
        serial=issue.serial,
        name=file.name,
        content=file.content,
        content_type=file.content_type,
        sha256=hashlib.sha256(file.content).hexdigest(),
        void_list=void_list(batch, going=ready.rows),
        count=len(going),
        totals=ready.totals,
        released_by=by,
        released_at=issue.at.astimezone(UTC),
    )


@action
def _commit(draft: Release, ready: Releasable, mark: LogMark) -> Release | None:
    if not _is_unchanged(draft.batch, ready, mark):
        return None
    _require_releaser(draft.batch, draft.released_by)
    draft.save()
    released = move(
        draft.batch.payments.filter(status=Status.APPROVED).exclude(row__in=ready.held),
        Act.RELEASE,
        by=draft.released_by,
        release=draft.number,
        file=draft.name,
        sha256=draft.sha256,
        count=draft.count,
        totals=draft.totals,
    )
    insert(ReleasedPayment, ("release_id", "payment_id"), [(draft.pk, pk) for pk in released])
    return draft

"""Storing the checks' verdicts, a chunk at a time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from secrets import randbelow

from django.db.models import Exists, OuterRef, Q, QuerySet

from compliance import checks
from compliance.actions import conversations, findings, invoices, repeats, trust
from compliance.actions.audit import RULES, action
from compliance.actions.moves import TRIAGE_FIRST, announce, move, settle
from compliance.checks import Verdict
from compliance.dispatch import jobs
from compliance.exports.totals import Totals
from compliance.history import recheck
from compliance.lifecycle import Act
from compliance.models import Batch, Finding, Job, Payment, Status

# In a large batch, the rest are investigated when someone opens them.
INVESTIGATED_UNASKED = 200
NO_DOUBT = ("over_limit", "second_limit", "baseline", "approval_rule", "sample")
SAMPLED = checks.Finding("sample", "It passed every check, and was drawn at random to measure what the checks miss.")


@action
def record_verdicts(lease: jobs.Lease, batch: Batch, verdicts: Sequence[Verdict], since: int) -> None:
    """The checks ran outside the lock, from when the log stood at `since`. What has changed since is caught up with."""
    lease.hold()
    rows = (verdicts[0].entry.row, verdicts[-1].entry.row)
    chunk = batch.payments.filter(row__range=rows)
    unchecked = chunk.filter(status=Status.SCREENING, checked=False)
    pending, by_id = set(unchecked.values_list("pk", flat=True)), {verdict.entry.id: verdict for verdict in verdicts}
    if left_for_later := pending - by_id.keys():
        unchecked = unchecked.exclude(pk__in=left_for_later)
    reissued: set[int] = set()
    if batch.replaces_id:
        _screen_kept(chunk, by_id)
        reissued = _screen_reissued(unchecked, by_id)
    percent = batch.policy_version.policy.sample_percent
    verdicts = [_sampled(verdict, percent) for pk, verdict in by_id.items() if pk in pending]
    findings.store({verdict.entry.id: verdict.findings for verdict in verdicts})
    outcomes = _outcomes(verdicts, reissued, triage=bool(Batch.objects.get(pk=batch.pk).model))
    Payment.objects.filter(pk__in=outcomes[Status.SCREENING]).update(checked=True)
    for status in (Status.REJECTED, Status.NEEDS_REVIEW):
        move(unchecked.filter(pk__in=outcomes[status]), Act.SCREEN, status, by=RULES, rows=rows)
    move(unchecked, Act.SCREEN, Status.APPROVED, by=RULES, rows=rows)
    _free_repeats_of_the_stopped(verdicts)
    trust.catch_up(chunk, since)


@action
def finish_screening(lease: jobs.Lease, batch: Batch, not_run: dict[str, str]) -> None:
    lease.hold()
    if not Batch.objects.live().filter(pk=batch.pk).update(not_run=not_run):
        return
    totals = Totals.of(batch)
    conversations.report_progress(batch, f"The checks are done: {totals.in_words}.")
    if totals.count(Status.SCREENING):
        jobs.enqueue("triage", batch.pk, jobs.Lane.AGENTS, priority=TRIAGE_FIRST)
    if invoices.are_in_use():
        invoices.match_run(batch)
    else:
        start_investigations(batch)
    lease.finish()
    settle(batch.pk)


@action
def finish_matching(lease: jobs.Lease, batch: Batch) -> None:
    """Investigations have waited for this, so that finance_bot can read the invoices."""
    lease.hold()
    lease.finish()
    if not invoices.triage_linked(batch.pk) and not Job.objects.filter(kind="screen", subject=batch.pk).exists():
        start_investigations(batch)
    settle(batch.pk)
    announce(batch.pk, [])


def start_investigations(batch: Batch) -> None:
    """Inside an action, once the checks or triage have decided some payments."""
    if batch.is_small:
        conversations.start(batch.payments.exclude(status__in=(Status.SCREENING, Status.MERGED)).order_by("row"))
    else:
        doubt = Finding.objects.filter(~Q(check_name__in=NO_DOUBT), payment=OuterRef("pk"))
        doubted = batch.payments.waiting().filter(Exists(doubt))
        conversations.start(doubted.order_by("-stake", "pk")[:INVESTIGATED_UNASKED])


def _screen_kept(chunk: QuerySet[Payment], verdicts: Mapping[int, Verdict]) -> None:
    """Unchanged rows keep their decisions unless there is something new to see."""
    kept = chunk.filter(status__in=(Status.APPROVED, Status.NEEDS_REVIEW, Status.HELD)).values_list("pk", flat=True)
    found = {pk: verdicts[pk].findings for pk in kept if pk in verdicts and verdicts[pk].findings}
    findings.send_back(
        recheck.unseen(found, on_either=True), "Checked again in the corrected export, with a new finding."
    )


def _screen_reissued(unchecked: QuerySet[Payment], verdicts: dict[int, Verdict]) -> set[int]:
    """Leaves them only their new findings. Gives those that need a person: all but the credits with no finding."""
    reissued = unchecked.filter(returns__isnull=False)
    found = {pk: verdicts[pk].findings for pk in reissued.values_list("pk", flat=True)}
    new = recheck.unseen(found)
    verdicts.update({pk: replace(verdicts[pk], findings=tuple(new.get(pk, ()))) for pk in found})
    return set(reissued.filter(Q(amount__gte=0) | Q(findings__isnull=False)).values_list("pk", flat=True))


def _sampled(verdict: Verdict, percent: Decimal) -> Verdict:
    """Drawn here and not by the checks, so that no dry run can tell an uploader which rows will be seen."""
    if verdict.findings or verdict.entry.amount < 0 or not percent or randbelow(10_000) >= percent * 100:
        return verdict
    return replace(verdict, findings=(SAMPLED,))


def _outcomes(verdicts: Sequence[Verdict], for_a_person: set[int], *, triage: bool) -> dict[Status, list[int]]:
    outcomes = defaultdict(list)
    for verdict in verdicts:
        status = Status(verdict.status)
        if status == Status.APPROVED and verdict.entry.id in for_a_person:
            status = Status.NEEDS_REVIEW
        elif status == Status.APPROVED and triage and not verdict.routine:
            status = Status.SCREENING
        outcomes[status].append(verdict.entry.id)
    return outcomes


def _free_repeats_of_the_stopped(verdicts: Sequence[Verdict]) -> None:
    repeated = {match.id for verdict in verdicts for f in verdict.findings if f.rejects for match in f.matches}
    stopped = Q(status__in=(Status.WITHDRAWN, Status.RETURNED)) | Q(status=Status.REJECTED, decided_by__isnull=False)
    if repeated:
        repeats.free(Payment.objects.filter(stopped, pk__in=repeated), "stopped while this one was being screened")

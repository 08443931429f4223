"""Running the checks on a stored batch."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

from django.db import connection
from django.db.models import Q

from compliance import checks, history
from compliance.actions.screening import finish_screening, record_verdicts
from compliance.checks import Entry, Policy, Verdict
from compliance.checks.past import OPENING, Missing
from compliance.dispatch.jobs import Lease
from compliance.history import versions
from compliance.intake.collector import collector_paused
from compliance.models import AuditHead, Batch, Status
from compliance.models.bulk import chunks, share_of

# So many first rows go ahead of a batch thrice as long, until reviewers have something to start on.
OPENINGS = (OPENING, 3 * OPENING)
LONGEST_WITH_OPENINGS = 20_000  # each weighs the whole batch, so in a longer one they cost more time than they gain


@collector_paused()
def run(lease: Lease) -> None:
    """After a restart the checks run from the first row again, and only the verdicts that are missing are stored."""
    batch = Batch.objects.select_related("policy_version").get(pk=lease.subject)
    if batch.state == Batch.State.WITHDRAWN:
        return
    since, policy = AuditHead.current().sequence, batch.policy_version.policy
    settled = Q(status__in=(Status.RELEASED, Status.RETURNED, Status.MERGED)) | Q(
        status=Status.REJECTED, decided_by__isnull=False
    )
    entries = history.entries_of(batch.payments.exclude(settled).order_by("row"))
    missing = versions.missing_from(batch)
    for count in OPENINGS:
        if 3 * count < len(entries) <= LONGEST_WITH_OPENINGS and not batch.payments.waiting().exists():
            past, ready = history.past_for_first(count, entries, policy, before=batch.number)
            if ready:
                first = islice(checks.screen(entries, replace(past, missing=missing), policy), count)
                record_verdicts(lease, batch, [verdict for verdict in first if verdict.entry in ready], since)
    verdicts, not_run = check(entries, policy, before=batch.number, missing=missing)
    parts = chunks(verdicts, share_of(len(entries), parts=20, most=2500))
    for chunk in _made_meanwhile(parts) if connection.vendor == "postgresql" else parts:
        record_verdicts(lease, batch, chunk, since)
    finish_screening(lease, batch, not_run)


@collector_paused()
def check(
    entries: list[Entry],
    policy: Policy,
    *,
    before: int | None,
    extra: Sequence[Entry] = (),
    missing: Missing | None = None,
) -> tuple[Iterator[Verdict], dict[str, str]]:
    """The one screening path, for uploads and dry runs alike."""
    past = replace(history.past_for(entries, policy, before=before, extra=extra), missing=missing or Missing())
    return checks.screen(entries, past, policy), checks.not_run(entries, past, policy)


def _made_meanwhile(parts: Iterator[list[Verdict]]) -> Iterator[list[Verdict]]:
    """The checks ask the database nothing, so they can go on while its server stores the last verdicts."""

    def make() -> list[Verdict]:
        return next(parts, [])

    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(make)
        while part := coming.result():
            coming = thread.submit(make)
            yield part

"""Running the checks on a stored batch."""

from collections.abc import Iterator, Sequence
from itertools import islice

from compliance import checks, history
from compliance.actions.screening import finish_screening, record_verdicts
from compliance.checks import Entry, Policy, Verdict
from compliance.jobs import Lease
from compliance.models import Batch, Status
from compliance.models.bulk import chunks

OPENING = 100


def run(lease: Lease) -> None:
    """After a restart the checks run from the first row again, and only the verdicts that are missing are stored."""
    batch = Batch.objects.select_related("policy_version").get(pk=lease.subject)
    if batch.state == Batch.State.WITHDRAWN:
        return
    entries = history.entries_of(batch.payments.exclude(status=Status.MERGED).order_by("row"))
    policy = batch.policy_version.policy
    if len(entries) > 5 * OPENING:
        # Reviewers can start on these while history is fetched for the rest.
        past = history.past_for_first(OPENING, entries, policy, before=batch.number)
        record_verdicts(lease, batch, list(islice(checks.screen(entries, past, policy), OPENING)))
    verdicts, not_run = check(entries, policy, before=batch.number)
    for chunk in chunks(verdicts):
        record_verdicts(lease, batch, chunk)
    finish_screening(lease, batch, not_run)


def check(
    entries: list[Entry], policy: Policy, *, before: int | None, extra: Sequence[Entry] = ()
) -> tuple[Iterator[Verdict], dict[str, str]]:
    """The one screening path, for uploads and dry runs alike."""
    past = history.past_for(entries, policy, before=before, extra=extra)
    return checks.screen(entries, past, policy), checks.not_run(entries, past, policy)

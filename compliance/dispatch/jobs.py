"""Claims and leases. The database is the record of work; the broker only wakes workers."""

import atexit
import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cache, partial
from queue import Full, Queue
from threading import Thread
from uuid import UUID, uuid4

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from compliance.dispatch.broker import app
from compliance.models import Job
from compliance.models.bulk import returning
from compliance.models.companies import FIRST, Current

logger = logging.getLogger(__name__)

WORK = "countersign.work"
# A claim counts as a crash until the job says otherwise, so one that kills its worker stops too.
MOST_CRASHES = 8
LAST_WAKE_SECONDS = 3
HOLD = f"UPDATE {Job._meta.db_table} SET due = %s WHERE id = %s AND token = %s RETURNING id"


class Lane(StrEnum):
    """Work in one lane never waits behind work in another."""

    QUICK = "quick"
    LARGE = "large"
    INVOICES = "invoices"
    BANK = "bank"
    LOOK_BACK = "look_back"
    AGENTS = "agents"
    OUTBOUND = "outbound"
    FOLDERS = "folders"


# How many jobs of a lane one worker process runs at once. Screening is bound by the processor, the rest by waiting.
WIDTHS = {
    Lane.QUICK: 2,
    Lane.LARGE: 1,
    Lane.INVOICES: 2,
    Lane.BANK: 1,
    Lane.AGENTS: 24,
    Lane.OUTBOUND: 4,
    Lane.LOOK_BACK: 1,
    Lane.FOLDERS: 2,
}


class LeaseLost(Exception):
    """Another worker has the job now, so nothing more may be written."""


class Later(Exception):
    """Raised by a job that should be tried again after `seconds`."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


@dataclass(frozen=True)
class Lease:
    job_id: int
    token: UUID
    kind: str
    subject: int
    failures: int
    crashes: int = 0  # in a row, before this claim
    company: int = FIRST

    @property
    def _job(self) -> QuerySet[Job]:
        return Job.everywhere.filter(pk=self.job_id, token=self.token)

    def hold(self) -> None:
        """Call inside each action that a job makes. The row stays locked, and so unclaimed, until the commit."""
        due = connection.ops.adapt_datetimefield_value(_after(settings.LEASE_SECONDS))
        if not returning(HOLD, due, self.job_id, self.token.hex):
            raise LeaseLost

    def finish(self) -> None:
        deleted, _ = self._job.filter(again=False).delete()
        if not deleted:
            self._job.update(token=None, due=timezone.now(), failures=0, crashes=0)

    def postpone(self, seconds: float, *, crashed: bool = False) -> None:
        released = {"token": None, "crashes": self.crashes + 1 if crashed else 0}
        if not self._job.filter(again=False).update(**released, due=_after(seconds), failures=self.failures + 1):
            self._job.update(**released, due=timezone.now())


def enqueue(kind: str, subject: int, lane: Lane, *, priority: int = 0, at: datetime | None = None) -> None:
    enqueue_many(kind, {subject: priority}, lane, at=at)


def enqueue_many(kind: str, priorities: Mapping[int, int], lane: Lane, *, at: datetime | None = None) -> None:
    """Record work in the caller's transaction. A job that is running now will run once more."""
    due = at or timezone.now()
    jobs = [Job(kind=kind, subject=pk, lane=lane, priority=priority, due=due) for pk, priority in priorities.items()]
    Job.objects.bulk_create(
        jobs, update_conflicts=True, unique_fields=["kind", "subject", "company"], update_fields=["again", "priority"]
    )
    Job.objects.filter(kind=kind, subject__in=priorities, token=None).update(due=due)
    if jobs and not at:
        transaction.on_commit(partial(wake, lane))


def wake(lane: str) -> None:
    """Sent from another thread, so that nobody waits for a broker that hangs."""
    with suppress(Full):
        _wake_ups().put_nowait(lane)


def due() -> QuerySet[Job]:
    return due_anywhere().filter(company=Current())


def due_anywhere() -> QuerySet[Job]:
    """Workers serve every company."""
    return Job.everywhere.filter(due__lte=timezone.now(), crashes__lt=MOST_CRASHES)


def stopped() -> QuerySet[Job]:
    """These wait for someone to ask for them again."""
    return Job.objects.filter(Q(token=None) | Q(due__lte=timezone.now()), crashes__gte=MOST_CRASHES)


def try_again(jobs: QuerySet[Job]) -> None:
    """Workers find them at their next sweep."""
    jobs.update(crashes=0, token=None, due=timezone.now())


def claim(jobs: QuerySet[Job]) -> Lease | None:
    """Take the most urgent of `jobs`. One conditional UPDATE picks the winner when workers compete."""
    while candidates := list(jobs.order_by("-priority", "id")[:5]):
        for job in candidates:
            token = uuid4()
            unclaimed = Job.everywhere.filter(pk=job.pk, token=job.token, due=job.due)
            if unclaimed.update(token=token, due=_after(settings.LEASE_SECONDS), again=False, crashes=job.crashes + 1):
                return Lease(job.pk, token, job.kind, job.subject, job.failures, job.crashes, job.company_id)
    return None


def renew(leases: Iterable[Lease]) -> None:
    for lease in leases:
        lease._job.update(due=_after(settings.LEASE_SECONDS))


def hand_back(leases: Iterable[Lease]) -> None:
    for lease in leases:
        lease._job.update(token=None, due=timezone.now(), crashes=lease.crashes)


def revoke_all() -> None:
    """For a server that is its installation's only worker: whoever held these leases is gone."""
    Job.everywhere.exclude(token=None).update(token=None, due=timezone.now())


@cache
def _wake_ups() -> Queue[str]:
    lanes: Queue[str] = Queue(sum(WIDTHS.values()))
    sender = Thread(target=_send_each, args=[lanes], name="wake", daemon=True)
    sender.start()
    atexit.register(_let_finish, sender, lanes)
    return lanes


def _let_finish(sender: Thread, lanes: Queue[str]) -> None:
    """Python halts such a thread wherever it is. If that is inside the logging module's lock, a command never ends."""
    with suppress(Full):
        lanes.put("", timeout=LAST_WAKE_SECONDS)
        sender.join(LAST_WAKE_SECONDS)


def _send_each(lanes: Queue[str]) -> None:
    while lane := lanes.get():
        try:
            app.send_task(WORK, [lane], ignore_result=True)
        except Exception as error:
            logger.warning("The broker cannot be reached, so workers will find the job by themselves: %s", error)


def _after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)

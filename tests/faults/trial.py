"""One installation under the workload, while faults strike it."""

import time
from collections import Counter
from contextlib import ExitStack, suppress
from random import Random

import httpx2

from compliance.dispatch.jobs import MOST_CRASHES
from tests.faults import faults
from tests.faults.promises import PROMISES
from tests.faults.servers import PostgreSQL, Redis
from tests.faults.workload import Workload
from tests.model_server import ModelServer
from tests.processes import Site, wait_for

RECOVERY_SECONDS = 240  # only a failing test waits this long


class Trial(ExitStack):
    def __init__(self, home, *, production, seed, **variables):
        super().__init__()
        self.random, self.model = Random(seed), faults.Model()
        self.struck, self.struck_at_work, self.tried_again = Counter(), 0, set()
        with ExitStack() as started:
            variables |= {
                "OPENAI_BASE_URL": started.enter_context(ModelServer(otherwise=self.model)).url,
                "COUNTERSIGN_MODEL": "openai/scripted",
                "COUNTERSIGN_MODEL_TIMEOUT": "4",
                "COUNTERSIGN_FOLDERS": str(home),
                "COUNTERSIGN_FOLDERS_QUIET_SECONDS": "0.5",
                "COUNTERSIGN_LEASE_SECONDS": str(faults.LEASE_SECONDS),
            }
            if production:
                self.postgres, self.redis = started.enter_context(PostgreSQL()), started.enter_context(Redis())
                variables["servers"] = (self.postgres.url, self.redis.url)
            self.site = started.enter_context(Site(home, production=production, **variables))
            self.workload = Workload(self.site, seed)
            started.enter_context(self.workload)
            self.push(started.pop_all())

    @property
    def workers(self):
        return [process for process in self.site.processes if process is not self.site.server]

    def strike(self, kinds, rounds):
        """Every kind once in each round, in a seeded order."""
        for _ in range(rounds):
            for fault in self.random.sample(kinds, len(kinds)):
                time.sleep(self.random.uniform(0, 1))
                self.struck_at_work += self._comes_to_work()
                fault(self)
                self.struck[fault.__name__] += 1
                self.workload.check_on_people()
                self._try_again()
                assert all(process.poll() is None for process in self.site.processes), "A process ended by itself."
        wait_for(lambda: not self.model.troubles, "the model's faults to be met", RECOVERY_SECONDS)

    def broken_promises(self):
        """Once the installation has had time to recover, with nobody's help."""
        self.workload.finish(RECOVERY_SECONDS)
        # The rows of an upload that was cut short are cleared away after two hours, which is too long to wait.
        self.site.sql("UPDATE compliance_job SET due = '2001-01-01 00:00:00' WHERE kind = 'discard'")
        with suppress(AssertionError):  # what is left is reported as stuck
            wait_for(lambda: not self.site.sql("SELECT 1 FROM compliance_job"), "the last jobs", RECOVERY_SECONDS)
        self.workload.collect()
        return [fault for promise in PROMISES for fault in promise(self.site, self.workload.acknowledged)]

    def report(self):
        told = self.workload.acknowledged
        counts = {
            "faults": self.struck.total(),
            **{f"  {name.replace('_', ' ')}": times for name, times in sorted(self.struck.items())},
            "faults that began while a job was running": self.struck_at_work,
            "jobs that stopped and were tried again": len(self.tried_again),
            "uploads": len(told.uploads),
            "  by the watched folder": len(told.dropped),
            "releases collected from the outbox": len(told.collected),
            "payments": sum(map(len, told.uploads.values())),
            "decisions acknowledged": len(told.decisions),
            "releases acknowledged": len(told.releases),
            "writes that got no answer": told.unanswered["POST"],
            "transcript messages": self.site.sql("SELECT count(*) FROM compliance_message")[0][0],
            "audit events": self.site.sql("SELECT count(*) FROM compliance_event")[0][0],
        }
        return "\n".join(f"{name:45}{count:8,}" for name, count in counts.items())

    def _try_again(self):
        """Nothing tells a job that faults cut short every time from one that causes them. The overview then asks."""
        if stopped := self.site.sql(f"SELECT id FROM compliance_job WHERE crashes >= {MOST_CRASHES} AND token IS NULL"):
            with suppress(httpx2.TransportError):
                self.workload.ada.submit("/work/again/")
            self.tried_again.update(stopped)

    def _comes_to_work(self):
        """A fault in an idle moment proves little, so it waits a while for a job to be running."""
        with suppress(AssertionError):
            return bool(wait_for(lambda: self.site.sql("SELECT 1 FROM compliance_job WHERE token IS NOT NULL"), "", 10))
        return False

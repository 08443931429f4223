"""How long it takes to read, screen and store a batch, as the batch and the history grow.

    python -m benchmarks.screening [--history ROWS] [--namesakes]

It keeps nothing. With DATABASE_URL set, it makes a database of its own on that PostgreSQL server, and drops it.
Each figure comes from a new process, so that none finds the caches warm or the memory taken.
"""

import argparse
import csv
import io
import os
import re
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from datetime import date, timedelta
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from uuid import uuid4

import django

from benchmarks.ledger import Ledger

FIRST_DAY = date(2023, 1, 1)
DAYS_A_FILE = 73  # ten files make two years
SMALL = 100
SMALL_BATCHES = 15
NAMESAKES = ("City of {word}", "University of {word}", "Northwind Trading {number:06}")


class Took(NamedTuple):
    seconds: float
    processor: float  # this process's seconds, without a database server's
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s ({self.processor:.3g} s of processor)"

    def then(self, other: "Took") -> "Took":
        seconds, processor = self.seconds + other.seconds, self.processor + other.processor
        return Took(seconds, processor, max(self.megabytes, other.megabytes))


@contextmanager
def installation() -> Iterator[None]:
    for name in [name for name in os.environ if name.startswith("COUNTERSIGN_") or name == "REDIS_URL"]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as home, database():
        os.environ.update(COUNTERSIGN_HOME=home, DJANGO_SETTINGS_MODULE="compliance.config.settings")
        yield


@contextmanager
def database() -> Iterator[None]:
    if not (url := os.environ.get("DATABASE_URL")):
        yield
        return
    import psycopg  # here, so that it takes none of the memory that is measured on SQLite

    name = f"countersign_benchmark_{uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        os.environ["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{name}").geturl()
        try:
            yield
        finally:
            os.environ["DATABASE_URL"] = url
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def apart(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn"), _set_up) as process:
        return process.submit(work, *arguments).result()


def _set_up() -> None:
    django.setup()
    from compliance.models.companies import FIRST, enter

    enter(FIRST)


def timed(work: Callable[[], object]) -> Took:
    started, used = time.perf_counter(), time.process_time()
    work()
    return Took(time.perf_counter() - started, time.process_time() - used, _peak_bytes() / 1e6)


def _peak_bytes() -> int:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # On Linux that figure starts at the parent's peak.
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024


def import_history(data: bytes) -> None:
    from compliance.actions import uploads
    from compliance.config.database import bring_up_to_date
    from compliance.intake.upload import Upload
    from compliance.models import PolicyVersion

    bring_up_to_date()
    uploads.import_history(Upload.read(data, "history.csv", PolicyVersion.current().policy), by=None)


def store(data: bytes) -> Took:
    """From the file's bytes to a batch that waits for its checks."""
    from compliance.actions import uploads
    from compliance.intake.upload import Upload
    from compliance.models import PolicyVersion

    return timed(lambda: uploads.submit(Upload.read(data, "run.csv", PolicyVersion.current().policy), by=None))


def check(size: int) -> Took:
    """From there to every verdict stored."""
    from compliance.dispatch import jobs
    from compliance.models import Batch
    from compliance.tasks import screen as task

    took = timed(lambda: task.run(jobs.claim(jobs.due().filter(kind="screen"))))
    batch = Batch.objects.latest("pk")
    if batch.state == Batch.State.SCREENING or batch.size != size:
        raise RuntimeError(f"{batch} was not screened whole")
    return took


def screen_large(data: bytes) -> Took:
    """In two processes, as the product does it."""
    return apart(store, data).then(apart(check, data.count(b"\n") - 1))


def screen(*files: bytes) -> Took:
    """In this process, as a server does it. Of several files, the median."""
    from compliance.config.sqlite.base import pooled

    with pooled():
        runs = [store(data).then(check(data.count(b"\n") - 1)) for data in files]
    return Took(*map(median, zip(*runs, strict=True)))


def floor(data: bytes) -> Took:
    """`csv.reader`, then one `executemany` or `COPY` and one commit. The rows' keys are worked out beforehand."""
    from django.db import connection, transaction

    from compliance.actions.storing import discard
    from compliance.models import Batch, Payment
    from compliance.models.bulk import insert

    def rows() -> list[list[str]]:
        return list(csv.reader(io.StringIO(data.decode())))[1:]

    def write() -> None:
        values = [(*row[:4], row[5], *rest) for row, rest in zip(rows(), derived, strict=True)]
        if connection.vendor == "postgresql":
            insert(Payment, columns, values)
            return
        names, places = ", ".join(f'"{name}"' for name in columns), ", ".join(["%s"] * len(columns))
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(f"INSERT INTO {Payment._meta.db_table} ({names}) VALUES ({places})", values)

    batch = Batch.objects.imports().last()
    batch.pk = batch.number = None
    batch.save()
    columns = ["vendor_id", "vendor", "invoice", "date", "memo", "amount", "stake", "row", "batch_id", "currency"]
    columns += ["status", "account", "routing", "company_id", *Payment.KEY_COLUMNS]
    derived = [
        (cents, cents, number, batch.pk, "USD", "screening", "", "", batch.company_id, *keys)
        for number, (_, vendor, invoice, _, amount, _) in enumerate(rows())
        for cents, keys in [(int(amount.replace(".", "")), Payment.key_values(vendor, invoice, "", ""))]
    ]
    took = timed(write)
    discard(batch.pk)
    return took


class Calendar:
    """Hands out periods one after another."""

    def __init__(self) -> None:
        self._next = FIRST_DAY

    def take(self, days: int) -> tuple[date, date]:
        since, self._next = self._next, self._next + timedelta(days)
        return since, self._next - timedelta(1)


def report(work: str, slow: Took, quick: Took, target: int, by: str = "seconds") -> None:
    times = getattr(slow, by) / getattr(quick, by)
    verdict = "holds" if times <= target else "MISSED"
    print(f"{work}: {slow} / {quick} = {times:.2f} times; target {target}, {verdict}", flush=True)


def measure(history: int) -> None:
    ledger, calendar, large, tenth = Ledger(), Calendar(), history // 10, history // 100

    def small_batches_after(imports: int) -> Took:
        for _ in range(imports):
            apart(import_history, ledger.csv(large, *calendar.take(DAYS_A_FILE)))
        day = calendar.take(1)
        return apart(screen, *(ledger.csv(SMALL, *day) for _ in range(SMALL_BATCHES)))

    early, late = small_batches_after(1), small_batches_after(9)
    report(f"{SMALL} payments against {history:,} of history and against {large:,}", late, early, 2)

    shorter, longer = (ledger.csv(size, *calendar.take(30)) for size in (tenth, large))
    quick, least, slow = screen_large(shorter), apart(floor, longer), screen_large(longer)
    report(f"{large:,} payments against {history:,} of history, beside the floor", slow, least, 4)
    print(f"Their peak memory: {slow.megabytes:.0f} MB; target 500, {'holds' if slow.megabytes <= 500 else 'MISSED'}")
    report(f"{large:,} payments beside {tenth:,}", slow, quick, 13)

    quick, slow = (screen_large(ledger.csv_of_one_amount(size, *calendar.take(30))) for size in (tenth, large))
    report(f"{large:,} payments beside {tenth:,}, of one vendor and one amount", slow, quick, 13)


def namesakes(shape: str, size: int) -> Took:
    """So many new vendors against as many known ones, in an installation that has no others."""
    ledger, calendar = Ledger(vendors=0), Calendar()
    with installation():
        apart(import_history, ledger.csv_of_namesakes(shape, size, *calendar.take(DAYS_A_FILE)))
        return apart(screen, ledger.csv_of_namesakes(shape, size, *calendar.take(30)))


def measure_namesakes(size: int) -> None:
    for shape in NAMESAKES:
        quick, slow = namesakes(shape, size // 4), namesakes(shape, size)
        work = f"{size:,} vendors named “{shape}” beside {size // 4:,}, in {slow.megabytes:.0f} MB"
        report(work, slow, quick, 6, by="processor")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--history", type=int, default=1_000_000, metavar="ROWS", help="the large batch is a tenth")
    parser.add_argument("--namesakes", action="store_true", help="only the vendors whose names begin alike")
    options = parser.parse_args()
    print("PostgreSQL" if os.environ.get("DATABASE_URL") else "SQLite", flush=True)
    if not options.namesakes:
        with installation():
            measure(options.history)
    measure_namesakes(options.history // 100)


if __name__ == "__main__":
    main()

"""Countersign as an operator runs it: real processes, on loopback, with data of their own."""

import atexit
import os
import re
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener
from uuid import uuid4

import psycopg
import pytest

from tests.forking import Forked, can_fork

ROOT = Path(__file__).parent.parent
CHECKOUT = (sys.executable, ROOT / "manage.py")
AS_SHIPPED = {"DJANGO_SETTINGS_MODULE": "compliance.config.settings"}
PATIENCE = 90  # seconds; only a failing test waits this long
SQLITE = "countersign.sqlite3"
PASSWORD = "a long enough phrase"


def need(found, what):
    """Skip where something is missing, except in CI, which must have everything."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"This test needs {what}.")
    return found


def chromium():
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    return need(found, "Chromium, on the PATH or named by CHROMIUM")


def spare_servers():
    return (
        need(os.environ.get("SPARE_DATABASE_URL"), "a PostgreSQL server: set SPARE_DATABASE_URL"),
        need(os.environ.get("SPARE_REDIS_URL"), "a Redis server: set SPARE_REDIS_URL"),
    )


def free_port():
    """Below those that the system hands out, so that it stays free while its server restarts."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", 10_000 + secrets.randbelow(22_000))) as probe:
            return probe.getsockname()[1]


def wait_for(condition, what, patience=PATIENCE, pause=0.05):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(pause)
    return result


class Site:
    """One installation. With `production`, it has a new PostgreSQL database, Redis and separate workers.

    `servers` are the addresses of those two, by default the spare ones. `program` stands for `countersign`.
    """

    def __init__(self, home, *, production=False, workers=2, servers=None, program=CHECKOUT, **variables):
        self.home, self.port, self.program = Path(home).resolve(), free_port(), list(map(str, program))
        self.is_the_checkout = program == CHECKOUT
        self.home.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes, self.database, self.workers = [], None, workers if production else 0
        self.environment = os.environ | {"COUNTERSIGN_HOME": str(self.home), "DATABASE_URL": "", "REDIS_URL": ""}
        self.environment |= {"DJANGO_SETTINGS_MODULE": "tests.site_settings", "COUNTERSIGN_LEASE_SECONDS": "6"}
        if production:
            self.environment |= self._new_database(*servers or spare_servers())
        self.environment |= variables
        self.log = self.home / "output.log"
        self.log.touch()

    def __enter__(self):
        try:
            if self.is_the_checkout:
                self._skip_the_migrations()
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.kill()
        if self.database:
            self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")
        print(self.log.read_text()[-20_000:])  # pytest shows it when the test has failed

    def start(self):
        self.start_server()
        self.start_workers(self.workers)

    def start_workers(self, count):
        def started():
            return self.log.read_text().count("This worker is starting")

        expected = started() + count
        for _ in range(count):
            self.spawn("worker")
        wait_for(lambda: started() == expected, "the workers")

    def start_server(self):
        self.server = self.spawn("serve", "--port", self.port)
        wait_for(self._answers, "the server")

    def spawn(self, *arguments):
        with self.log.open("a") as log:
            self.processes.append(self._start(arguments, stdout=log, stderr=log))
        return self.processes[-1]

    def stop(self, process, how=signal.SIGKILL):
        """Gives its exit status."""
        process.send_signal(how)
        status = process.wait(PATIENCE)
        self.processes.remove(process)
        return status

    def kill(self):
        while self.processes:
            self.stop(self.processes[-1])

    def manage(self, *arguments, check=True):
        with tempfile.NamedTemporaryFile("w+") as stdout, tempfile.NamedTemporaryFile("w+") as stderr:
            process = self._start(arguments, stdout=stdout, stderr=stderr)
            try:
                status = process.wait(PATIENCE)
            finally:
                process.send_signal(signal.SIGKILL)
            done = subprocess.CompletedProcess(arguments, status, *(Path(f.name).read_text() for f in (stdout, stderr)))
        assert not check or done.returncode == 0, done.stderr
        return done

    def sql(self, statement):
        """Straight to the database, past the product. Gives the rows."""
        if self.database:
            connection = psycopg.connect(self.environment["DATABASE_URL"], autocommit=True)
        else:
            connection = sqlite3.connect(self.home / SQLITE, timeout=PATIENCE, isolation_level=None)
        with closing(connection):
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    @property
    def first_link(self):
        return re.findall(r"https?://\S+/join/[\w-]+/", self.log.read_text())[-1]

    def _start(self, arguments, **outputs):
        start = Forked if self.is_the_checkout and can_fork(self.environment) else subprocess.Popen
        return start([*self.program, *map(str, arguments)], cwd=self.home, env=self.environment, **outputs)

    def _answers(self):
        assert self.server.poll() is None, self.log.read_text()
        with suppress(OSError):
            return build_opener(ProxyHandler({})).open(f"{self.url}/healthz", timeout=PATIENCE).read()

    def _skip_the_migrations(self):
        if self.database and not self.sql("SELECT 1 FROM pg_tables WHERE schemaname = 'public'"):
            self._administer(f"DROP DATABASE {self.database}")
            self._administer(f"CREATE DATABASE {self.database} TEMPLATE {blank(self.postgres).database}")
        elif not self.database and not (self.home / SQLITE).exists():
            shutil.copy(blank(None).home / SQLITE, self.home)

    def _drop_if_reachable(self):
        with suppress(psycopg.OperationalError):  # a test's own server is gone by the end
            self._administer(f"DROP DATABASE {self.database}")

    def _new_database(self, postgres, redis):
        self.postgres, self.database = postgres, f"countersign_{uuid4().hex}"
        self._administer(f"CREATE DATABASE {self.database}")
        return {"DATABASE_URL": urlsplit(postgres)._replace(path=f"/{self.database}").geturl(), "REDIS_URL": redis}

    def _administer(self, statement):
        with psycopg.connect(self.postgres, autocommit=True) as connection:
            connection.execute(statement)


@cache
def blank(postgres):
    """An empty installation to copy, since migrating takes longer than most tests. Some start without it."""
    site = Site(tempfile.mkdtemp(prefix="countersign-blank-"), production=bool(postgres), servers=(postgres, ""))
    atexit.register(shutil.rmtree, site.home)
    if postgres:
        atexit.register(site._drop_if_reachable)
    site.manage("verify_audit")
    return site

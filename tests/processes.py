"""Countersign as an operator runs it: real processes, on loopback, with data of their own."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener
from uuid import uuid4

import psycopg
import pytest

ROOT = Path(__file__).parent.parent
PATIENCE = 90  # seconds; only a failing test waits this long


def need(found, what):
    """Skip where something is missing, except in CI, which must have everything."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"This test needs {what}.")
    return found


def chromium():
    found = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    return need(found, "Chromium, on the PATH or named by CHROMIUM")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return result


class Site:
    """One installation. With `production`, it has a new PostgreSQL database, Redis and separate workers."""

    def __init__(self, home, *, production=False, workers=2, **variables):
        self.home, self.port = Path(home), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes, self.database, self.workers = [], None, workers if production else 0
        self.environment = os.environ | {"COUNTERSIGN_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}
        self.environment |= {"DJANGO_SETTINGS_MODULE": "compliance.config.settings", "COUNTERSIGN_LEASE_SECONDS": "6"}
        if production:
            self.environment |= self._servers()
        self.environment |= variables
        self.log = self.home / "output.log"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        if self.database:
            self._sql(f"DROP DATABASE {self.database} WITH (FORCE)")
        print(self.log.read_text())  # pytest shows it when the test has failed

    def start(self):
        self.server = self._spawn("manage.py", "serve", "--port", str(self.port))
        wait_for(self._answers, "the server")
        for _ in range(self.workers):
            self._spawn("-m", "celery", "-A", "compliance.config.celery", "worker")

    def kill(self):
        while self.processes:
            process = self.processes.pop()
            process.send_signal(signal.SIGKILL)
            process.wait()

    def manage(self, *arguments, check=True):
        command = [sys.executable, "manage.py", *map(str, arguments)]
        done = subprocess.run(command, cwd=ROOT, env=self.environment, capture_output=True, text=True, timeout=PATIENCE)
        assert not check or done.returncode == 0, done.stderr
        return done

    @property
    def first_link(self):
        return re.findall(r"http://\S+/join/[\w-]+/", self.log.read_text())[-1]

    def _spawn(self, *arguments):
        self.home.mkdir(exist_ok=True)
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [sys.executable, *arguments], cwd=ROOT, env=self.environment, stdout=log, stderr=log
            )
        self.processes.append(process)
        return process

    def _answers(self):
        assert self.server.poll() is None, self.log.read_text()
        with suppress(OSError):
            return build_opener(ProxyHandler({})).open(f"{self.url}/static/favicon.svg", timeout=PATIENCE).read()

    def _servers(self):
        self.postgres = need(os.environ.get("SPARE_DATABASE_URL"), "a PostgreSQL server: set SPARE_DATABASE_URL")
        redis = need(os.environ.get("SPARE_REDIS_URL"), "a Redis server: set SPARE_REDIS_URL")
        self.database = f"countersign_{uuid4().hex}"
        self._sql(f"CREATE DATABASE {self.database}")
        return {"DATABASE_URL": urlsplit(self.postgres)._replace(path=f"/{self.database}").geturl(), "REDIS_URL": redis}

    def _sql(self, statement):
        with psycopg.connect(self.postgres, autocommit=True) as connection:
            connection.execute(statement)

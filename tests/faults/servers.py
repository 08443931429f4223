"""A PostgreSQL and a Redis of the test's own, on loopback, which it is free to crash."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

from tests.processes import PATIENCE, free_port, need, wait_for


class Server:
    def __init__(self):
        # Not under pytest's folder, which another user cannot enter.
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="countersign-faults-")), free_port()
        self.process, self.options = None, {"cwd": self.folder, "stdout": subprocess.DEVNULL}

    def __enter__(self):
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
            self.stop(self.CRASH)
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        self.process = subprocess.Popen(self.command(), stderr=subprocess.DEVNULL, **self.options)
        wait_for(lambda: self.process.poll() is not None or self.answers(), type(self).__name__)
        assert self.process.poll() is None, f"{type(self).__name__} did not start."

    def stop(self, how):
        self.process.send_signal(how)
        self.process.wait(PATIENCE)


class PostgreSQL(Server):
    CRASH, ORDERLY = signal.SIGQUIT, signal.SIGINT

    @property
    def url(self):
        return f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = need(debian[-1] if debian else shutil.which("initdb"), "PostgreSQL's programs")
        self.program = Path(initdb).resolve().with_name("postgres")
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, "postgres")
            self.options["user"] = "postgres"
        arguments = ["-D", "data", "-U", "postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, *arguments], check=True, **self.options)

    def command(self):
        return [self.program, "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", "fsync=off"]

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


class Redis(Server):
    CRASH = signal.SIGKILL

    def prepare(self):
        self.program, self.password = need(shutil.which("redis-server"), "redis-server"), secrets.token_hex()
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def command(self):
        return [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", self.password]

    def answers(self):
        with suppress(redis.RedisError), self.client() as client:
            return client.ping()

    def client(self):
        return redis.Redis.from_url(self.url)

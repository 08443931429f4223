"""Starts `countersign` from a process that has its libraries loaded, as to import them takes longer than most tests.

Each is still a process of its own, with its own settings. test_package.py starts the program from nothing.
"""

import atexit
import multiprocessing
import os
import signal
import subprocess
import sys

# None of these reads Django's settings or the environment as it is imported.
LIBRARIES = """
    agents celery.app.base celery.worker cryptography.fernet cryptography.x509 django.contrib.auth.hashers
    django.core.management django.core.handlers.asgi django.db.migrations.executor django.db.models.functions
    django.template.defaulttags django.test fido2.server fido2.webauthn httpx2 jinja2 jwt kombu.transport.redis
    markdown_it openai openai.resources.chat prometheus_client psycopg psycopg_pool pytest redis.asyncio requests
    uvicorn uvloop websockets.server xlsxwriter yaml
    compliance.checks compliance.checks.invoices compliance.intake compliance.intake.statements compliance.lifecycle
    compliance.matching tests.forking
"""
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(LIBRARIES.split())


def can_fork(environment):
    """In a test, and unless it sets what an interpreter reads as it starts."""
    own = (name for name, value in environment.items() if value != os.environ.get(name))
    return "PYTEST_VERSION" in os.environ and not any(name.startswith(("PYTHON", "LC_", "LANG")) for name in own)


class Forked:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, args, cwd, env, stdout, stderr):
        self.args = args
        self._process = FORKS.Process(target=_run, args=(args, cwd, env, stdout.name, stderr.name))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)


def _run(args, cwd, env, *outputs):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for stream, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), stream)
    sys.argv = args[1:]
    from compliance.config.cli import main

    try:
        main()
    finally:
        atexit._run_exitfuncs()  # which multiprocessing would skip

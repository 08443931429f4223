import signal
from threading import Event

import pytest

from tests.bots.scenes import usual_reply
from tests.model_server import HANG, ModelServer
from tests.office import LARGE, table
from tests.processes import PATIENCE, Site, wait_for
from tests.visitor import first_administrator

# So that work can go on only because its lease was handed back.
SETTINGS = {"COUNTERSIGN_MODEL": "openai/scripted", "COUNTERSIGN_LEASE_SECONDS": "3600"}


@pytest.mark.parametrize("production", [False, True], ids=["embedded", "production"])
def test_sigterm_does_not_wait_for_a_hung_model_and_the_next_start_goes_on(tmp_path, production):
    with (
        ModelServer(HANG, otherwise=usual_reply) as model,
        Site(tmp_path, production=production, workers=1, OPENAI_BASE_URL=model.url, **SETTINGS) as site,
    ):
        first_administrator(site).upload(table(LARGE))
        wait_for(lambda: model.requests, "the investigation")

        assert {site.stop(process, signal.SIGTERM) for process in list(site.processes)} == {0}
        assert site.sql("SELECT kind, token FROM compliance_job") == [("converse", None)]

        site.start()
        wait_for(lambda: not site.sql("SELECT 1 FROM compliance_job"), "the investigation to end")
        assert site.sql("SELECT count(*) FROM compliance_message WHERE kind = 'request'") == [(1,)]
        assert "Traceback" not in site.log.read_text()


def test_a_reply_that_comes_during_shutdown_is_kept(tmp_path):
    signalled = Event()

    def after_the_signal(body):
        signalled.wait(PATIENCE)
        return usual_reply(body)

    with (
        ModelServer(otherwise=after_the_signal) as model,
        Site(tmp_path, OPENAI_BASE_URL=model.url, COUNTERSIGN_LOG_LEVEL="info", **SETTINGS) as site,
    ):
        first_administrator(site).upload(table(LARGE))
        wait_for(lambda: model.requests, "the investigation")
        site.server.terminate()
        wait_for(lambda: "Finished server process" in site.log.read_text(), "the server to stop listening")
        signalled.set()

        assert site.server.wait(PATIENCE) == 0
        assert site.sql("SELECT count(*) FROM compliance_message WHERE kind = 'tool_call'") == [(1,)]


WAKE_SLOWLY = """
import time
from compliance.dispatch import jobs
jobs.app.send_task = lambda *_, **__: (time.sleep(0.2), print("Sent"))
jobs.wake("quick")
"""


def test_a_command_does_not_end_in_the_middle_of_waking_the_workers(tmp_path):
    assert "Sent" in Site(tmp_path).manage("shell", "--no-imports", "--command", WAKE_SLOWLY).stdout

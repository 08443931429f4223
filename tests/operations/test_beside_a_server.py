"""Commands and backups open the embedded database while the server is running."""

from contextlib import closing

import pytest
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections

from compliance.config.sqlite.base import pooled
from compliance.models import Role
from tests.office import person
from tests.processes import Site


def test_an_idle_server_keeps_other_processes_from_deleting_the_write_ahead_log(tmp_path):
    with Site(tmp_path) as site:
        site.manage("verify_audit")
        assert (tmp_path / "countersign.sqlite3-wal").exists()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has Django's own pool.")
def test_a_connection_that_is_used_again_does_not_show_the_past_and_has_had_no_error(transactional_db):
    first, second, writer = (connections.create_connection(DEFAULT_DB_ALIAS) for _ in range(3))
    for name in ("Ada", "Rita", "Sam"):
        person(name, Role.REVIEWER)
    with pooled(), closing(writer):
        writer.connect()
        (half_read := first.cursor()).execute("SELECT name FROM compliance_user")
        assert half_read.fetchone()
        used = first.connection
        first.close()
        writer.cursor().execute("UPDATE compliance_user SET name = 'Colin'")

        second.connect()
        assert second.connection is used
        assert second.cursor().execute("SELECT DISTINCT name FROM compliance_user").fetchall() == [("Colin",)]

        with pytest.raises(OperationalError):
            second.cursor().execute("SELECT nothing FROM nowhere")
        second.close_if_unusable_or_obsolete()
        first.connect()
        assert first.connection is not used
    first.close()

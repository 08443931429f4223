"""Commands and backups open the embedded database while the server is running."""

from tests.processes import Site


def test_an_idle_server_keeps_other_processes_from_deleting_the_write_ahead_log(tmp_path):
    with Site(tmp_path) as site:
        site.manage("verify_audit")
        assert (tmp_path / "countersign.sqlite3-wal").exists()

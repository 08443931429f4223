import json
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command

from tests.operations.lived_in import live_in, read_whole
from tests.processes import Site


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """Of SQLite, taken while its server runs."""
    folder = tmp_path_factory.mktemp("backups")
    with Site(tmp_path_factory.mktemp("home")) as site:
        live_in(site)
        site.manage("backup", folder)
    [path] = folder.iterdir()
    return path


def rows_in(path):
    with ZipFile(path) as archive:
        tables = [name for name in archive.namelist() if name.endswith(".jsonl")]
        return {name: list(map(json.loads, archive.read(name).splitlines())) for name in tables}


def altered(backup, to, name, change):
    with ZipFile(backup) as source, ZipFile(to, "w") as copy:
        for member in source.namelist():
            copy.writestr(member, change(source.read(member)) if member == name else source.read(member))
    return to


def refusal(site, *arguments):
    done = site.manage(*arguments, check=False)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def test_only_its_owner_can_read_a_backup(backup):
    assert backup.stat().st_mode & 0o777 == 0o600


def test_a_folder_that_is_missing_is_not_taken_for_the_name_of_a_file(tmp_path):
    with pytest.raises(CommandError, match="there is no folder"):
        call_command("backup", f"{tmp_path}/backups/")


def test_a_backup_restores_whole_and_never_over_an_installation_in_use(backup, tmp_path):
    with Site(tmp_path) as site:  # started once, as someone would to see that the new machine works
        site.kill()
        assert "nothing to back up" in refusal(site, "backup", tmp_path)
        assert "The record is intact" in site.manage("restore", backup).stdout
        site.start()
        read_whole(site)
        assert "in use" in refusal(site, "restore", backup)
        assert "never written over" in refusal(site, "backup", backup)


def test_every_row_survives_a_move_to_postgresql_and_back(backup, tmp_path):
    with closing(Site(tmp_path / "moved", production=True, workers=1)) as moved:
        moved.manage("restore", backup)
        moved.manage("backup", tmp_path / "postgresql.zip")
        moved.start()
        read_whole(moved)
    back = Site(tmp_path / "back")
    back.manage("restore", tmp_path / "postgresql.zip")
    back.manage("backup", tmp_path / "sqlite.zip")

    assert rows_in(backup) == rows_in(tmp_path / "postgresql.zip") == rows_in(tmp_path / "sqlite.zip")


def test_a_backup_that_is_damaged_or_too_new_restores_nothing(backup, tmp_path):
    site, bad = Site(tmp_path / "home"), tmp_path / "bad.zip"
    later = altered(backup, bad, "manifest.json", lambda text: text.replace(b"0002_database", b"9999_database"))
    assert "later version" in refusal(site, "restore", later)

    stored = altered(backup, bad, "", None).read_bytes()
    bad.write_bytes(stored.replace(b"Ashby Steel", b"Ashby Steal"))
    assert "damaged" in refusal(site, "restore", bad)

    assert site.sql("SELECT count(*) FROM compliance_event") == [(0,)]


def test_restoring_reports_a_backup_that_was_edited(backup, tmp_path):
    edited = altered(backup, tmp_path / "b.zip", "compliance_payment.jsonl", lambda rows: rows.replace(b"999900", b"9"))
    assert "The record is not intact" in refusal(Site(tmp_path / "home"), "restore", edited)

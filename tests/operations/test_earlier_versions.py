"""What a released version wrote is never made again: if one of these fails, a migration is missing or wrong."""

import lzma

import pytest

from tests.operations.keep_version import KEPT
from tests.operations.lived_in import read_whole
from tests.processes import Site

VERSIONS = sorted(path.stem for path in KEPT.glob("*.zip"))
assert VERSIONS


@pytest.mark.parametrize("version", VERSIONS)
def test_its_database_is_migrated_and_read_whole(version, tmp_path):
    (tmp_path / "countersign.sqlite3").write_bytes(lzma.decompress((KEPT / f"{version}.sqlite3.xz").read_bytes()))
    with Site(tmp_path) as site:
        read_whole(site)


@pytest.mark.parametrize("version", VERSIONS)
def test_its_backup_restores(version, tmp_path):
    assert "The record is intact" in Site(tmp_path).manage("restore", KEPT / f"{version}.zip").stdout


def test_the_database_of_a_later_version_is_left_alone(tmp_path):
    (tmp_path / "countersign.sqlite3").write_bytes(lzma.decompress((KEPT / f"{VERSIONS[0]}.sqlite3.xz").read_bytes()))
    site = Site(tmp_path)
    site.sql("INSERT INTO django_migrations (app, name, applied) VALUES ('compliance', '9999_later', '2099-01-01')")
    assert "made by a later version" in site.manage("verify_audit", check=False).stderr

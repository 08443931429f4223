"""What a release wrote is never made again: if one of these fails, a migration is missing or wrong."""

import json
import lzma

import pytest

from compliance.exports.verification import pack
from tests.operations.eventful import answers, go_on
from tests.operations.keep_version import KEPT
from tests.operations.lived_in import read_whole
from tests.processes import Site, blank
from tests.visitor import Visitor

VERSIONS = sorted(KEPT.iterdir())
assert VERSIONS


def unpack(version, folder):
    (folder / "countersign.sqlite3").write_bytes(lzma.decompress((version / "countersign.sqlite3.xz").read_bytes()))


def as_far_as(then, now):
    """`now`, without the fields that have been added since."""
    if isinstance(then, dict):
        return {name: as_far_as(then[name], now[name]) for name in then}
    if isinstance(then, list) and len(then) == len(now):
        return [as_far_as(*pair) for pair in zip(then, now, strict=True)]
    return now


SHAPE = {
    False: [
        "SELECT t.name, c.name, lower(c.type), c.'notnull', c.dflt_value"
        " FROM sqlite_master t, pragma_table_info(t.name) c",
        "SELECT t.name, i.'unique', i.partial, (SELECT group_concat(name) FROM pragma_index_info(i.name))"
        " FROM sqlite_master t, pragma_index_list(t.name) i WHERE t.type = 'table'",
        "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    ],
    True: [
        "SELECT table_name, column_name, data_type, is_nullable, column_default, is_identity"
        " FROM information_schema.columns WHERE table_name LIKE 'compliance%'",
        "SELECT regexp_replace(indexdef, 'INDEX \\S+', '') FROM pg_indexes WHERE schemaname = 'public'",
        "SELECT tgname FROM pg_trigger WHERE NOT tgisinternal",
    ],
}


def shape(site):
    return {row for query in SHAPE[bool(site.database)] for row in site.sql(query)}


@pytest.mark.parametrize("source", ["data folder", "backup on SQLite", "backup on PostgreSQL"])
@pytest.mark.parametrize("version", VERSIONS, ids=lambda version: version.name)
def test_it_opens_whole_answers_as_it_did_and_work_goes_on(version, source, tmp_path):
    site = Site(tmp_path, production=source.endswith("PostgreSQL"), workers=1)
    if source == "data folder":
        unpack(version, tmp_path)
    else:
        assert "The record is intact" in site.manage("restore", version / "backup.zip").stdout
    then = json.loads(lzma.decompress((version / "answers.json.xz").read_bytes()))

    with site:
        # A new database is made from the models, and not by the migrations.
        assert shape(site) ^ shape(blank(site.database and site.postgres)) == set()
        ada = Visitor(site.url).sign_in("Ada").take_token("administrator")
        now = answers(ada)
        for path in [path for path in then if path.startswith("/payments/")]:
            # A step of a timeline may say more than it did.
            assert len(now[path]) == len(then[path])
            now[path] = [step[: len(old)] for old, step in zip(then[path], now[path], strict=True)]
        assert as_far_as(then, now) == then
        assert "This upgrade has changed who may do what" in ada.page("/")
        assert set(site.sql("SELECT id FROM compliance_payment WHERE question = 'sanctions:comex'")) == {(16,), (27,)}
        go_on(site)
        read_whole(site, most_of_a_kind=None if source == "data folder" else 3)
        assert "The record is intact" in site.manage("verify_audit", "--evidence", version / "evidence-4.zip").stdout


@pytest.mark.parametrize("path", sorted(KEPT.glob("*/evidence-*.zip")), ids=lambda path: path.stem)
def test_its_evidence_packs_verify(path):
    assert pack.verify(path.read_bytes()).faults == []


def test_the_database_of_a_later_version_is_left_alone(tmp_path):
    unpack(VERSIONS[0], tmp_path)
    site = Site(tmp_path)
    site.sql("INSERT INTO django_migrations (app, name, applied) VALUES ('compliance', '9999_later', '2099-01-01')")
    assert "made by a later version" in site.manage("verify_audit", check=False).stderr

import sqlite3

import pytest

from tests.processes import ROOT, Site

REBUILD = """
from django.core.management import call_command
from django.db import connection
from compliance.models import Event, Payment
with connection.schema_editor() as editor:
    for model in (Event, Payment):
        editor._remake_table(model)
call_command("migrate", verbosity=0)
"""


def test_a_migration_that_rebuilds_a_table_leaves_its_triggers_in_place(tmp_path):
    site = Site(tmp_path)
    site.manage("screen", ROOT / "examples/payments.csv")
    before = set(site.sql("SELECT name FROM sqlite_master WHERE type = 'trigger'"))

    site.manage("shell", "-c", REBUILD)

    assert set(site.sql("SELECT name FROM sqlite_master WHERE type = 'trigger'")) == before
    with pytest.raises(sqlite3.IntegrityError):
        site.sql("DELETE FROM compliance_event")

"""What models cannot declare: the guard on the audit log, the index of memos, and the cache's table."""

from django.apps.registry import Apps
from django.core.management import call_command
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

REFUSAL = "The audit log cannot be changed"

STATEMENTS = {
    "sqlite": [
        f"CREATE TRIGGER event_not_changed BEFORE UPDATE ON compliance_event BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END",
        f"CREATE TRIGGER event_not_deleted BEFORE DELETE ON compliance_event BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END",
        "CREATE VIRTUAL TABLE payment_memo USING fts5(memo, content='compliance_payment', content_rowid='id', columnsize=0)",
        "CREATE TRIGGER memo_added AFTER INSERT ON compliance_payment WHEN new.memo <> '' BEGIN"
        " INSERT INTO payment_memo(rowid, memo) VALUES (new.id, new.memo); END",
        "CREATE TRIGGER memo_removed AFTER DELETE ON compliance_payment WHEN old.memo <> '' BEGIN"
        " INSERT INTO payment_memo(payment_memo, rowid, memo) VALUES ('delete', old.id, old.memo); END",
    ],
    "postgresql": [
        "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS"
        f" $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}'; END $$",
        "CREATE TRIGGER event_not_changed BEFORE UPDATE ON compliance_event FOR EACH ROW EXECUTE FUNCTION refuse_change()",
        "CREATE TRIGGER event_not_deleted BEFORE DELETE ON compliance_event FOR EACH ROW EXECUTE FUNCTION refuse_change()",
        "CREATE INDEX payment_memo ON compliance_payment USING gin (to_tsvector('simple', memo)) WHERE memo <> ''",
    ],
}


def create(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)
    call_command("createcachetable", database=editor.connection.alias)


class Migration(migrations.Migration):
    dependencies = [("compliance", "0001_initial")]
    operations = [migrations.RunPython(create)]

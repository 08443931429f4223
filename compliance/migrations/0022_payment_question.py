from itertools import groupby
from operator import itemgetter

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from compliance.checks.catalogue import question_of


def file_under_questions(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    findings = apps.get_model("compliance", "Finding")._base_manager.order_by("payment", "pk")
    rows = findings.values_list("payment", "check_name", "group").iterator()
    questions = [(question_of(row[1:] for row in own), pk) for pk, own in groupby(rows, itemgetter(0))]
    with editor.connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE compliance_payment SET question = %s WHERE id = %s", [row for row in questions if row[0]]
        )


class Migration(migrations.Migration):
    dependencies = [("compliance", "0021_approvals_and_holds")]

    operations = [
        migrations.AddField(model_name="payment", name="question", field=models.TextField(null=True)),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(
                condition=models.Q(("status", "needs_review")),
                fields=["batch", "question", "stake", "status", "company"],
                name="payment_question",
            ),
        ),
        migrations.RunPython(file_under_questions, migrations.RunPython.noop),
    ]

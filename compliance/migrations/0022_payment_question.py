from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.functions import NullIf

STRONGEST_FIRST = """
    sanctions employee_account bank_change group_account duplicate group_duplicate paid_already invoice_account
    invoice_mismatch invoice_missing correction previously_rejected lookalike_vendor shared_account invalid_account
    new_country first_account missing_account new_details statement_total credit_as_invoice split_payment
    unusual_spending unusual_amount over_limit second_limit vague_memo near_limit new_vendor agent agent_invoice
    baseline approval_rule sample
""".split()  # noqa: SIM905


def file_under_questions(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    strength = models.Case(*(models.When(check_name=name, then=place) for place, name in enumerate(STRONGEST_FIRST)))
    findings = apps.get_model("compliance", "Finding")._base_manager
    strongest = findings.filter(payment=models.OuterRef("pk")).order_by(strength, "pk").values("group")[:1]
    grouped = findings.exclude(group="").values("payment")
    payments = apps.get_model("compliance", "Payment")._base_manager.filter(pk__in=grouped)
    payments.update(question=NullIf(models.Subquery(strongest), models.Value(""), output_field=models.TextField()))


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

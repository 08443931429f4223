import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("name", models.CharField(max_length=100)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("submitter", "Submitter"),
                            ("reviewer", "Reviewer"),
                            ("auditor", "Auditor"),
                            ("administrator", "Administrator"),
                        ],
                        max_length=20,
                    ),
                ),
                ("is_active", models.BooleanField(default=True)),
                ("wants_email", models.BooleanField(default=True)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="AuditHead",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sequence", models.PositiveBigIntegerField(default=0)),
                (
                    "hash",
                    models.CharField(
                        default="0000000000000000000000000000000000000000000000000000000000000000", max_length=64
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("check_name", models.CharField(max_length=30)),
                ("reason", models.TextField()),
                ("rejects", models.BooleanField(default=False)),
                ("facts", models.JSONField(default=dict)),
                ("group", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("requires_totp", models.BooleanField(default=False)),
                ("skipped_steps", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="OriginalFile",
            fields=[
                ("sha256", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="RememberedLayout",
            fields=[
                ("header_key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("options", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="SanctionsList",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                ("dated", models.DateField()),
                ("size", models.PositiveIntegerField(default=0)),
                ("loaded_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Vendor",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=255, unique=True)),
                ("name", models.TextField()),
                ("phone", models.CharField(blank=True, max_length=50)),
                ("code", models.TextField(blank=True)),
                ("listed", models.BooleanField(default=False)),
                ("known", models.BooleanField(default=False)),
                ("head", models.CharField(db_index=True, max_length=4)),
                ("middle", models.CharField(db_index=True, max_length=4)),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.CharField(max_length=2000)),
                ("secret", models.CharField(max_length=100)),
                ("topics", models.JSONField()),
                ("removed_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(choices=[("run", "Batch"), ("history", "Import")], max_length=10)),
                ("number", models.PositiveIntegerField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("storing", "Storing"),
                            ("screening", "Screening"),
                            ("review", "In review"),
                            ("complete", "Complete"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="storing",
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("format", models.CharField(max_length=10)),
                ("options", models.JSONField(default=dict)),
                ("size", models.PositiveIntegerField()),
                ("skipped", models.JSONField(default=list)),
                ("left_out", models.JSONField(default=list)),
                ("warnings", models.JSONField(default=list)),
                ("uploaded_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("idempotency_key", models.CharField(blank=True, max_length=255)),
                ("is_sample", models.BooleanField(default=False)),
                ("cut_off", models.DateTimeField(null=True)),
                ("not_run", models.JSONField(default=dict)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("hold", models.TextField(blank=True)),
                ("model_calls", models.PositiveIntegerField(default=0)),
                ("model_tokens", models.PositiveBigIntegerField(default=0)),
                ("model_errors", models.PositiveIntegerField(default=0)),
                (
                    "replaces",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="replacements",
                        to="compliance.batch",
                    ),
                ),
                (
                    "uploaded_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "original",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="compliance.originalfile"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("email", models.EmailField(blank=True, max_length=254)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("submitter", "Submitter"),
                            ("reviewer", "Reviewer"),
                            ("auditor", "Auditor"),
                            ("administrator", "Administrator"),
                        ],
                        max_length=20,
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "invited_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "recovers",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=20)),
                ("subject", models.BigIntegerField()),
                ("lane", models.CharField(max_length=10)),
                ("priority", models.BigIntegerField(default=0)),
                ("due", models.DateTimeField()),
                ("token", models.UUIDField(null=True)),
                ("again", models.BooleanField(default=True)),
                ("failures", models.PositiveIntegerField(default=0)),
            ],
            options={
                "indexes": [models.Index(fields=["lane", "-priority", "id"], name="job_next")],
                "constraints": [models.UniqueConstraint(fields=("kind", "subject"), name="job_once")],
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cut_off", models.DateTimeField(null=True)),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="notices", to="compliance.batch"
                    ),
                ),
                (
                    "to",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("vendor_key", models.CharField(max_length=255)),
                ("invoice_key", models.CharField(blank=True, max_length=255)),
                ("account_key", models.CharField(blank=True, max_length=255)),
                ("row", models.PositiveIntegerField()),
                ("vendor", models.TextField()),
                ("vendor_id", models.TextField(blank=True)),
                ("amount", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("date", models.DateField()),
                ("invoice", models.TextField(blank=True)),
                ("invoice_date", models.DateField(null=True)),
                ("memo", models.TextField(blank=True)),
                ("account", models.TextField(blank=True)),
                ("routing", models.TextField(blank=True)),
                ("extra", models.JSONField(null=True)),
                ("stake", models.BigIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("screening", "Screening"),
                            ("needs_review", "Needs review"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("released", "Released"),
                            ("returned", "Returned"),
                            ("withdrawn", "Withdrawn"),
                            ("imported", "Imported"),
                            ("merged", "Already recorded"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "was",
                    models.CharField(
                        choices=[
                            ("screening", "Screening"),
                            ("needs_review", "Needs review"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("released", "Released"),
                            ("returned", "Returned"),
                            ("withdrawn", "Withdrawn"),
                            ("imported", "Imported"),
                            ("merged", "Already recorded"),
                        ],
                        db_default="",
                        max_length=12,
                    ),
                ),
                ("version", models.PositiveIntegerField(db_default=0)),
                ("checked", models.BooleanField(db_default=False)),
                ("changed_at", models.DateTimeField(null=True)),
                ("self_approved", models.BooleanField(db_default=False)),
                ("note", models.TextField(db_default="")),
                ("call_back", models.JSONField(null=True)),
                (
                    "assigned_to",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payments",
                        to="compliance.batch",
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "despite",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="compliance.payment",
                    ),
                ),
                (
                    "first_approver",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "same_as",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="compliance.payment",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "finding",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="links", to="compliance.finding"
                    ),
                ),
                (
                    "counterpart",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="compliance.payment"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="finding",
            name="matches",
            field=models.ManyToManyField(
                related_name="matched_by", through="compliance.Match", to="compliance.payment"
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="payment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="findings", to="compliance.payment"
            ),
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("sequence", models.PositiveBigIntegerField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField(db_index=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("uploaded", "Uploaded"),
                            ("imported", "History imported"),
                            ("screened", "Screened"),
                            ("triaged", "Triaged"),
                            ("rules_only", "Continued with rules only"),
                            ("first_approval", "First of two approvals"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("carried_over", "Decision carried over"),
                            ("reopened", "Reopened"),
                            ("sent_back", "Sent back to review"),
                            ("commented", "Commented"),
                            ("assigned", "Assigned"),
                            ("tool_answered", "Tool request answered"),
                            ("completed", "Completed"),
                            ("cut_off_set", "Cut-off set"),
                            ("withdrawn", "Withdrawn"),
                            ("restored", "History restored"),
                            ("released", "Released"),
                            ("returned", "Returned"),
                            ("policy_proposed", "Policy proposed"),
                            ("policy_changed", "Policy changed"),
                            ("policy_declined", "Policy declined"),
                            ("settings_changed", "Settings changed"),
                            ("list_loaded", "Sanctions list loaded"),
                            ("list_removed", "Sanctions list removed"),
                            ("sanctions_cleared", "Sanctions match cleared"),
                            ("vendors_imported", "Vendors imported"),
                            ("vendor_changed", "Vendor changed"),
                            ("invited", "Invited"),
                            ("invitation_revoked", "Invitation revoked"),
                            ("joined", "Joined"),
                            ("role_changed", "Role changed"),
                            ("deactivated", "Deactivated"),
                            ("reactivated", "Reactivated"),
                            ("recovered", "Account recovered"),
                            ("token_issued", "Token issued"),
                            ("token_revoked", "Token revoked"),
                            ("webhook_added", "Webhook added"),
                            ("webhook_removed", "Webhook removed"),
                        ],
                        db_index=True,
                        max_length=20,
                    ),
                ),
                ("actor_name", models.CharField(max_length=400)),
                ("facts", models.JSONField(default=dict)),
                ("previous", models.CharField(max_length=64)),
                ("hash", models.CharField(max_length=64)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="compliance.batch",
                    ),
                ),
                (
                    "payment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="compliance.payment",
                    ),
                ),
            ],
            options={
                "ordering": ["sequence"],
            },
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[("running", "Running"), ("waiting", "Waiting for a person"), ("done", "Done")],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("checkpoint", models.JSONField(null=True)),
                ("advice", models.JSONField(null=True)),
                ("length", models.PositiveIntegerField(default=0)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="conversations", to="compliance.batch"
                    ),
                ),
                (
                    "payment",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="conversation",
                        to="compliance.payment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Clearance",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("vendor_key", models.CharField(max_length=255)),
                ("entry", models.TextField()),
                (
                    "payment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="clearances", to="compliance.payment"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PolicyVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(unique=True)),
                ("rules", models.JSONField()),
                (
                    "state",
                    models.CharField(
                        choices=[("proposed", "Proposed"), ("in_force", "In Force"), ("declined", "Declined")],
                        default="in_force",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "seconded_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="batch",
            name="policy_version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="compliance.policyversion"
            ),
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("serial", models.PositiveIntegerField(unique=True)),
                ("name", models.CharField(max_length=300)),
                ("content", models.BinaryField()),
                ("content_type", models.CharField(max_length=100)),
                ("sha256", models.CharField(max_length=64)),
                ("void_list", models.BinaryField()),
                ("count", models.PositiveIntegerField()),
                ("totals", models.JSONField()),
                ("released_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("not_sent", models.TextField(blank=True)),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="releases", to="compliance.batch"
                    ),
                ),
                (
                    "released_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["serial"],
            },
        ),
        migrations.AddField(
            model_name="payment",
            name="release",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="payments",
                to="compliance.release",
            ),
        ),
        migrations.CreateModel(
            name="SanctionsEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reference", models.CharField(max_length=255)),
                ("name", models.TextField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="compliance.sanctionslist",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Summary",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("narrative", models.TextField(blank=True)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("superseded_at", models.DateTimeField(null=True)),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="summaries", to="compliance.batch"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("screening", "Screening"),
                            ("needs_review", "Needs review"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("released", "Released"),
                            ("returned", "Returned"),
                            ("withdrawn", "Withdrawn"),
                            ("imported", "Imported"),
                            ("merged", "Already recorded"),
                        ],
                        max_length=12,
                    ),
                ),
                ("currency", models.CharField(max_length=3)),
                ("count", models.IntegerField(default=0)),
                ("amount", models.BigIntegerField(default=0)),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tallies",
                        to="compliance.batch",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("submitter", "Submitter"),
                            ("reviewer", "Reviewer"),
                            ("auditor", "Auditor"),
                            ("administrator", "Administrator"),
                        ],
                        max_length=20,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("ending", models.CharField(max_length=4)),
                ("issued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("used_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ListedAccount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(db_index=True, max_length=255)),
                ("account", models.TextField()),
                ("routing", models.TextField(blank=True)),
                (
                    "vendor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="listed_accounts",
                        to="compliance.vendor",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("payments.needs_review", "Payments need review"),
                            ("payments.decided", "Payments decided"),
                            ("batch.complete", "Batch complete"),
                            ("batch.released", "Batch released"),
                        ],
                        max_length=30,
                    ),
                ),
                ("message_id", models.UUIDField(default=uuid.uuid4)),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("delivered", "Delivered"), ("failed", "Failed")],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("outcome", models.TextField(blank=True)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="compliance.event",
                    ),
                ),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="deliveries", to="compliance.webhook"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "speaker",
                    models.CharField(
                        choices=[
                            ("rules", "rules"),
                            ("finance_bot", "finance_bot"),
                            ("executor", "executor"),
                            ("summary_bot", "summary_bot"),
                            ("human", "human"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("text", "Text"),
                            ("tool_call", "Tool Call"),
                            ("tool_result", "Tool Result"),
                            ("tool_request", "Tool Request"),
                            ("request", "Request"),
                            ("verdict", "Verdict"),
                            ("notice", "Notice"),
                        ],
                        default="text",
                        max_length=15,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("data", models.JSONField(default=dict)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("tokens", models.PositiveIntegerField(default=0)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="messages",
                        to="compliance.conversation",
                    ),
                ),
            ],
            options={
                "ordering": ["conversation_id", "number"],
                "constraints": [models.UniqueConstraint(fields=("conversation", "number"), name="message_number")],
            },
        ),
        migrations.AddIndex(
            model_name="finding",
            index=models.Index(condition=models.Q(("group__gt", "")), fields=["group"], name="finding_group"),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("payment", None)), fields=("batch",), name="conversation_of_batch"
            ),
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.UniqueConstraint(fields=("kind", "number"), name="batch_number"),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(fields=("batch", "number"), name="release_number"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(fields=["vendor_key", "date"], name="payment_vendor"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(fields=["amount", "date"], name="payment_amount"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(fields=["invoice_key"], name="payment_invoice"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(fields=["vendor_key", "amount", "date"], name="payment_vendor_amount"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(
                condition=models.Q(("account_key__gt", "")),
                fields=["account_key", "vendor_key"],
                name="payment_account",
            ),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(
                condition=models.Q(("account_key__gt", "")),
                fields=["vendor_key", "date"],
                name="payment_vendor_account",
            ),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(
                condition=models.Q(("account_key__gt", "")), fields=["vendor_id", "date"], name="payment_vendor_id"
            ),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(
                condition=models.Q(("status", "rejected")), fields=["vendor_key"], name="payment_rejected"
            ),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(
                condition=models.Q(("status", "needs_review")), fields=["-stake", "id"], name="payment_queue"
            ),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(
                condition=models.Q(
                    ("status", "needs_review"), ("status", "rejected"), ("status", "returned"), _connector="OR"
                ),
                fields=["batch", "status", "row"],
                name="payment_stopped",
            ),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(
                condition=models.Q(("status", "needs_review")), fields=["changed_at"], name="payment_waiting_since"
            ),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(
                condition=models.Q(("decided_by__isnull", False)), fields=["decided_by"], name="payment_decided"
            ),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(
                condition=models.Q(("same_as__isnull", False)), fields=["same_as"], name="payment_same_as"
            ),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(
                condition=models.Q(("despite__isnull", False)), fields=["despite"], name="payment_despite"
            ),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(fields=("batch", "row"), name="payment_row"),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(fields=("batch", "status", "currency"), name="tally_cell"),
        ),
    ]

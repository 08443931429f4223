from django.db import models
from django.db.models import Q
from django.urls import reverse

from compliance import money
from compliance.models.batches import Batch
from compliance.models.matching import Matchable
from compliance.models.people import User
from compliance.models.releases import Release


class Status(models.TextChoices):
    SCREENING = "screening"
    NEEDS_REVIEW = "needs_review", "Needs review"
    APPROVED = "approved"
    REJECTED = "rejected"
    RELEASED = "released"
    RETURNED = "returned"
    WITHDRAWN = "withdrawn"
    IMPORTED = "imported"
    # The same payment as an earlier row (`same_as`), which is the one that counts.
    MERGED = "merged", "Already recorded"


UNDECIDED = (Status.SCREENING, Status.NEEDS_REVIEW)
PAID = (Status.IMPORTED, Status.RELEASED)


class PaymentQuerySet(models.QuerySet["Payment"]):
    def revealed(self) -> "PaymentQuerySet":
        return self.filter(batch__number__isnull=False)

    def waiting(self) -> "PaymentQuerySet":
        return self.filter(status=Status.NEEDS_REVIEW)

    def vouched_for(self) -> "PaymentQuerySet":
        """Only these may teach the checks: history, releases and people's approvals."""
        return self.revealed().filter(Q(status__in=PAID) | Q(status=Status.APPROVED, decided_by__isnull=False))


class Payment(Matchable):
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="payments", db_index=False)
    row = models.PositiveIntegerField()

    # What the file said. Never edited.
    vendor = models.TextField()
    vendor_id = models.TextField(blank=True)
    amount = models.BigIntegerField()  # minor units; negative for a credit
    currency = models.CharField(max_length=3)
    date = models.DateField()
    invoice = models.TextField(blank=True)
    invoice_date = models.DateField(null=True)
    memo = models.TextField(blank=True)
    account = models.TextField(blank=True)
    routing = models.TextField(blank=True)
    extra = models.JSONField(null=True)

    stake = models.BigIntegerField()  # a rough size across currencies, only for sorting
    # The earlier record of this same payment: in history, in a release, or in the batch that this one replaced.
    same_as = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)
    # For an imported row: the payment that a person rejected and that was paid all the same.
    despite = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)

    status = models.CharField(max_length=12, choices=Status)
    was = models.CharField(max_length=12, choices=Status, db_default="")  # the status before this one
    version = models.PositiveIntegerField(db_default=0)  # counts changes to what a reviewer decides on
    checked = models.BooleanField(db_default=False)  # still screening and checked: waiting for triage
    changed_at = models.DateTimeField(null=True)

    # Who approved or rejected it. None: the rules did, or nobody has.
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    first_approver = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    self_approved = models.BooleanField(db_default=False)
    note = models.TextField(db_default="")
    call_back = models.JSONField(null=True)
    assigned_to = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    release = models.ForeignKey(Release, models.PROTECT, null=True, related_name="payments", db_index=False)

    objects = PaymentQuerySet.as_manager()

    class Meta(Matchable.Meta):
        constraints = [models.UniqueConstraint(fields=["batch", "row"], name="payment_row")]
        # Most rows need none of these, and a partial index costs them nothing to store.
        indexes = [
            *Matchable.Meta.indexes,
            models.Index(fields=["-stake", "id"], name="payment_queue", condition=Q(status="needs_review")),
            models.Index(
                fields=["batch", "status", "row"],
                name="payment_stopped",
                condition=Q(status="needs_review") | Q(status="rejected") | Q(status="returned"),
            ),
            models.Index(fields=["changed_at"], name="payment_waiting_since", condition=Q(status="needs_review")),
            models.Index(fields=["decided_by"], name="payment_decided", condition=Q(decided_by__isnull=False)),
            models.Index(fields=["same_as"], name="payment_same_as", condition=Q(same_as__isnull=False)),
            models.Index(fields=["despite"], name="payment_despite", condition=Q(despite__isnull=False)),
        ]

    def __str__(self) -> str:
        return f"{self.display_amount} to {self.vendor}"

    def get_absolute_url(self) -> str:
        return reverse("payment", args=[self.pk])

    @property
    def display_amount(self) -> str:
        return money.display(self.amount, self.currency)


class Tally(models.Model):
    """A batch's count and sum for one status and currency, kept so that no page adds up payments."""

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="tallies", db_index=False)
    status = models.CharField(max_length=12, choices=Status)
    currency = models.CharField(max_length=3)
    count = models.IntegerField(default=0)
    amount = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "status", "currency"], name="tally_cell")]

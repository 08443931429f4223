import datetime
from typing import TYPE_CHECKING, ClassVar

from django.db import models
from django.db.models import Q
from django.utils.functional import cached_property

from compliance import money
from compliance.checks.wording import listed
from compliance.lifecycle.status import CHOICES, Status
from compliance.models.batches import Batch
from compliance.models.companies import Owned, OwnManager, address_of
from compliance.models.decisions import CallBack, Decision, approvals_among
from compliance.models.matching import Matchable
from compliance.models.people import User

if TYPE_CHECKING:
    from compliance.models.findings import Finding
    from compliance.models.invoices import InvoiceFile
    from compliance.models.releases import ReleasedPayment


class PaymentQuerySet(models.QuerySet["Payment"]):
    def revealed(self) -> "PaymentQuerySet":
        return self.filter(batch__number__isnull=False)

    def waiting(self) -> "PaymentQuerySet":
        return self.filter(status=Status.NEEDS_REVIEW)

    def held(self) -> "PaymentQuerySet":
        """Through the tallies, as no index has these."""
        holding = Tally.objects.filter(status=Status.HELD, count__gt=0)
        return self.filter(batch__in=holding.values("batch"), status=Status.HELD)

    def vouched_for(self) -> "PaymentQuerySet":
        return self.revealed().filter(vouches=True)

    def released_on_lost_trust(self) -> "PaymentQuerySet":
        lost = Decision.objects.filter(kind=Decision.Kind.TRUST_LOST).values("payment")
        return self.filter(pk__in=lost, status=Status.RELEASED, vouches=False).order_by("pk")

    def listed_in(self, batch: Batch) -> "PaymentQuerySet":
        """Its own, and those that have gone on to a corrected export."""
        sighted = batch.sightings.values("payment")
        return self.filter(Q(batch=batch) | Q(pk__in=sighted)) if sighted.exists() else self.filter(batch=batch)

    def with_decisions(self) -> "PaymentQuerySet":
        decisions = Decision.objects.select_related("by", "deputy_for", "call_back")
        return self.prefetch_related(models.Prefetch("decisions", decisions))

    def with_found(self) -> "PaymentQuerySet":
        return self.prefetch_related(models.Prefetch("findings", to_attr="found"))  # type: ignore[no-redef]

    def with_invoices(self) -> "PaymentQuerySet":
        return self.prefetch_related("backings__file")

    def with_record(self) -> "PaymentQuerySet":
        """With all that the properties of a payment read."""
        return (
            self.with_decisions()
            .select_related("decided_by")
            .prefetch_related("released_in__clearings__line", "returns")
        )


class Payment(Matchable):
    """One payment, however many exports list it. What happens to it is in rows that are only ever added."""

    # Its place in the latest export that lists it. Earlier places are its sightings.
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="payments", db_index=False)
    row = models.PositiveIntegerField()
    date = models.DateField()  # these two stay as they were once the payment is released
    extra = models.JSONField(null=True)

    # What every one of those exports said. Never edited.
    vendor = models.TextField()
    vendor_id = models.TextField(blank=True)
    amount = models.BigIntegerField()  # minor units; negative for a credit
    currency = models.CharField(max_length=3)
    invoice = models.TextField(blank=True)
    invoice_date = models.DateField(null=True)
    memo = models.TextField(blank=True)
    account = models.TextField(blank=True)
    routing = models.TextField(blank=True)
    stake = models.BigIntegerField()  # a rough size across currencies, only for sorting

    # What follows from its record, kept here for the indexes. The verifier checks these against the log.
    status = models.CharField(max_length=12, choices=CHOICES)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)  # None: no person
    vouches = models.BooleanField(db_default=False)  # it makes its vendor, account and amount known

    version = models.PositiveIntegerField(db_default=0)  # counts changes to what a reviewer decides on
    checked = models.BooleanField(db_default=False)  # still screening and checked: waiting for triage
    changed_at = models.DateTimeField(null=True)
    question = models.TextField(null=True)  # noqa: DJ001  (the group of its strongest finding, if that has one)
    assigned_to = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    objects: ClassVar = OwnManager.from_queryset(PaymentQuerySet)()

    class Meta(Matchable.Meta):
        constraints = [models.UniqueConstraint(fields=["batch", "row"], name="payment_row")]
        # Most rows need none of these, and a partial index costs them nothing to store.
        indexes = [
            *Matchable.Meta.indexes,
            models.Index(fields=["-stake", "id", "company"], name="payment_queue", condition=Q(status="needs_review")),
            models.Index(
                fields=["batch", "status", "row", "company"],
                name="payment_stopped",
                condition=Q(status="needs_review") | Q(status="rejected") | Q(status="returned"),
            ),
            models.Index(
                fields=["changed_at", "company"], name="payment_waiting_since", condition=Q(status="needs_review")
            ),
            models.Index(
                fields=["batch", "question", "stake", "status", "company"],
                name="payment_question",
                condition=Q(status="needs_review"),
            ),
            models.Index(fields=["decided_by"], name="payment_decided", condition=Q(decided_by__isnull=False)),
        ]

    def __str__(self) -> str:
        return f"{self.display_amount} to {self.vendor}"

    def get_absolute_url(self) -> str:
        return address_of("payment", self.pk)

    @property
    def display_amount(self) -> str:
        return money.display(self.amount, self.currency)

    @cached_property
    def found(self) -> list["Finding"]:
        """For lists, which fetch it `with_found`. It is much quicker to read than `findings.all()`."""
        return list(self.findings.all())

    @property
    def in_force(self) -> dict[str, Decision]:
        """By kind: the latest decision that undid the others, and those made since."""
        decisions: dict[str, Decision] = {}
        for decision in self.decisions.all():
            decisions = ({} if decision.undoes else decisions) | {decision.kind: decision}
        return decisions

    def was_freed_after(self, moment: datetime.datetime) -> bool:
        """Whether a rejection of it, by a person or by the checks, has been undone since then."""
        is_rejected = any(finding.rejects for finding in self.found)
        for decision in self.decisions.all():
            if is_rejected and decision.at > moment:
                return True
            is_rejected = decision.kind == Decision.Kind.REJECTED
        return False

    @property
    def undoing(self) -> Decision | None:
        return next((decision for decision in self.in_force.values() if decision.undoes), None)

    @property
    def hold(self) -> Decision | None:
        return self.undoing if self.status == Status.HELD else None

    @property
    def approvals(self) -> list[Decision]:
        return approvals_among(self.decisions.all())

    @property
    def earlier_approvals(self) -> list[Decision]:
        """All but the one that completed them."""
        return [approval for approval in self.approvals if approval.kind == Decision.Kind.FIRST_APPROVAL]

    @property
    def approved_by(self) -> str:
        signatures: dict[int | None, str] = {}
        for approval in self.approvals:
            signatures.setdefault(approval.by_id, approval.signature)
        return listed(list(signatures.values()))

    @property
    def first_approval(self) -> Decision | None:
        return next(iter(self.earlier_approvals), None)

    @property
    def first_approver(self) -> User | None:
        return self.first_approval.by if self.first_approval else None

    @property
    def self_approved(self) -> bool:
        return any(decision.self_approved for decision in self.in_force.values())

    @property
    def call_back(self) -> CallBack | None:
        return next((each.call_back for each in reversed(self.in_force.values()) if each.call_back), None)

    @property
    def lost_trust(self) -> Decision | None:
        return self.in_force.get(Decision.Kind.TRUST_LOST)

    @property
    def invoice_files(self) -> list["InvoiceFile"]:
        return [backing.file for backing in self.backings.all() if not backing.is_removed]

    @property
    def place(self) -> "ReleasedPayment | None":
        """In the release that it went out in, unless it has been reissued since."""
        reissues = sum(decision.kind == Decision.Kind.REISSUED for decision in self.decisions.all())
        return next(iter(list(self.released_in.all())[reissues:]), None)

    @property
    def release_id(self) -> int | None:
        return self.place.release_id if self.place else None

    @property
    def cleared_on(self) -> datetime.date | None:
        return debit.line.day if self.place and (debit := self.place.debit) else None

    @property
    def note(self) -> str:
        """The reason given for the status that it has."""
        for returned in self.returns.all():
            if returned.release_id == self.release_id:
                return returned.reason
        unsaid = (Decision.Kind.FIRST_APPROVAL, Decision.Kind.TRUST_LOST)
        return next((each.note for each in reversed(self.in_force.values()) if each.kind not in unsaid), "")


class Tally(Owned):
    """A batch's count and sum for one status and currency, kept so that no page adds up payments."""

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="tallies", db_index=False)
    status = models.CharField(max_length=12, choices=CHOICES)
    currency = models.CharField(max_length=3)
    count = models.IntegerField(default=0)
    amount = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "status", "currency"], name="tally_cell")]

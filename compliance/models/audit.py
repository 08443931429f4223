from typing import Any

from django.db import models

from compliance.models import chain, prepared
from compliance.models.batches import Batch
from compliance.models.companies import Owned
from compliance.models.payments import Payment
from compliance.models.people import User


class AuditHead(Owned):
    """The end of a company's chain."""

    sequence = models.PositiveBigIntegerField(default=0)
    hash = models.CharField(max_length=64, default=chain.GENESIS)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["company"], name="head_once")]

    @classmethod
    def current(cls) -> "AuditHead":
        return prepared.first(cls, cls.objects.all) or cls()


def event_kinds() -> Any:
    """As a function, so that a new kind needs no migration."""
    return Event.Kind.choices


class Event(Owned):
    """One link of a company's audit chain. Database triggers refuse to change or delete it.

    An event that changes payments' status has `facts["status"]` and `facts["payments"]` (ranges of ids).
    """

    class Kind(models.TextChoices):
        UPLOADED = "uploaded"
        IMPORTED = "imported", "History imported"
        SCREENED = "screened"
        TRIAGED = "triaged"
        RULES_ONLY = "rules_only", "Continued with rules only"
        FIRST_APPROVAL = "first_approval", "First of two approvals"
        PART_APPROVAL = "part_approval", "One of its approvals"
        APPROVED = "approved"
        REJECTED = "rejected"
        CARRIED_OVER = "carried_over", "Decision carried over"
        REOPENED = "reopened"
        HELD = "held"
        RESUMED = "resumed", "Hold ended"
        SENT_BACK = "sent_back", "Sent back to review"
        COMMENTED = "commented"
        ASSIGNED = "assigned"
        TOOL_ANSWERED = "tool_answered", "Tool request answered"
        COMPLETED = "completed"
        CUT_OFF_SET = "cut_off_set", "Cut-off set"
        WITHDRAWN = "withdrawn"
        RESTORED = "restored", "History restored"
        RELEASED = "released"
        RETURNED = "returned"
        REISSUED = "reissued", "Listed again after its return"
        TRUST_LOST = "trust_lost", "Trust taken back"
        REPEAT_MARKED = "repeat_marked", "Marked in the look back"
        CLEARED = "cleared", "Cleared by the bank"
        EXCEPTION_RAISED = "exception_raised", "Bank exception"
        EXCEPTION_CLOSED = "exception_closed", "Bank exception closed"
        EXCEPTION_LAPSED = "exception_lapsed", "Bank exception lapsed"
        STATEMENT_IMPORTED = "statement_imported", "Statement imported"
        STATEMENT_WITHDRAWN = "statement_withdrawn", "Statement withdrawn"
        RULE_ADDED = "rule_added", "Set-aside rule added"
        RULE_ENDED = "rule_ended", "Set-aside rule ended"
        POLICY_PROPOSED = "policy_proposed", "Policy proposed"
        POLICY_CHANGED = "policy_changed", "Policy changed"
        POLICY_DECLINED = "policy_declined", "Policy declined"
        POLICY_LAPSED = "policy_lapsed", "Policy proposal overtaken"
        PROPOSED = "proposed", "Change proposed"
        PROPOSAL_SIGNED = "proposal_signed", "Change signed"
        PROPOSAL_DECLINED = "proposal_declined", "Change declined"
        PROPOSAL_WITHDRAWN = "proposal_withdrawn", "Change withdrawn"
        PROPOSAL_LAPSED = "proposal_lapsed", "Change lapsed"
        COMPANY_ADDED = "company_added", "Company added"
        FILE_REFUSED = "file_refused", "File set aside"
        OUTBOX_WRITTEN = "outbox_written", "Written to the outbox"
        OUTBOX_STOPPED = "outbox_stopped", "Kept out of the outbox"
        SETTINGS_CHANGED = "settings_changed", "Settings changed"
        LIST_LOADED = "list_loaded", "Sanctions list loaded"
        LIST_CHECKED = "list_checked", "Vendors checked against a list"
        LIST_REMOVED = "list_removed", "Sanctions list removed"
        SANCTIONS_CLEARED = "sanctions_cleared", "Sanctions match cleared"
        INVOICES_ADDED = "invoices_added", "Invoices added"
        INVOICES_MATCHED = "invoices_matched", "Invoices matched"
        INVOICE_LINKED = "invoice_linked", "Invoice linked"
        INVOICE_UNLINKED = "invoice_unlinked", "Invoice unlinked"
        INVOICE_SET_ASIDE = "invoice_set_aside", "Invoice set aside"
        EMPLOYEES_LOADED = "employees_loaded", "Employees' accounts loaded"
        EMPLOYEES_FORGOTTEN = "employees_forgotten", "Employees' accounts forgotten"
        VENDORS_IMPORTED = "vendors_imported", "Vendors imported"
        VENDOR_CHANGED = "vendor_changed", "Vendor changed"
        INVITED = "invited"
        INVITATION_REVOKED = "invitation_revoked", "Invitation revoked"
        JOINED = "joined"
        ROLE_CHANGED = "role_changed", "Role changed"
        DEACTIVATED = "deactivated"
        REACTIVATED = "reactivated"
        RECOVERED = "recovered", "Account recovered"
        FACTOR_CHANGED = "factor_changed", "Second factor changed"
        SIGN_ON_CONNECTED = "sign_on_connected", "Single sign-on connected"
        TOKEN_ISSUED = "token_issued", "Token issued"
        TOKEN_REVOKED = "token_revoked", "Token revoked"
        WEBHOOK_ADDED = "webhook_added", "Webhook added"
        WEBHOOK_REMOVED = "webhook_removed", "Webhook removed"

    sequence = models.PositiveBigIntegerField()
    at = models.DateTimeField(db_index=True)
    kind = models.CharField(max_length=20, choices=event_kinds, db_index=True)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    actor_name = models.CharField(max_length=400)
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="events")
    payment = models.ForeignKey(Payment, models.PROTECT, null=True, related_name="events")
    facts = models.JSONField(default=dict)
    previous = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    class Meta:
        ordering = ["sequence"]
        constraints = [models.UniqueConstraint(fields=["sequence", "company"], name="event_sequence")]

    @property
    def body(self) -> dict[str, Any]:
        """What the hash covers."""
        return {
            "sequence": self.sequence,
            "at": chain.timestamp(self.at),
            "kind": str(self.kind),
            "actor": self.actor_id,
            "actor_name": self.actor_name,
            "batch": self.batch_id,
            "payment": self.payment_id,
            "facts": self.facts,
            "previous": self.previous,
        }

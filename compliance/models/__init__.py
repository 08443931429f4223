from compliance.models.audit import AuditHead, Event
from compliance.models.batches import Batch, OriginalFile, RememberedLayout, Summary
from compliance.models.conversations import Conversation, Message
from compliance.models.findings import Finding, Match
from compliance.models.installation import Installation, PolicyVersion
from compliance.models.jobs import Job
from compliance.models.notices import Notice
from compliance.models.payments import Payment, Status, Tally
from compliance.models.people import Invitation, Role, User
from compliance.models.releases import Release
from compliance.models.sanctions import Clearance, SanctionsEntry, SanctionsList
from compliance.models.tokens import Token
from compliance.models.vendors import ListedAccount, Vendor
from compliance.models.webhooks import Delivery, Webhook

__all__ = [
    "AuditHead",
    "Batch",
    "Clearance",
    "Conversation",
    "Delivery",
    "Event",
    "Finding",
    "Installation",
    "Invitation",
    "Job",
    "ListedAccount",
    "Match",
    "Message",
    "Notice",
    "OriginalFile",
    "Payment",
    "PolicyVersion",
    "Release",
    "RememberedLayout",
    "Role",
    "SanctionsEntry",
    "SanctionsList",
    "Status",
    "Summary",
    "Tally",
    "Token",
    "User",
    "Vendor",
    "Webhook",
]

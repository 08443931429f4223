"""Every check, once. The policy, its form, the filters and the lists of what passed all follow from this table."""

from collections.abc import Iterable
from typing import Literal, NamedTuple


class Registration(NamedTuple):
    name: str
    label: str
    # None where it guards the life of a payment or follows another setting, and so always leaves it to a person.
    mode: Literal["off", "flag", "reject"] | None = "flag"
    needs: Literal["account", "memo", "invoice", "model", "group", None] = None
    for_credits: bool = False
    # Named and not imported, since a check reads the policy and the policy reads this. None: another step raises it.
    prepare: str | None = "{name}:prepare"


# Strongest first: findings are listed in this order. A payment keeps its question until it gets another finding.
CATALOGUE = (
    Registration("sanctions", "Sanctions match", for_credits=True),
    Registration("employee_account", "Employee's account", needs="account"),
    Registration("bank_change", "Changed bank account", needs="account"),
    Registration("group_account", "Account refused in the group", None, "group", prepare="group:prepare_account"),
    Registration("duplicate", "Duplicate", mode="reject", for_credits=True),
    Registration("group_duplicate", "Duplicate in the group", None, "group", prepare="group:prepare_duplicate"),
    Registration("paid_already", "Already on a statement", mode=None, prepare=None),
    Registration("invoice_account", "Account not on the invoice", needs="invoice", prepare=None),
    Registration("invoice_mismatch", "Differs from the invoice", needs="invoice", prepare=None),
    Registration("invoice_missing", "No invoice", mode="off", needs="invoice", prepare=None),
    Registration("correction", "Corrected row", mode=None, for_credits=True),
    Registration("previously_rejected", "Rejected before"),
    Registration("lookalike_vendor", "Look-alike vendor"),
    Registration("shared_account", "Shared account", needs="account"),
    Registration("invalid_account", "Invalid account", needs="account"),
    Registration("new_country", "Account in a new country", needs="account"),
    Registration("first_account", "First account", needs="account"),
    Registration("missing_account", "Blank account"),
    Registration("new_details", "New bank details in the memo", needs="memo"),
    Registration("statement_total", "Statement total"),
    Registration("credit_as_invoice", "Credit note as an invoice"),
    Registration("split_payment", "Split payment"),
    Registration("unusual_spending", "Unusual spending"),
    Registration("unusual_amount", "Unusual amount"),
    Registration("over_limit", "Over the limit"),
    Registration("second_limit", "Needs two approvers", mode=None),
    Registration("vague_memo", "Vague memo", needs="memo"),
    Registration("near_limit", "Just under the limit"),
    Registration("new_vendor", "New vendor"),
    Registration("agent", "finance_bot's doubt", needs="model", prepare=None),
    Registration("agent_invoice", "finance_bot's doubt of the invoice", needs="model", prepare=None),
    Registration("baseline", "First run with accounts", mode=None, prepare="first_account:prepare_baseline"),
    Registration("approval_rule", "Approval rule", mode=None),
    Registration("sample", "Random sample", mode=None, prepare=None),
)


def _needing(what: str) -> tuple[str, ...]:
    return tuple(check.name for check in CATALOGUE if check.needs == what)


CHECKS = {check.name: check.label for check in CATALOGUE}
WITH_A_MODE = {check.name: check.label for check in CATALOGUE if check.mode}
ALSO_FOR_CREDITS = tuple(check.name for check in CATALOGUE if check.for_credits)
OF_ACCOUNTS = _needing("account")
OF_MEMOS = _needing("memo")
OF_INVOICES = _needing("invoice")
OF_A_MODEL = _needing("model")
OF_THE_GROUP = _needing("group")
NEVER_REJECT = (*OF_A_MODEL, *OF_INVOICES)  # a model's doubt, and what is read from a page, can be mistaken
_PLACES = {name: place for place, name in enumerate(CHECKS)}


def question_of(findings: Iterable[tuple[str, str]]) -> str | None:
    """From the check and the group of each of a payment's findings, oldest first: the group of the strongest."""
    return min(findings, key=lambda finding: _PLACES.get(finding[0], len(_PLACES)))[1] or None

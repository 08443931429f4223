"""The other companies' payments that bear on this one's. Only the checks of `checks/group.py` are shown them."""

from collections.abc import Collection, Iterable, Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from compliance.checks import Entry, Policy
from compliance.checks.accounts import CALLED_BACK
from compliance.checks.duplicate import amounts, numbers
from compliance.checks.past import Elsewhere, around
from compliance.history import sql
from compliance.lifecycle.status import OPEN, PAID, Status
from compliance.models import Batch, Decision, Event, Finding, Membership, Payment, Role, User
from compliance.models.bulk import chunks
from compliance.models.companies import current_id, within

DOUBTS_OF_AN_ACCOUNT = (*CALLED_BACK, "employee_account", "shared_account", "invoice_account", "group_account")
FIELDS = ("id", "vendor", "amount", "currency", "date", "invoice", "vendor_key", "invoice_key", "account_key")


def like(payments: Sequence[Entry], policy: Policy, *, paid_only: bool) -> list[Elsewhere]:
    """With one of their invoice numbers or, where either has none, with one of their amounts at about that time."""
    theirs = _theirs().filter(status__in=PAID if paid_only else (*PAID, *OPEN))
    near = theirs.filter(date__range=around(payments, policy.repeat_days))
    odd = [payment for payment in payments if not amounts.is_round(payment)]
    unnumbered = {payment.amount for payment in odd if not payment.invoice_key}
    keys = {key for payment in payments for key in numbers.lookup_keys(payment)}
    queries = [
        near.filter(amount__in=sql.each_of(unnumbered)),
        # Not `invoice_key=""`, for which SQLite would read every payment that has no number.
        near.filter(amount__in=sql.each_of({payment.amount for payment in odd})).exclude(invoice_key__gt=""),
        *(theirs.filter(invoice_key__in=sql.each_of(chunk)) for chunk in chunks(sorted(keys), sql.AT_A_TIME)),
    ]
    return _elsewhere(queries)


def refused(accounts: Collection[str]) -> list[Elsewhere]:
    """A person rejected it while its account was in doubt, or its trust was taken back.

    That holds until a person there, or here, has approved a payment to the account.
    """
    doubt = Finding.everywhere.filter(payment=OuterRef("pk"), check_name__in=DOUBTS_OF_AN_ACCOUNT)
    rejected = Q(Exists(doubt), status=Status.REJECTED, decided_by__isnull=False)
    lost = Q(Exists(Decision.everywhere.filter(payment=OuterRef("pk"), kind=Decision.Kind.TRUST_LOST)), vouches=False)
    approved_since = Decision.everywhere.filter(
        Q(company=OuterRef("company")) | Q(company=current_id()),
        kind=Decision.Kind.APPROVED,
        at__gt=OuterRef("changed_at"),
        payment__vouches=True,
        payment__account_key=OuterRef("account_key"),
        payment__account_key__gt="",
    )
    theirs = _theirs().filter(rejected | lost, ~Exists(approved_since), account_key__gt="")
    return _elsewhere(theirs.filter(account_key__in=chunk) for chunk in chunks(accounts))


def latest_anywhere(*kinds: Event.Kind) -> int:
    """The last such event in any company. All actions share one lock, so ids are in the order of their commits."""
    return Event.everywhere.filter(kind__in=kinds).order_by("-pk").values_list("pk", flat=True).first() or 0


def open_to(user: User, ids: Collection[int]) -> list[tuple[str, str]]:
    """The name and address of each of these payments that is of a company in which the person has a role."""
    shown = []
    for payment in Payment.everywhere.filter(pk__in=ids, company__in=user.companies).select_related("company", "batch"):
        with within(payment.company_id):
            name = f"{payment.company}, {payment.batch}: {payment} ({payment.get_status_display().lower()})"
            shown.append((name, payment.get_absolute_url()))
    return shown


def _theirs() -> QuerySet[Payment]:
    unreal = Batch.everywhere.filter(Q(number=None) | Q(is_sample=True))
    return Payment.everywhere.exclude(company=current_id()).exclude(batch__in=unreal)


def _elsewhere(queries: Iterable[QuerySet[Payment]]) -> list[Elsewhere]:
    entries = {row["id"]: Entry(file="", row=0, **row) for query in queries for row in query.values(*FIELDS, "batch")}
    whom = _whom_to_ask({entry.batch for entry in entries.values()}) if entries else {}
    return [Elsewhere(entry, whom[entry.batch]) for _, entry in sorted(entries.items())]


def _whom_to_ask(batches: Collection[int]) -> dict[int, str]:
    """Of each: whoever uploaded it if they still work there, and otherwise an administrator."""
    staff = Membership.everywhere.filter(is_active=True).order_by("-pk")
    people, administrators = {}, {}
    for company, user, role, name, email in staff.values_list("company", "user", "role", "user__name", "user__email"):
        people[company, user] = f"{name} ({email})"
        if role == Role.ADMINISTRATOR:
            administrators[company] = people[company, user]
    uploads = Batch.everywhere.filter(pk__in=sql.each_of(batches)).values_list("pk", "company", "uploaded_by")
    return {
        batch: people.get((company, uploader)) or administrators.get(company, "whoever runs the server")
        for batch, company, uploader in uploads
    }

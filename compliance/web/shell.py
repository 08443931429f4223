"""What the frame round every page needs."""

from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import Any

from django.db.models import Exists, F, Func, IntegerField, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from compliance.actions.permissions import May, allows
from compliance.models import (
    Alert,
    BankException,
    BankFile,
    Company,
    InvoiceFile,
    ModelSetting,
    PolicyVersion,
    Proposal,
    Status,
    Tally,
    User,
    prepared,
)
from compliance.models.companies import current_id


@dataclass(frozen=True)
class Office:
    """What this company has, and so what its menu shows."""

    waiting: int
    held: int
    to_sign: int
    exceptions: int
    has_statements: bool
    has_invoices: bool
    has_alerts: bool
    has_sisters: bool  # other companies

    @classmethod
    def now(cls) -> "Office":
        return cls(*prepared.rows(_office)[0])

    @cached_property
    def model(self) -> str:
        return ModelSetting.current().name


def context(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)
    if not isinstance(user, User):
        return {}
    return {
        "may": {what.name.lower(): allows(user, what) for what in May},
        "company": user.membership.company if user.membership else None,
        "office": SimpleLazyObject(Office.now),
        "their_companies": partial(_waiting_in, user.companies),  # called only where a template shows it
    }


def _waiting_in(companies: list[Company]) -> list[tuple[Company, int]]:
    counts = dict(prepared.rows(_waiting_by_company))
    return [(company, counts.get(company.pk, 0)) for company in companies]


def _office() -> QuerySet[Any]:
    figures = Company.objects.filter(pk=current_id()).annotate(
        waiting=_whole("SUM", Tally.objects.filter(status=Status.NEEDS_REVIEW), "count"),
        held=_whole("SUM", Tally.objects.filter(status=Status.HELD), "count"),
        to_sign=_whole("COUNT", Proposal.waiting()) + _whole("COUNT", PolicyVersion.proposed()),
        exceptions=_whole("COUNT", BankException.objects.open()),
        has_statements=Exists(BankFile.objects.all()),
        has_invoices=Exists(InvoiceFile.objects.all()),
        has_alerts=Exists(Alert.objects.all()),
        has_sisters=Exists(Company.added()),
    )
    return figures.values_list(*(field.name for field in fields(Office)))


def _waiting_by_company() -> QuerySet[Any]:
    return Tally.everywhere.filter(status=Status.NEEDS_REVIEW).values_list("company").annotate(Sum("count"))


def _whole(function: str, rows: QuerySet[Any], column: str = "pk") -> Coalesce:
    whole = Func(F(column), function=function, output_field=IntegerField())
    return Coalesce(Subquery(rows.order_by().values_list(whole)), 0)

"""The companies of an installation, and the one boundary between them.

A request, a job or a command runs `within` one company. Every table but the few in `SHARED` is `Owned`, and its
`objects` are that company's rows and no others. What must see across companies says so, with `everywhere`.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from typing import Any, TypeVar

from django.db import models
from django.db.models.sql import Query
from django.urls import get_script_prefix, reverse, set_script_prefix

Row = TypeVar("Row", bound=models.Model)

FIRST = 1  # what an installation starts with. Its pages have no prefix, and commands mean it unless told otherwise.
# An original file is found only through a batch, and an invoice's content only through its file.
SHARED = ("Company", "User", "Identity", "OriginalFile", "InvoiceContent")

_current: ContextVar[int | None] = ContextVar("company", default=None)


class NoCompany(RuntimeError):
    """A fault in the code: there are several companies, and it has not said whose rows it wants."""


class Company(models.Model):
    """Its name, and the settings that are not screening policy."""

    name = models.CharField(max_length=100, blank=True)  # the first needs none while it is the only one
    paying_accounts = models.JSONField(default=list)  # empty: any
    requires_totp = models.BooleanField(default=False)
    skipped_steps = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name or "The first company"

    def get_absolute_url(self) -> str:
        return prefix_of(self.pk)

    @classmethod
    def current(cls) -> "Company":
        return cls.objects.filter(pk=current_id()).first() or cls(pk=current_id())

    @classmethod
    def named(cls, name: str) -> "Company | None":
        return next((each for each in cls.objects.all() if each.name.casefold() == name.casefold()), None)

    @classmethod
    def added(cls) -> models.QuerySet["Company"]:
        return cls.objects.filter(pk__gt=FIRST)

    @classmethod
    def are_several(cls) -> bool:
        return cls.added().exists()


def current_id() -> int:
    if company := _current.get():
        return company
    if Company.are_several():
        raise NoCompany
    return FIRST


def prefix_of(company: int) -> str:
    return "/" if company == FIRST else f"/c/{company}/"


def address_of(page: str, pk: int) -> str:
    """As `reverse` gives it, but quickly enough for every row of a list."""
    return _address(page, get_script_prefix()).format(pk)


@cache
def _address(page: str, prefix: str) -> str:
    return reverse(page, args=[0]).replace("/0/", "/{}/")


def company_of(path: str) -> tuple[int, str]:
    """Whose address it is, and the rest of it."""
    prefixed = re.fullmatch(r"/c/([1-9][0-9]{0,8})(/.*)", path, re.DOTALL)
    return (int(prefixed[1]), prefixed[2]) if prefixed else (FIRST, path)


@contextmanager
def within(company: int) -> Iterator[None]:
    """Queries see this company's rows, new rows are its own, and `reverse` gives its addresses."""
    outer, outer_prefix = _current.get(), get_script_prefix()
    enter(company)
    try:
        yield
    finally:
        _current.set(outer)
        set_script_prefix(outer_prefix)


def enter(company: int) -> None:
    """For the rest of the `within` that the caller is in."""
    _current.set(company)
    set_script_prefix(prefix_of(company))


class Current(models.Expression):
    """Read when the query runs, so that a query set which is kept, as in a form, is of no one company."""

    output_field = models.BigIntegerField()

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[int]]:
        return "%s", (current_id(),)


class OwnManager(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        rows = super().get_queryset()
        # The rows that hang on one of a company's, as in `payment.findings`, need no second look. A person's do.
        if not isinstance(getattr(self, "instance", None), Owned):
            rows.query = self._own.clone()
        return rows

    @cached_property
    def _own(self) -> Query:
        """Nearly every query starts here, and to copy a filter is much quicker than to build it."""
        return super().get_queryset().filter(company=Current()).query


class Owned(models.Model):
    # No company is ever deleted, and a key that the database checks would slow the storing of a large batch.
    company = models.ForeignKey(
        Company, models.DO_NOTHING, default=current_id, related_name="+", db_index=False, db_constraint=False
    )

    objects = OwnManager()
    everywhere = models.Manager()  # noqa: DJ012  (second, so that it is not the default)

    class Meta:
        abstract = True

"""For the few queries that nearly every page or action makes. To write their SQL takes longer than to run it."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from django.db import models

from compliance.models.bulk import returning
from compliance.models.companies import current_id

Row = TypeVar("Row", bound=models.Model)


def rows(query: Callable[[], models.QuerySet[Any]]) -> list[Any]:
    """Of a query for values, as the database gives them."""
    statement, values = _statement(query, current_id())
    return returning(statement, *values)


def first(model: type[Row], query: Callable[[], models.QuerySet[Row]]) -> Row | None:
    return next(iter(model._base_manager.raw(*_statement(query, current_id()))), None)


@cache
def _statement(query: Callable[[], models.QuerySet[Any]], company: int) -> tuple[str, Any]:
    """Written once for each company, so the query must depend on nothing else, such as the time."""
    return query().query.sql_with_params()

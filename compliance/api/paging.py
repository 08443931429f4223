"""Keyset pages: the thousandth costs the same as the first."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db.models import Model, QuerySet
from pydantic import BaseModel, Field

from compliance.api.inputs import Id

M = TypeVar("M", bound=Model)
T = TypeVar("T")


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: int | None = Field(description="Send it as `after` for the next page. It is null on the last.")


class Paging(BaseModel):
    after: Id = 0
    limit: int = Field(100, ge=1, le=1000)

    def page(self, rows: QuerySet[M], key: str, show: Callable[[M], object]) -> dict[str, Any]:
        found = list(rows.filter(**{f"{key}__gt": self.after}).order_by(key)[: self.limit + 1])
        shown = found[: self.limit]
        return {"items": list(map(show, shown)), "next": getattr(shown[-1], key) if found[self.limit :] else None}

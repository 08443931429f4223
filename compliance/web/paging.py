"""The one way to cut a list. parts/pager.html says how long the list is, and leads to the rest."""

from collections.abc import Collection
from typing import Any

from django.core import paginator
from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict

PAGE = 50


class Page(paginator.Page[Any]):
    query: QueryDict
    parameter: str

    @property
    def previous_url(self) -> str:
        return self._url(self.previous_page_number())

    @property
    def next_url(self) -> str:
        return self._url(self.next_page_number())

    def _url(self, number: int) -> str:
        self.query[self.parameter] = str(number)
        return f"?{self.query.urlencode()}"


def page_of(
    rows: Any,
    request: HttpRequest,
    parameter: str = "page",
    *,
    size: int | None = None,
    count: int | None = None,
    without: Collection[str] = (),
) -> Page:
    """Each list on a page has its own `parameter`. The links keep the rest of the address, `without` some.

    Rows whose `count` is known are not counted again.
    """
    pages = paginator.Paginator(rows, size or PAGE)
    if count is not None:
        pages.count = count
    found = pages.get_page(request.GET.get(parameter))
    page = Page(list(found) if pages.count else [], found.number, found.paginator)
    page.parameter, page.query = parameter, request.GET.copy()
    for name in without:
        page.query.pop(name, None)
    return page


def page_by_keys(keys: Any, rows: QuerySet[Any], request: HttpRequest, column: str = "pk", **options: Any) -> Page:
    """For rows that are slow to find or to pass over. The `keys` are their values of `column`, in the list's order."""
    page = page_of(keys, request, **options)
    by_key = {getattr(row, column): row for row in rows.filter(**{f"{column}__in": list(page)})} if page else {}
    page.object_list = [by_key[key] for key in page if key in by_key]
    return page


def older(rows: QuerySet[Any], request: HttpRequest, column: str = "pk") -> QuerySet[Any]:
    """An address may begin a list `before` one of its rows."""
    before = request.GET.get("before", "")
    return rows.filter(**{f"{column}__lt": before}) if before.isdecimal() and len(before) < 19 else rows

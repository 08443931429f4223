"""The one way to cut a list. parts/pager.html says how long the list is, and leads to the rest."""

from collections.abc import Collection, Iterable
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
    page = Page(list(found), found.number, found.paginator)
    page.parameter, page.query = parameter, request.GET.copy()
    for name in without:
        page.query.pop(name, None)
    return page


def page_by_ids(ids: Iterable[int], rows: QuerySet[Any], request: HttpRequest, **options: Any) -> Page:
    """For rows that are slow to find, and so are not found once for their count and again for the page."""
    page = page_of(list(ids), request, **options)
    by_id = rows.in_bulk(list(page))
    page.object_list = [by_id[pk] for pk in page if pk in by_id]
    return page


def older(rows: QuerySet[Any], request: HttpRequest, column: str = "pk") -> QuerySet[Any]:
    """An address may begin a list `before` one of its rows."""
    before = request.GET.get("before", "")
    return rows.filter(**{f"{column}__lt": before}) if before.isdecimal() and len(before) < 19 else rows

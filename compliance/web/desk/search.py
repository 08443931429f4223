"""One box for vendor, invoice number, memo, amount and the agents' PMT-8."""

from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from compliance.actions.permissions import May
from compliance.bots.citations import cited
from compliance.history.search import payments_matching, vendors_named
from compliance.models import Batch, Payment, Vendor
from compliance.web import paging
from compliance.web.access import Request, needs

VENDORS = 12
PAGES_AHEAD = 4  # counting every payment that has a common word would take too long


@needs(May.READ)
def search(request: Request) -> HttpResponse:
    text = request.GET.get("q", "").strip()[:200]
    if not text:
        return render(request, "desk/search.html")
    number = request.GET.get("page", "")
    most = paging.PAGE * (PAGES_AHEAD + (int(number) if number.isdecimal() and len(number) < 6 else 0))
    named = dict(vendors_named(text).order_by("-known", "key").values_list("pk", "key"))
    ids = payments_matching(text, list(named.values()), most, cited(text))
    payments = Payment.objects.with_decisions().prefetch_related(Prefetch("batch", Batch.objects.defer("skipped")))
    context = {
        "text": text,
        "vendors": paging.page_by_keys([*named], Vendor.objects.all(), request, parameter="vendors", size=VENDORS),
        "payments": paging.page_by_keys(ids, payments, request),
        "uncounted": len(ids) == most,
    }
    return render(request, "desk/search.html", context)


urlpatterns = [path("search/", search, name="search")]

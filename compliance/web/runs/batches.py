from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import Prefetch, QuerySet, prefetch_related_objects
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from compliance.actions import uploads, withdrawal
from compliance.actions.moves import SCREENING_JOBS
from compliance.actions.permissions import May
from compliance.actions.triage import continue_with_rules_only
from compliance.dispatch import jobs
from compliance.exports.formats import FORMATS
from compliance.exports.summary import lines_of, report_on
from compliance.exports.totals import Share, Totals
from compliance.history import invoices, versions
from compliance.history.lives import progress_of
from compliance.lifecycle.runs import Progress
from compliance.models import Batch, Link, Payment, Status
from compliance.web.access import Request, needs
from compliance.web.desk.filters import BatchFilter
from compliance.web.desk.payments import NoteForm
from compliance.web.desk.turns import turns_of
from compliance.web.paging import older, page_by_keys, page_of
from compliance.web.replies import cleaned, done, done_or_waiting, download

SUMMARY_ROWS = 200
HEAVY = ("skipped", "left_out")


class CutOffForm(forms.Form):
    cut_off = forms.DateTimeField(label="Cut-off", required=False)


@dataclass(frozen=True)
class Segment:
    """One status's stretch of the reconciliation bar, in hundredths."""

    share: Share
    start: float
    length: float


@dataclass(frozen=True)
class Listed:
    batch: Batch
    totals: Totals

    @cached_property
    def progress(self) -> Progress:
        return progress_of(self.batch)

    @property
    def segments(self) -> list[Segment]:
        shares, segments, start = self.totals.shares, [], 0.0
        lengths = [max(share.count / self.totals.count(), 0.006) for share in shares]  # one in 100,000 is still seen
        for share, length in zip(shares, lengths, strict=True):
            segments.append(Segment(share, round(start, 2), round(100 * length / sum(lengths), 2)))
            start += segments[-1].length
        return segments


def listable(batches: QuerySet[Batch]) -> QuerySet[Batch]:
    """Newest first, with all that `with_totals` reads."""
    light = batches.defer(*HEAVY).select_related("uploaded_by")
    return light.prefetch_related("tallies", "replacements").order_by("-number")


def with_totals(batches: Iterable[Batch]) -> list[Listed]:
    return [Listed(batch, Totals.of(batch)) for batch in batches]


def find(pk: int) -> Batch:
    return get_object_or_404(
        Batch.objects.revealed().select_related("policy_version", "uploaded_by", "replaces"), pk=pk
    )


def paid_despite(batch: Batch) -> QuerySet[Payment]:
    # Such rows are rare and have an index. Given the batch as well, SQLite reads all of its rows instead.
    found = Link.objects.filter(kind=Link.Kind.DESPITE).order_by().values_list("payment", "payment__batch")
    return Payment.objects.with_decisions().filter(pk__in=[pk for pk, its_batch in found if its_batch == batch.pk])


def page(request: Request, batch: Batch, template: str, /, **context: Any) -> HttpResponse:
    prefetch_related_objects([batch], "tallies", "replacements")
    totals = Totals.of(batch)
    shared = {
        "batch": batch,
        "totals": totals,
        "listed": Listed(batch, totals),
        "is_own": withdrawal.may_withdraw(batch, request.user),
        "has_stopped": jobs.stopped().filter(kind__in=(*SCREENING_JOBS, "triage"), subject=batch.pk).exists(),
        "invoices": invoices.coverage(batch),
        "paid_despite": 0 if batch.is_run else paid_despite(batch).count(),
    }
    return render(request, template, shared | context)


@needs(May.READ)
def runs(request: Request) -> HttpResponse:
    return render(request, "runs/list.html", _newest(request, Batch.objects.runs()))


@needs(May.READ)
def imports(request: Request) -> HttpResponse:
    return render(request, "runs/imports.html", _newest(request, Batch.objects.imports()))


@needs(May.READ)
def transcript(request: Request, pk: int) -> HttpResponse:
    batch = find(pk)
    if not batch.is_run:
        return _payments(request, batch)
    whole = batch.conversations.filter(payment=None).first()
    each = batch.conversations.exclude(payment=None).prefetch_related(Prefetch("payment", Payment.objects.with_found()))
    shown = (
        each.order_by("payment__row") if batch.is_small else page_of(each.order_by("-payment__stake", "pk"), request)
    )
    turns = turns_of([*filter(None, [whole]), *(shown if batch.is_small else [])])
    own = turns[whole.pk] if whole else []
    opening = next((place for place, turn in enumerate(own) if turn.message.kind != "notice"), len(own))
    return page(
        request,
        batch,
        "runs/transcript.html",
        whole=whole,
        page=shown,
        opening=own[:opening],
        closing=own[opening:],
        conversations=[(each, turns.get(each.pk, [])) for each in shown],
    )


@needs(May.READ)
def payments(request: Request, pk: int) -> HttpResponse:
    return _payments(request, find(pk))


@needs(May.READ)
def summary(request: Request, pk: int) -> HttpResponse:
    batch = find(pk)
    rows = batch.payments.order_by("row")
    if partial := batch.size > SUMMARY_ROWS:
        rows = rows.filter(status=Status.REJECTED)[:SUMMARY_ROWS]
    current = batch.summary
    return page(
        request,
        batch,
        "runs/summary.html",
        summary=current,
        lines=list(lines_of(rows)) if current else [],
        partial=partial,
        formats=FORMATS,
    )


@needs(May.READ)
def summary_file(request: Request, pk: int, format: str) -> HttpResponse:
    if format not in FORMATS:
        raise Http404
    batch, (_, extension, content_type, write) = find(pk), FORMATS[format]
    return download(write(report_on(batch)), f"batch-{batch.number}-summary.{extension}", content_type)


@needs(May.READ)
def about_file(request: Request, pk: int) -> HttpResponse:
    batch = find(pk)
    context: dict[str, Any] = {
        "despite": page_of(paid_despite(batch).order_by("row"), request, "despite"),
        "left_out": page_of(batch.left_out, request, "left_out"),
        "skipped": page_of(batch.skipped, request, "skipped"),
    }
    if batch.replaces:
        added, removed = versions.changes_in(batch)
        context["changes"] = {
            "New or changed": page_of(added.with_decisions().order_by("row"), request, "added"),
            "No longer in the run": page_of(removed.with_decisions().order_by("row", "pk"), request, "removed"),
        }
        context["unchanged"] = batch.size - added.count()
    return page(request, batch, "runs/file.html", **context)


@needs(May.READ)
def original(request: Request, pk: int) -> HttpResponse:
    batch = find(pk)
    return download(batch.original.content, batch.name)


@needs(May.SUBMIT, "POST")
def withdraw(request: Request, pk: int) -> HttpResponse:
    batch = find(pk)
    outcome = withdrawal.withdraw(batch, by=request.user, reason=cleaned(NoteForm(request.POST))["note"])
    return done_or_waiting(request, outcome, f"{batch} is withdrawn.", batch)


@needs(May.SUBMIT, "POST")
def cut_off(request: Request, pk: int) -> HttpResponse:
    uploads.set_cut_off(find(pk), cleaned(CutOffForm(request.POST))["cut_off"], by=request.user)
    return done(request, "The cut-off is saved.")


@needs(May.DECIDE, "POST")
def rules_only(request: Request, pk: int) -> HttpResponse:
    continue_with_rules_only(find(pk), by=request.user)
    return done(request, "The rest of this batch is decided by the rules alone.")


def _payments(request: Request, batch: Batch) -> HttpResponse:
    filters = BatchFilter(request.GET, batch.payments.order_by("row"))
    rows = filters.qs.values_list("row", flat=True)
    shown = page_by_keys(
        list(rows) if filters.reads_every_row else rows,  # not once for the count and again for the page
        batch.payments.with_decisions().with_found(),
        request,
        "row",
        count=None if filters.narrows or batch.replacement else batch.size,
    )
    return page(request, batch, "runs/payments.html", filters=filters, payments=shown)


def _newest(request: Request, batches: QuerySet[Batch]) -> dict[str, Any]:
    shown = page_of(listable(older(batches, request, "number")), request)
    return {"batches": with_totals(shown), "page": shown}


urlpatterns = [
    path("batches/", runs, name="batches"),
    path("history/", imports, name="imports"),
    path("batches/<int:pk>/", transcript, name="batch"),
    path("batches/<int:pk>/payments/", payments, name="batch_payments"),
    path("batches/<int:pk>/summary/", summary, name="summary"),
    path("batches/<int:pk>/summary/<slug:format>/", summary_file, name="summary_file"),
    path("batches/<int:pk>/file/", about_file, name="batch_file"),
    path("batches/<int:pk>/original/", original, name="original"),
    path("batches/<int:pk>/withdraw/", withdraw, name="withdraw"),
    path("batches/<int:pk>/cut-off/", cut_off, name="cut_off"),
    path("batches/<int:pk>/rules-only/", rules_only, name="rules_only"),
]

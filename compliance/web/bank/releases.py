from collections import Counter

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path, reverse

from compliance.actions import releases, returns
from compliance.actions.permissions import May, allows, takes_two
from compliance.exports import void_list
from compliance.exports.new_accounts import to_new_accounts
from compliance.exports.releasable import Releasable
from compliance.history import versions
from compliance.models import Batch, Payment, Release
from compliance.web.access import Request, needs
from compliance.web.desk import payments
from compliance.web.desk.payments import NoteForm
from compliance.web.paging import page_of
from compliance.web.replies import cleaned, done, download
from compliance.web.runs import batches

NEW_ACCOUNTS_SHOWN = 25


@needs(May.READ)
def reconcile(request: Request, pk: int) -> HttpResponse:
    batch = batches.find(pk)
    ready, made = Releasable.of(batch), Release.objects.filter(batch__in=batch.versions())
    first_payments = to_new_accounts(batch) if takes_two() else Payment.objects.none()
    return batches.page(
        request,
        batch,
        "bank/release.html",
        ready=ready,
        why_not_release=releases.why_not_release(batch, request.user) if allows(request.user, May.RELEASE) else "",
        new_accounts=page_of(first_payments, request, size=NEW_ACCOUNTS_SHOWN),
        held=Counter(ready.held.values()).items(),
        releases=made.defer("content", "void_list").select_related("released_by"),
        why_wait=releases.why_wait(batch),
        paid_but_missing=page_of(versions.paid_but_missing(batch).with_decisions().order_by("pk"), request, "missing"),
        lost_trust=page_of(batch.payments.released_on_lost_trust().with_decisions(), request, "lost"),
    )


@needs(May.RELEASE, "POST")
def release(request: Request, pk: int) -> HttpResponse:
    made = releases.release(batches.find(pk), by=request.user, seen=request.POST.get("seen", ""))
    then = "It goes to the outbox." if hasattr(made, "outbox_file") else "Download it and give it to the bank."
    return done(request, f"{made} is ready. {then}", reverse("reconcile", args=[pk]))


@needs(May.RELEASE)
def release_file(request: Request, pk: int) -> HttpResponse:
    made = get_object_or_404(Release, pk=pk)
    releases.require_sent(made)
    return download(made.content, made.name, made.content_type)


@needs(May.READ)
def not_paid(request: Request, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch.objects.runs(), pk=pk)
    return download(void_list.void_list(batch), void_list.name_for(batch), void_list.CONTENT_TYPE)


@needs(May.READ)
def not_paid_by_release(request: Request, pk: int) -> HttpResponse:
    made = get_object_or_404(Release.objects.defer("content", "void_list"), pk=pk)
    return download(void_list.void_list(made.batch), made.void_list_name, void_list.CONTENT_TYPE)


@needs(May.RELEASE, "POST")
def not_sent(request: Request, pk: int) -> HttpResponse:
    made = get_object_or_404(Release, pk=pk)
    returns.mark_not_sent(made, by=request.user, reason=cleaned(NoteForm(request.POST))["note"])
    return done(request, f"{made} is marked as not sent. When its payments come again, they go to review.")


@needs(May.RELEASE, "POST")
def returned(request: Request, pk: int) -> HttpResponse:
    returns.mark_returned(payments.find(pk), by=request.user, reason=cleaned(NoteForm(request.POST))["note"])
    return done(request, "Marked as returned. When it comes again, it goes to review.")


urlpatterns = [
    path("batches/<int:pk>/release/", reconcile, name="reconcile"),
    path("batches/<int:pk>/release/make/", release, name="release"),
    path("releases/<int:pk>/file/", release_file, name="release_file"),
    path("batches/<int:pk>/not-paid/", not_paid, name="not_paid"),
    path("releases/<int:pk>/not-paid/", not_paid_by_release, name="void_list"),
    path("releases/<int:pk>/not-sent/", not_sent, name="not_sent"),
    path("payments/<int:pk>/returned/", returned, name="returned"),
]

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from compliance.actions import alerts as actions
from compliance.actions.permissions import May
from compliance.dispatch import jobs
from compliance.exports.totals import Totals
from compliance.history import offered
from compliance.history.precision import money_stopped, precision
from compliance.lifecycle.status import DECIDED
from compliance.models import Batch, Payment, PolicyVersion, SanctionsList, Status, Tally
from compliance.web.access import Request, needs
from compliance.web.home import first_day
from compliance.web.replies import done
from compliance.web.runs.batches import listable, with_totals


@needs(May.READ)
def overview(request: Request) -> HttpResponse:
    totals = Totals(Tally.objects.filter(batch__in=Batch.objects.runs()))
    by_people = Payment.objects.filter(decided_by__isnull=False, status__in=DECIDED)
    screened = totals.count(*DECIDED, Status.NEEDS_REVIEW, Status.HELD)
    context = {
        "totals": totals,
        "waiting_sums": totals.amounts(Status.NEEDS_REVIEW),
        "stopped_sums": money_stopped(),
        "ready": totals.count(Status.APPROVED),
        "ready_sums": totals.amounts(Status.APPROVED),
        "oldest": Payment.objects.waiting().order_by("changed_at").values_list("changed_at", flat=True).first(),
        "screened": screened,
        "unaided": totals.count(*DECIDED) - by_people.count(),
        "checks": precision(),
        "offered": offered().values(),
        "batches": with_totals(listable(Batch.objects.runs().live())[:6]),
        "batch_count": Batch.objects.runs().count(),
        "proposal": PolicyVersion.objects.filter(state=PolicyVersion.State.PROPOSED).first(),
        "stopped_jobs": jobs.stopped().count(),
        "list_warnings": SanctionsList.warnings(),
        "sample": Batch.objects.runs().live().filter(is_sample=True).first(),
        **first_day.context(request.user),
    }
    return render(request, "home/overview.html", context)


@needs(May.READ)
def waiting(request: Request) -> HttpResponse:
    return render(request, "parts/waiting.html")


@needs(May.READ)
def alerts(request: Request) -> HttpResponse:
    return render(request, "parts/alerts.html")


@needs(May.READ, "POST")
def dismiss(request: Request, pk: int) -> HttpResponse:
    actions.dismiss(pk, by=request.user)
    return done(request, "")


@needs(May.SUBMIT, "POST")
def try_again(request: Request) -> HttpResponse:
    jobs.try_again(jobs.stopped())
    return done(request, "It is being tried again.")


urlpatterns = [
    path("", overview, name="overview"),
    path("waiting/", waiting, name="waiting"),
    path("alerts/", alerts, name="alerts"),
    path("alerts/<int:pk>/dismiss/", dismiss, name="dismiss"),
    path("work/again/", try_again, name="try_again"),
]

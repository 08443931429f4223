from functools import cached_property

import django_filters
from django import forms
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path

from compliance.actions import look_back as actions
from compliance.actions.permissions import May
from compliance.dispatch import jobs
from compliance.exports import paid_twice, sheets
from compliance.models import AuditHead, Batch, Event, LookBack, Repeat
from compliance.models.look_backs import GRADES
from compliance.web.access import Request, needs
from compliance.web.paging import page_of
from compliance.web.replies import cleaned, done, download


class RepeatFilter(django_filters.FilterSet):
    grade = django_filters.ChoiceFilter(choices=[(grade, grade) for grade in GRADES])
    mark = django_filters.ChoiceFilter(choices=Repeat.Mark.choices, method="marked")
    opened = django_filters.NumberFilter(method=lambda repeats, *_: repeats, min_value=0, max_value=2**62)

    def marked(self, repeats: QuerySet[Repeat], _: str, mark: str) -> QuerySet[Repeat]:
        """A pair that is marked while the list is open keeps its place, or the next would slide under the pointer."""
        since = Event.objects.filter(kind=Event.Kind.REPEAT_MARKED, sequence__gt=self.opened_at)
        left = since.filter(facts__was=Repeat.Mark(mark).label).values("payment")
        return repeats.filter(Q(mark=mark) | Q(payment__in=left))

    @cached_property
    def opened_at(self) -> int:
        """Where the audit log stood."""
        return int(self.form.cleaned_data.get("opened") or AuditHead.current().sequence)


class MarkForm(forms.Form):
    mark = forms.TypedChoiceField(choices=Repeat.Mark.choices, coerce=Repeat.Mark)
    seen = forms.CharField()


@needs(May.READ)
def show(request: Request) -> HttpResponse:
    look_backs = LookBack.objects.select_related("started_by").order_by("pk")
    under_way, last = look_backs.filter(finished_at=None).last(), look_backs.exclude(finished_at=None).last()
    chosen, totals = RepeatFilter(request.GET, Repeat.objects.standing()), paid_twice.totals()
    context = {
        "under_way": under_way,
        "has_stopped": under_way and jobs.stopped().filter(kind="look_back", subject=under_way.pk).exists(),
        "last": last,
        "is_behind": last and actions.is_behind(last),
        "has_repeats": bool(totals),
        "marks": [(mark, mark.label) for mark in Repeat.Mark if mark != Repeat.Mark.OPEN],
        "totals": {grade: [(mark, totals[grade, mark]) for mark in Repeat.Mark] for grade in GRADES},
        "repeats": page_of(chosen.qs.surest_first().select_related("payment", "earlier", "marked_by"), request),
        "chosen": chosen.form.cleaned_data,
        "opened": chosen.opened_at,
        "samples": set(Batch.objects.filter(is_sample=True).values_list("pk", flat=True)),
    }
    return render(request, "vendors/look_back.html", context)


@needs(May.READ, "POST")
def start(request: Request) -> HttpResponse:
    actions.start(by=request.user)
    return done(request, "", "look_back")


@needs(May.DECIDE, "POST")
def mark(request: Request, pk: int) -> HttpResponse:
    told = cleaned(MarkForm(request.POST))
    payment = actions.mark(pk, told["mark"], seen=told["seen"], by=request.user)
    return done(request, f"{payment} is marked “{told['mark'].label}”.")


@needs(May.READ)
def export(request: Request, format: str) -> HttpResponse:
    table = paid_twice.HEADER, paid_twice.rows()
    if format == "csv":
        return download(sheets.csv_bytes(*table), "look-back.csv", "text/csv")
    if format == "xlsx":
        return download(sheets.workbook_bytes({"Look back": table}), "look-back.xlsx", sheets.XLSX)
    raise Http404


urlpatterns = [
    path("history/look-back/", show, name="look_back"),
    path("history/look-back/start/", start, name="start_look_back"),
    path("history/look-back/<int:pk>/mark/", mark, name="mark_repeat"),
    path("history/look-back/export/<slug:format>/", export, name="look_back_file"),
]

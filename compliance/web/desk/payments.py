from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from compliance.actions import collaboration, conversations
from compliance.actions.permissions import May
from compliance.history.questions import Questions
from compliance.models import Payment, User
from compliance.web.access import Request, needs
from compliance.web.desk.filters import QueueFilter
from compliance.web.desk.pane import pane_context
from compliance.web.desk.queue_lists import QueueLists
from compliance.web.replies import cleaned, done


class NoteForm(forms.Form):
    note = forms.CharField(max_length=2000, required=False)


class AssignForm(forms.Form):
    to = forms.ModelChoiceField(User.objects.here(is_active=True), required=False)


@needs(May.READ)
def payment(request: Request, pk: int) -> HttpResponse:
    lists = QueueLists(request.user, request.GET.get("show"))
    context = pane_context(pk, lists, list_all=request.GET.get("together") == "all")
    context["query"] = QueueFilter.query_in(request.GET)
    shown = context["payment"]
    if request.user == (shown.hold.by if shown.hold else shown.decided_by):
        filters = QueueFilter(request.GET, lists.payments, request=request)
        context["next"] = next((question.first for question in Questions(filters.qs)[:1]), None)
    return render(request, "desk/payments/pane.html" if request.htmx else "desk/payments/page.html", context)


@needs(May.SUBMIT, "POST")
def comment(request: Request, pk: int) -> HttpResponse:
    collaboration.comment(find(pk), cleaned(NoteForm(request.POST))["note"], by=request.user)
    return done(request, "Your comment is in the timeline.")


@needs(May.DECIDE, "POST")
def assign(request: Request, pk: int) -> HttpResponse:
    colleague = cleaned(AssignForm(request.POST))["to"]
    collaboration.assign(find(pk), colleague, by=request.user)
    return done(request, f"Assigned to {colleague or 'nobody'}.")


@needs(May.SUBMIT, "POST")
def investigate(request: Request, pk: int) -> HttpResponse:
    conversations.investigate(find(pk), by=request.user)
    return done(request, "")


def find(pk: int) -> Payment:
    return get_object_or_404(Payment.objects.revealed(), pk=pk)


urlpatterns = [
    path("payments/<int:pk>/", payment, name="payment"),
    path("payments/<int:pk>/comment/", comment, name="comment"),
    path("payments/<int:pk>/assign/", assign, name="assign"),
    path("payments/<int:pk>/investigate/", investigate, name="investigate"),
]

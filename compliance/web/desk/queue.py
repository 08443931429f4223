from functools import partial
from operator import attrgetter
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from compliance.actions.permissions import May
from compliance.history.questions import Question, Questions
from compliance.models import Batch, Conversation, Payment, Status
from compliance.web.access import Request, needs
from compliance.web.desk.filters import QueueFilter
from compliance.web.desk.pane import pane_context
from compliance.web.desk.queue_lists import HELD, MINE, QueueLists
from compliance.web.paging import page_of

QUESTIONS = 25  # fewer than in other lists, as every open queue fetches its list again after anyone's decision


@needs(May.READ)
def queue(request: Request) -> HttpResponse:
    lists = QueueLists(request.user, request.GET.get("show"))
    context = _list_context(request, lists)
    if request.htmx:
        return render(request, "desk/queue/list.html", context)
    selected = named(request.GET.get("payment")) or next((each.first for each in context["questions"]), None)
    return render(request, "desk/queue/page.html", context | (pane_context(selected.pk, lists) if selected else {}))


def named(pk: str | None) -> Payment | None:
    return Payment.objects.revealed().filter(pk=pk).first() if pk and pk.isdecimal() and len(pk) < 19 else None


def _list_context(request: Request, lists: QueueLists) -> dict[str, Any]:
    filters = QueueFilter(request.GET, lists.payments.with_decisions().with_found(), request=request)
    waiting = filters.qs.select_related("assigned_to")
    paged = partial(page_of, request=request, size=QUESTIONS, without=["payment"])
    if lists.shown == HELD:
        page = paged(waiting.order_by("-stake", "pk"))
        page.object_list, count = list(map(Question.alone, page)), page.paginator.count
    else:
        questions = Questions(waiting, named(request.GET.get("from")))
        page, count = paged(questions), questions.payments
    asking = Conversation.objects.filter(state=Conversation.State.ASKING).select_related("payment", "batch")
    batches = Batch.objects.runs().filter(tallies__status=Status.NEEDS_REVIEW, tallies__count__gt=0).distinct()
    chosen = filters.form.cleaned_data.get("batch")
    due = [batch for batch in ([chosen] if chosen else batches) if batch.cut_off]
    return {
        "filters": filters,
        "carried": QueueFilter.query_in(request.GET),
        "asking": paged(asking.defer("batch__skipped").order_by("pk"), parameter="asking"),
        "questions": page,
        "asked": page.paginator.count,
        "count": count,
        "lists": lists,
        "for_others": 0 if page or lists.shown != MINE else _count_of_all(request),
        "office": lists.office,
        "batches": sorted({*batches, *filter(None, [chosen])}, key=lambda batch: batch.pk),
        "chosen_batch": chosen,
        "due": min(due, key=attrgetter("cut_off"), default=None),
    }


def _count_of_all(request: Request) -> int:
    return int(QueueFilter(request.GET, Payment.objects.waiting(), request=request).qs.count())


urlpatterns = [path("queue/", queue, name="queue")]

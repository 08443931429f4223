"""Transcripts. Messages are numbered in their conversation, off the audit chain."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from compliance.actions.audit import ChangedMeanwhile, Refused, action, record
from compliance.actions.permissions import May, require
from compliance.dispatch import jobs, push
from compliance.models import Batch, Conversation, Event, Message, ModelSetting, Payment, Status, User
from compliance.models.bulk import create, returning

LONGEST_QUESTION = 2000
SOMEONE_WAITS = 2**60  # a job's priority: after triage, and before any investigation that nobody asked for
# The batch is read again, as a corrected export takes a payment's conversation along.
LENGTHEN = f"UPDATE {Conversation._meta.db_table} SET length = length + %s WHERE id = %s RETURNING length, batch_id"


def say(conversation: Conversation, speaker: str, kind: str, text: str = "", **fields: Any) -> Message:
    """Append a message, inside an action."""
    return append(conversation, [Message(speaker=speaker, kind=kind, text=text, **fields)])[0]


def append(conversation: Conversation, messages: list[Message]) -> list[Message]:
    """Inside a transaction, which then holds the conversation's row."""
    [(conversation.length, batch_id)] = returning(LENGTHEN, len(messages), conversation.pk)
    for number, message in enumerate(messages, conversation.length - len(messages) + 1):
        message.conversation, message.number = conversation, number
        create(message)
    push.changed(conversation.topic, f"transcript-{batch_id}")
    return messages


def of_batch(batch: Batch) -> Conversation:
    return Conversation.objects.get_or_create(batch=batch, payment=None, defaults={"state": Conversation.State.DONE})[0]


def report_progress(batch: Batch, text: str) -> None:
    say(of_batch(batch), Message.Speaker.RULES, Message.Kind.NOTICE, text)


def start(payments: Iterable[Payment], priority: int = 0) -> None:
    """Begin the investigation of each payment that has none, largest first, inside an action."""
    by_id = {payment.pk: payment for payment in payments}
    begun = set(Conversation.objects.filter(payment__in=by_id).values_list("payment_id", flat=True))
    new = [Conversation(batch_id=payment.batch_id, payment=payment) for pk, payment in by_id.items() if pk not in begun]
    Conversation.objects.bulk_create(new)
    stakes = {each.pk: priority or each.payment.stake for each in new if each.payment}
    jobs.enqueue_many("converse", stakes, jobs.Lane.AGENTS)
    push.changed("conversations", *{f"transcript-{conversation.batch_id}" for conversation in new})


@action
def investigate(payment: Payment, *, by: User) -> Conversation:
    """Someone has opened a payment that a large batch left without a conversation."""
    require(by, May.SUBMIT)
    start([payment], priority=SOMEONE_WAITS)
    return Conversation.objects.get(payment=payment)


def note_decisions(payments: QuerySet[Payment], status: Status, *, by: User | None, text: str) -> None:
    """Put a change of status into the transcripts that these payments have, inside the action that made it."""
    speaker = Message.Speaker.HUMAN if by else Message.Speaker.RULES
    for conversation in Conversation.objects.filter(payment__in=payments).order_by("pk"):
        say(conversation, speaker, Message.Kind.VERDICT, text, author=by, data={"status": status})
        drop_tool_requests(conversation)
        conversation.refresh_from_db(fields=["state"])
        if conversation.state != Conversation.State.RUNNING:
            set_state(conversation, Conversation.State.resting(status))


def drop_tool_requests(conversation: Conversation) -> None:
    for request in conversation.tool_requests():
        _answer(conversation, request, allow=False, by=None)


@action
def ask(conversation: Conversation, text: str, *, by: User) -> Message:
    require(by, May.SUBMIT)
    text = text.replace("\0", "").strip()
    if not ModelSetting.current().name:
        raise Refused("Questions need a model, and none is configured.")
    if not 0 < len(text) <= LONGEST_QUESTION:
        raise Refused(f"Write a question of at most {LONGEST_QUESTION:,} characters.")
    if conversation.tool_requests():
        raise Refused("finance_bot is waiting to use a tool. Allow or refuse that first.")
    _wake(conversation)
    return say(conversation, Message.Speaker.HUMAN, Message.Kind.TEXT, text, author=by)


@action
def answer_tool_request(
    conversation: Conversation, call_id: str, *, allow: bool, by: User, seen: int | None = None
) -> None:
    """`seen` is the request's number, so that a page from before a call was cut off cannot allow a second try."""
    require(by, May.DECIDE)
    request = next((each for each in conversation.tool_requests() if each.data["call_id"] == call_id), None)
    if not request or seen not in (None, request.number):
        raise ChangedMeanwhile("That request has already been answered.")
    record(Event.Kind.TOOL_ANSWERED, conversation.payment or conversation.batch, by=by, allowed=allow, **request.data)
    _answer(conversation, request, allow=allow, by=by)


def set_state(conversation: Conversation, state: str, **more: Any) -> None:
    conversation.state = state
    Conversation.objects.filter(pk=conversation.pk).update(state=state, **more)
    push.changed("conversations", conversation.topic, f"transcript-{conversation.batch_id}")


def _answer(conversation: Conversation, request: Message, *, allow: bool, by: User | None) -> None:
    request.data["allowed"] = allow
    request.save(update_fields=["data"])
    text = f"{'Allowed' if allow else 'Refused'} {request.data['tool']}{'' if by else ', as the status has changed'}."
    say(conversation, Message.Speaker.HUMAN if by else Message.Speaker.RULES, Message.Kind.NOTICE, text, author=by)
    _wake(conversation)
    push.changed("queue")


def _wake(conversation: Conversation) -> None:
    set_state(conversation, Conversation.State.RUNNING)
    jobs.enqueue("converse", conversation.pk, jobs.Lane.AGENTS, priority=SOMEONE_WAITS)

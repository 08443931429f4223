"""Transcripts. Messages are numbered in their conversation, off the audit chain."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F

from compliance import jobs, push
from compliance.actions.audit import action
from compliance.models import Batch, Conversation, Message, Payment, Status, User
from compliance.permissions import May, require


def say(conversation: Conversation, speaker: str, kind: str, text: str = "", **fields: Any) -> Message:
    """Append a message, inside an action."""
    Conversation.objects.filter(pk=conversation.pk).update(length=F("length") + 1)
    conversation.refresh_from_db(fields=["length"])
    push.changed(conversation.topic, f"transcript-{conversation.batch_id}")
    return conversation.messages.create(number=conversation.length, speaker=speaker, kind=kind, text=text, **fields)


def of_batch(batch: Batch) -> Conversation:
    return Conversation.objects.get_or_create(batch=batch, payment=None, defaults={"state": Conversation.State.DONE})[0]


def report_progress(batch: Batch, text: str) -> None:
    say(of_batch(batch), Message.Speaker.RULES, Message.Kind.NOTICE, text)


def start(payments: Iterable[Payment]) -> None:
    """Begin the investigation of each payment that has none, largest first, inside an action."""
    by_id = {payment.pk: payment for payment in payments}
    begun = set(Conversation.objects.filter(payment__in=by_id).values_list("payment_id", flat=True))
    new = [Conversation(batch_id=payment.batch_id, payment=payment) for pk, payment in by_id.items() if pk not in begun]
    Conversation.objects.bulk_create(new)
    stakes = {conversation.pk: conversation.payment.stake for conversation in new if conversation.payment}
    jobs.enqueue_many("converse", stakes, jobs.Lane.AGENTS)
    push.changed("conversations", *{f"transcript-{conversation.batch_id}" for conversation in new})


@action
def investigate(payment: Payment, *, by: User) -> Conversation:
    """Someone has opened a payment that a large batch left without a conversation."""
    require(by, May.SUBMIT)
    start([payment])
    return Conversation.objects.get(payment=payment)


def note_decision(payment: Payment, status: Status, *, by: User | None, text: str) -> None:
    """Put a change of status into the payment's transcript, inside the action that made it."""
    if conversation := Conversation.objects.filter(payment=payment).first():
        speaker = Message.Speaker.HUMAN if by else Message.Speaker.RULES
        say(conversation, speaker, Message.Kind.VERDICT, text, author=by, data={"status": status})

"""What the agents are told of a stored conversation."""

import agents
from compliance.bots import facts
from compliance.bots.masking import mask
from compliance.models import Conversation, Message, Payment

REMEMBERED = 8


def up_to(question: Message) -> agents.Transcript:
    """Where things stand now, and the latest of what was said, so that a long conversation costs no more."""
    conversation = question.conversation
    payment = Payment.objects.filter(conversation=conversation).first()
    about = f"{facts.introduction(payment)}\nStatus: {payment.status}" if payment else f"This is {conversation.batch}."
    said = conversation.messages.filter(kind=Message.Kind.TEXT).exclude(speaker=Message.Speaker.RULES)
    # A question that was asked while another was being answered still comes last.
    earlier = said.exclude(speaker=Message.Speaker.HUMAN, number__gte=question.number).order_by("-number")[:REMEMBERED]
    account = payment.account if payment else ""
    messages = [agents.Message(speaker=each.speaker, text=mask(each.text, account)) for each in [question, *earlier]]
    return agents.Transcript(entries=(agents.Message(speaker="rules", text=about), *reversed(messages)))


def with_approvals(transcript: agents.Transcript, conversation: Conversation) -> agents.Transcript:
    if open_calls := {call.id for call in transcript.open_calls("finance_bot")} - transcript.approvals.keys():
        for request in conversation.messages.filter(kind=Message.Kind.TOOL_REQUEST):
            call_id, allowed = request.data["call_id"], request.data.get("allowed")
            if call_id in open_calls and allowed is not None:
                transcript += agents.Approval(speaker="The reviewer", call_id=call_id, allowed=allowed)
    return transcript


def citable(conversation: Conversation) -> frozenset[int]:
    """The conversation's own payment, and those that were verified when they were cited earlier."""
    said = conversation.messages.filter(kind=Message.Kind.TEXT).values_list("data", flat=True)
    own = [conversation.payment_id] if conversation.payment_id else []
    return frozenset([*own, *(pk for data in said for pk in data.get("cites", []))])

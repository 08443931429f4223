"""A model names payments by reference, and may name only those that a lookup has shown it."""

import re
from collections.abc import AsyncIterator
from dataclasses import dataclass

from agents import Delta, Message, Model, Request, Transcript

REFERENCE = re.compile(r"\bPMT-(\d{1,18})\b", re.IGNORECASE)
# JSON escapes the quotes inside a string, so a memo cannot pass for one of these.
RECORD = re.compile(r'"id":"PMT-(\d+)"')
UNVERIFIED = "[unverified payment]"
ANALYST = "ask_vendor_analyst"
# Not `calculate`, which prints whatever the model likes, and not another system's tools.
LOOKUPS = {"check_duplicate_payment", "get_payment", "vendor_history", "search_payments", "batch_report"}


def reference(payment_id: int) -> str:
    return f"PMT-{payment_id}"


def cited(text: str) -> list[int]:
    return list(dict.fromkeys(map(int, REFERENCE.findall(text))))


@dataclass(frozen=True)
class Verified:
    """A model whose references to payments that it has not been shown are struck out."""

    model: Model
    given: frozenset[int] = frozenset()

    async def reply(self, request: Request) -> AsyncIterator[Delta | Message]:
        async for step in self.model.reply(request):
            yield self._verify(step, request.transcript) if isinstance(step, Message) else step

    def _verify(self, message: Message, transcript: Transcript) -> Message:
        known = self.given | _shown(transcript)
        text = REFERENCE.sub(lambda named: named[0] if int(named[1]) in known else UNVERIFIED, message.text)
        return message.model_copy(update={"text": text})


def _shown(transcript: Transcript) -> set[int]:
    shown: set[int] = set()
    for execution in transcript.executions.values():
        if execution.result.is_error:
            continue
        if execution.call.name in LOOKUPS:
            shown.update(map(int, RECORD.findall(execution.result.content)))
        elif execution.call.name == ANALYST:  # whose own answers are verified
            shown.update(cited(execution.result.content))
    return shown

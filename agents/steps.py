"""What a run yields: text as it streams, each new entry of the transcript, and last of all a `Stop`."""

from collections.abc import AsyncIterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from agents.transcript import Entry, ToolCall, Transcript


class Outcome(StrEnum):
    ANSWERED = "answered"
    HANDED_OFF = "handed_off"
    TERMINATED = "terminated"
    NEEDS_APPROVAL = "needs_approval"
    NEEDS_HUMAN = "needs_human"
    ROUND_LIMIT = "round_limit"
    TURN_LIMIT = "turn_limit"
    TOKEN_LIMIT = "token_limit"
    INVALID_OUTPUT = "invalid_output"
    REFUSED = "refused"
    TRUNCATED = "truncated"
    EMPTY = "empty"
    MODEL_FAILED = "model_failed"


@dataclass(frozen=True, slots=True)
class Delta:
    """A piece of a message that is still being written."""

    speaker: str
    text: str


@dataclass(frozen=True, slots=True)
class Stop:
    """How a run ended. To go on, start another with this transcript and whatever it waited for."""

    outcome: Outcome
    transcript: Transcript
    output: Any = None  # the answer: text, or an instance of the agent's output model
    waiting: tuple[ToolCall, ...] = ()
    error: str = ""


Step = Delta | Entry | Stop


async def finish(steps: AsyncIterable[Step]) -> Stop:
    """Runs to the end, for callers who do not watch."""
    (stop,) = [step async for step in steps if isinstance(step, Stop)]
    return stop

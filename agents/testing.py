"""A model for tests, which follows a script and fails on any call that the script does not expect."""

from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence

from pydantic import BaseModel

from agents.model import Request
from agents.steps import Delta
from agents.transcript import Message, ToolCall, Usage

Line = str | BaseModel | Sequence[ToolCall] | Exception
USAGE = Usage(calls=1, input_tokens=10, output_tokens=5)


class ScriptedModel:
    """A line is text, one or more `ToolCall`s, a whole `Message`, an answer in a schema, an exception to raise,
    or a function from the request to one of these. As a context manager it also fails when lines are left over.
    """

    def __init__(self, *script: Line | Callable[[Request], Line]) -> None:
        self.script = deque(script)
        self.requests: list[Request] = []

    def __enter__(self) -> "ScriptedModel":
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        if self.script and not failure:
            raise AssertionError(f"The model was never asked for {list(self.script)}")

    async def reply(self, request: Request) -> AsyncIterator[Delta | Message]:
        self.requests.append(request)
        if not self.script:
            raise AssertionError(f"Unexpected model call for {request.speaker}: {request.transcript.entries[-1:]}")
        line = self.script.popleft()
        message = _message(request.speaker, line(request) if callable(line) else line)
        if message.text:
            yield Delta(request.speaker, message.text)
        yield message


def _message(speaker: str, line: Line) -> Message:
    match line:
        case Exception():
            raise line
        case Message():
            return line
        case str():
            return Message(speaker=speaker, text=line, usage=USAGE)
        case ToolCall():
            return _message(speaker, [line])
        case BaseModel():
            return _message(speaker, line.model_dump_json())
    calls = tuple(ToolCall(name=call.name, arguments=call.arguments) for call in line)
    return Message(speaker=speaker, calls=calls, usage=USAGE)

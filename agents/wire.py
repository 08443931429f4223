"""The Chat Completions format: a request going out, and a streamed reply coming in."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from pydantic import BaseModel

from agents.model import ModelError, Request
from agents.tools import Tool
from agents.transcript import Correction, Execution, Message, ToolCall, Usage

Json = dict[str, Any]


def request_body(request: Request) -> Json:
    body: Json = {"messages": list(_messages(request)), "stream": True, "stream_options": {"include_usage": True}}
    if request.tools:
        body["tools"] = [_tool(tool) for tool in request.tools]
    if request.output:
        body["response_format"] = _response_format(request.output)
    return body


def _tool(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return {"type": "function", "function": function}


def _response_format(output: type[BaseModel]) -> Json:
    from openai import pydantic_function_tool  # the SDK's public way to a strict schema

    schema = pydantic_function_tool(output)["function"]["parameters"]
    return {"type": "json_schema", "json_schema": {"name": output.__name__, "schema": schema, "strict": True}}


def _messages(request: Request) -> Iterator[Json]:
    """The transcript as this speaker sees it: it is the assistant, and everyone else is a named user."""
    if request.instructions:
        yield {"role": "system", "content": request.instructions}
    executions = request.transcript.executions
    for entry in request.transcript.entries:
        if type(entry) is Message:
            yield from (_own if entry.speaker == request.speaker else _overheard)(entry, executions)
        elif type(entry) is Correction:
            yield {"role": "user", "content": entry.text}


def _own(message: Message, executions: Mapping[str, Execution]) -> Iterator[Json]:
    if not message.calls:
        yield {"role": "assistant", "content": message.text}
        return
    yield {"role": "assistant", "content": message.text or None, "tool_calls": [_call(call) for call in message.calls]}
    # Servers want each result straight after its call, whatever was said while it ran.
    for call in message.calls:
        yield {"role": "tool", "tool_call_id": call.id, "content": _result(executions[call.id])}


def _overheard(message: Message, executions: Mapping[str, Execution]) -> Iterator[Json]:
    lines = [message.text] if message.text else []
    lines += [f"{call.name}({call.arguments}) gave: {_result(executions[call.id])}" for call in message.calls]
    if lines:
        name = "" if message.speaker == "user" else f"{message.speaker}: "
        yield {"role": "user", "content": name + "\n".join(lines)}


def _call(call: ToolCall) -> Json:
    try:
        well_formed = isinstance(json.loads(call.arguments), dict)
    except (ValueError, RecursionError):
        well_formed = False  # llama.cpp answers 500 when it is sent its own malformed arguments
    function = {"name": call.name, "arguments": call.arguments if well_formed else "{}"}
    return {"id": call.id, "type": "function", "function": function}


def _result(execution: Execution) -> str:
    return f"Error: {execution.result.content}" if execution.result.is_error else execution.result.content


class _Function(BaseModel):
    name: str | None = None
    arguments: str | None = None


class _CallPiece(BaseModel):
    index: int = 0
    function: _Function = _Function()


class _Piece(BaseModel):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[_CallPiece] | None = None


class _Choice(BaseModel):
    delta: _Piece | None = None
    finish_reason: str | None = None


class _Counts(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Chunk(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Counts | None = None


class Reply:
    """Gathers a stream's chunks into a message."""

    def __init__(self) -> None:
        self.text = self.refusal = self.finish_reason = ""
        self.names: dict[int, str] = {}
        self.arguments: dict[int, str] = defaultdict(str)
        self.counts: _Counts | None = None

    def add(self, data: object) -> str:
        """Returns the chunk's new text. Raises ValueError for anything that is not a chunk."""
        chunk = _Chunk.model_validate(data)
        self.counts = chunk.usage or self.counts
        if not chunk.choices:
            return ""
        self.finish_reason = chunk.choices[0].finish_reason or self.finish_reason
        if not (piece := chunk.choices[0].delta):
            return ""
        for call in piece.tool_calls or ():
            self.names[call.index] = call.function.name or self.names.get(call.index, "")
            self.arguments[call.index] += call.function.arguments or ""
        self.refusal += piece.refusal or ""
        self.text += piece.content or ""
        return piece.content or ""

    def message(self, speaker: str, body: Json) -> Message:
        if not self.finish_reason:
            raise ModelError("The model's reply stopped in the middle.")
        ending = self._ending()
        calls = [ToolCall(name=name, arguments=self.arguments[index] or "{}") for index, name in self.names.items()]
        return Message(
            speaker=speaker,
            text=self.refusal or self.text,
            calls=tuple(calls) if ending == "complete" else (),
            ending=ending,
            usage=self._usage(body),
        )

    def _ending(self) -> Literal["complete", "truncated", "refused"]:
        if self.refusal or self.finish_reason == "content_filter":
            return "refused"
        return "truncated" if self.finish_reason == "length" else "complete"

    def _usage(self, body: Json) -> Usage:
        if self.counts:
            return Usage(calls=1, input_tokens=self.counts.prompt_tokens, output_tokens=self.counts.completion_tokens)
        # Limits must hold on a server that reports nothing, so reckon four characters to a token.
        written = len(self.text) + sum(map(len, self.arguments.values()))
        return Usage(calls=1, input_tokens=len(json.dumps(body)) // 4, output_tokens=written // 4)

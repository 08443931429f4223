import asyncio
from typing import Annotated

import pytest
from pydantic import BaseModel, Field

from agents import Agent, Executor, Outcome, Result, Tool, ToolCall, as_tool, finish
from agents.testing import ScriptedModel


def divide(a: int, b: Annotated[int, "The divisor."], places: Annotated[int, Field(ge=0)] = 2) -> float:
    """Divides one number by another.

    Args:
        a: The dividend.
        places: How far to round.
    """
    return round(a / b, places)


class Echo(Tool):
    name, description = "echo", "Repeats."
    schema = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}

    async def __call__(self, arguments):
        return arguments["text"]


TOOLS = (divide, Echo())


async def result_of(call, tools=TOOLS, **options):
    with ScriptedModel(call, "Done") as model:
        stop = await finish(Agent("bot", model, tools=tools, **options).run("Go"))
    assert stop.outcome is Outcome.ANSWERED
    (execution,) = model.requests[1].transcript.executions.values()
    return execution.result


def test_a_function_describes_itself():
    tool = as_tool(divide)
    assert (tool.name, tool.description) == ("divide", "Divides one number by another.")
    assert tool.schema["required"] == ["a", "b"]
    described = {name: each["description"] for name, each in tool.schema["properties"].items()}
    assert described == {"a": "The dividend.", "b": "The divisor.", "places": "How far to round."}
    assert tool.schema["properties"]["places"]["minimum"] == 0


async def test_methods_of_different_objects_are_different_tools():
    class Counter:
        def __init__(self, start):
            self.start = start

        def count(self, more: int) -> int:
            return self.start + more

    results = [await result_of(ToolCall.of("count", more=1), [Counter(start).count]) for start in (10, 20)]
    assert [result.content for result in results] == ["11", "21"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (ToolCall(name="divide", arguments="{a: 1"), "Invalid JSON"),
        (ToolCall(name="divide", arguments="[1, 2]"), "object"),
        (ToolCall.of("divide", a="one", b=2), "a: Input should be a valid integer"),
        (ToolCall.of("divide", a=1), "b: Field required"),
        (ToolCall.of("divide", a=1, b=2, c=3), "c: Extra inputs"),
        (ToolCall.of("divide", a=1, b=0), "division by zero"),
        (ToolCall.of("multiply"), "You may call: divide, echo"),
        (ToolCall.of("echo", text=5), "$.text: 5 is not of type 'string'"),
        (ToolCall(name="echo", arguments="[" * 5000), "Invalid arguments"),
    ],
)
async def test_a_mistake_goes_back_to_the_model(call, words):
    result = await result_of(call)
    assert result.is_error and words in result.content


async def test_a_slow_tool_times_out():
    async def wait():
        await asyncio.Event().wait()

    tool = as_tool(wait)
    tool.timeout = 0.01
    assert await result_of(ToolCall.of("wait"), [tool]) == Result.error("wait did not finish within 0.01 seconds.")


async def test_an_executor_refuses_a_tool_that_is_not_registered_with_it():
    result = await result_of(ToolCall.of("divide", a=1, b=1), executor=Executor("clerk"))
    assert result == Result.error("divide is not registered with clerk.")


async def test_an_agent_cannot_call_what_only_its_executor_has():
    result = await result_of(ToolCall.of("divide", a=1, b=1), [], executor=Executor(tools=[divide]))
    assert result.is_error and "no tool named" in result.content


async def test_a_long_result_is_cut():
    result = await result_of(ToolCall.of("echo", text="x" * 30), executor=Executor(tools=[Echo()], max_chars=10))
    assert result.content == "xxxxxxxxxx\n[20 characters cut]"


def test_results_are_text_json_or_models():
    class Point(BaseModel):
        x: int

    assert [Result.of(each).content for each in ("a", {"b": [1]}, Point(x=1))] == ["a", '{"b":[1]}', '{"x":1}']


async def test_calls_in_one_turn_run_together():
    barrier = asyncio.Barrier(3)

    async def meet() -> int:
        return await barrier.wait()

    stop = await finish(Agent("bot", ScriptedModel([ToolCall.of("meet")] * 3), tools=[meet], reflect=False).run("Go"))
    assert sorted(stop.output.split()) == ["0", "1", "2"]

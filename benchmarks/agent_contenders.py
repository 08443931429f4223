"""One job in each runtime: call a tool until the server stops asking, then answer. Started by agent_turns.py.

For each line on standard input it does some runs, and prints the seconds on the clock and on the processor.
"""

import asyncio
import json
import sys
import time
from collections.abc import Awaitable, Callable

Run = Callable[[], Awaitable[object]]
MODEL, INSTRUCTIONS, QUESTION, ANSWER = "gpt-4o-mini", "Use the tool.", "Add things up.", "Done."


async def add(a: int, b: int) -> int:
    """Adds two numbers."""
    return a + b


def bare() -> Run:
    from openai import AsyncOpenAI

    client = AsyncOpenAI()
    parameters = {"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}}}
    tools = [{"type": "function", "function": {"name": "add", "description": add.__doc__, "parameters": parameters}}]

    async def run() -> object:
        messages = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": QUESTION}]
        while True:
            message = (
                (await client.chat.completions.create(model=MODEL, messages=messages, tools=tools)).choices[0].message
            )
            if not message.tool_calls:
                return message.content
            messages.append(message.to_dict())
            for call in message.tool_calls:
                result = await add(**json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": str(result)})

    return run


def countersign() -> Run:
    from agents import Agent, connect, finish

    agent = Agent("bot", connect(f"openai/{MODEL}"), INSTRUCTIONS, tools=[add])

    async def run() -> object:
        return (await finish(agent.run(QUESTION))).output

    return run


def ag2() -> Run:
    from ag2 import Agent
    from ag2.config import OpenAIConfig
    from httpx2 import AsyncClient

    agent = Agent("bot", prompt=INSTRUCTIONS, config=OpenAIConfig(model=MODEL, http_client=AsyncClient()), tools=[add])

    async def run() -> object:
        return (await agent.ask(QUESTION)).body

    return run


def autogen_agentchat() -> Run:
    from autogen_agentchat.agents import AssistantAgent
    from autogen_core import CancellationToken
    from autogen_ext.models.openai import OpenAIChatCompletionClient

    model = OpenAIChatCompletionClient(model=MODEL)
    agent = AssistantAgent("bot", model, system_message=INSTRUCTIONS, tools=[add], max_tool_iterations=10)

    async def run() -> object:
        await agent.on_reset(CancellationToken())
        return (await agent.run(task=QUESTION)).messages[-1].content

    return run


def openai_agents() -> Run:
    from openai import AsyncOpenAI

    from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool, set_tracing_disabled

    set_tracing_disabled(True)
    model = OpenAIChatCompletionsModel(MODEL, AsyncOpenAI())
    agent = Agent(name="bot", instructions=INSTRUCTIONS, model=model, tools=[function_tool(add)])

    async def run() -> object:
        return (await Runner.run(agent, QUESTION)).final_output

    return run


def pydantic_ai() -> Run:
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel

    agent = Agent(OpenAIChatModel(MODEL), instructions=INSTRUCTIONS, tools=[add])

    async def run() -> object:
        return (await agent.run(QUESTION)).output

    return run


async def measure(run: Run) -> None:
    for runs in sys.stdin:
        clock, processor = time.perf_counter(), time.process_time()
        for _ in range(int(runs)):
            assert await run() == ANSWER
        print("took", time.perf_counter() - clock, time.process_time() - processor, flush=True)


if __name__ == "__main__":
    asyncio.run(measure(globals()[sys.argv[1]]()))

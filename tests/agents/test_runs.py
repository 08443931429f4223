"""Limits, approval and resuming."""

import subprocess
import sys

import pytest
from pydantic import BaseModel

from agents import Agent, AgentTool, Approval, Message, Outcome, ToolCall, Transcript, finish, with_approval
from agents.testing import ScriptedModel

LOOK, SEND = ToolCall.of("look"), ToolCall.of("send", to="Ada")


class Count(BaseModel):
    count: int


@pytest.fixture
def ran():
    return []


@pytest.fixture
def agent(ran):
    def look():
        ran.append("look")

    def send(to: str):
        ran.append(f"send {to}")

    return lambda *script, **options: Agent("bot", ScriptedModel(*script), tools=[look, with_approval(send)], **options)


async def test_after_its_last_round_a_model_may_only_answer(agent, ran):
    bot = agent(LOOK, LOOK, LOOK, max_rounds=2)
    assert (await finish(bot.run("Go"))).outcome is Outcome.ROUND_LIMIT
    assert ran == ["look", "look"] and not bot.model.requests[-1].tools


async def test_the_token_limit_ends_a_run(agent):
    stop = await finish(agent(LOOK, LOOK, max_tokens=30).run("Go"))
    assert (stop.outcome, stop.transcript.usage.tokens) == (Outcome.TOKEN_LIMIT, 30)


async def test_without_reflection_a_mistake_can_still_be_mended(agent, ran):
    stop = await finish(agent(ToolCall.of("lok"), LOOK, reflect=False).run("Go"))
    assert stop.outcome is Outcome.ANSWERED and ran == ["look"]


async def test_an_invalid_answer_is_retried_only_once(agent):
    stop = await finish(agent("Three", '{"count": "many"}', output=Count).run("Go"))
    assert stop.outcome is Outcome.INVALID_OUTPUT and "count" in stop.error


async def test_an_answer_in_a_code_fence_is_read(agent):
    assert (await finish(agent('```json\n{"count": 3}\n```', output=Count).run("Go"))).output == Count(count=3)


async def test_a_refused_call_never_runs(agent, ran):
    stop = await finish(agent(SEND).run("Go"))
    refusal = Approval(speaker="Grace", call_id=stop.waiting[0].id, allowed=False)
    stop = await finish(agent("Very well").run(stop.transcript + refusal))
    assert ran == [] and stop.transcript.executions[refusal.call_id].result.content == "Grace did not allow this call."


async def test_an_approval_covers_one_call(agent, ran):
    stop = await finish(agent(SEND).run("Go"))
    approval = Approval(speaker="Grace", call_id=stop.waiting[0].id, allowed=True)
    stop = await finish(agent(SEND).run(stop.transcript + approval))
    assert stop.outcome is Outcome.NEEDS_APPROVAL and ran == ["send Ada"]


async def test_words_are_not_an_approval(agent, ran):
    stop = await finish(agent(SEND).run("Go"))
    stop = await finish(agent().run(stop.transcript + Message(speaker="user", text="Approved")))
    assert stop.outcome is Outcome.NEEDS_APPROVAL and ran == []


async def test_nobody_is_asked_to_approve_invalid_arguments(agent):
    assert (await finish(agent(ToolCall.of("send"), "Sorry").run("Go"))).outcome is Outcome.ANSWERED


async def test_a_run_cut_off_anywhere_resumes_without_repeating_itself(agent, ran):
    script = [[LOOK, LOOK], LOOK, "Three", Count(count=3)]
    whole = (await finish(agent(*script, output=Count).run("Go"))).transcript
    for length in range(1, len(whole.entries) + 1):
        ran.clear()
        saved = Transcript.model_validate_json(Transcript(entries=whole.entries[:length]).model_dump_json())
        stop = await finish(agent(*script[saved.usage.calls :], output=Count).run(saved))
        assert [entry.kind for entry in stop.transcript.entries] == [entry.kind for entry in whole.entries]
        assert len(ran) == 3 - len(saved.executions) and stop.output == Count(count=3)


RESUME = """
import asyncio, sys
from agents import *
from agents.testing import ScriptedModel
def look(): print("look")
def send(to: str): print("send", to)
bot = Agent("bot", ScriptedModel("Sent"), tools=[look, with_approval(send)])
print(asyncio.run(finish(bot.run(Transcript.model_validate_json(sys.stdin.read())))).output)
"""


async def test_a_waiting_run_resumes_in_another_process(agent, ran, pytestconfig):
    stop = await finish(agent([LOOK, SEND]).run("Go"))
    saved = (stop.transcript + Approval(speaker="Grace", call_id=stop.waiting[0].id, allowed=True)).model_dump_json()
    assert ran == ["look"]
    assert resume_elsewhere(saved, pytestconfig.rootpath) == "send Ada\nSent\n"


def resume_elsewhere(saved, root):
    return subprocess.check_output([sys.executable, "-c", RESUME], input=saved, text=True, cwd=root)


async def test_an_inner_agent_that_fails_is_an_error_whose_usage_counts():
    inner = AgentTool(Agent("expert", ScriptedModel("")))
    outer = Agent("bot", ScriptedModel(ToolCall.of("ask_expert", question="Why?"), "No idea"), tools=[inner])
    transcript = (await finish(outer.run("Go"))).transcript
    assert next(iter(transcript.executions.values())).result.is_error and transcript.usage.calls == 3


def test_an_inner_agent_cannot_have_tools_that_wait(agent):
    with pytest.raises(ValueError, match="needs approval"):
        AgentTool(agent())


async def test_the_scripted_model_fails_on_too_many_calls_and_on_too_few(agent):
    with pytest.raises(AssertionError, match="Unexpected model call"):
        await finish(agent(LOOK).run("Go"))
    with pytest.raises(AssertionError, match="never asked"), ScriptedModel("Unused"):
        pass

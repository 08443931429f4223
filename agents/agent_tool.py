"""An agent as another agent's tool. Only its answer and its usage reach the caller's transcript."""

from pydantic import BaseModel, Field

from agents.agent import Agent
from agents.steps import Outcome, finish
from agents.tools import TypedTool
from agents.transcript import Result


class Question(BaseModel):
    question: str = Field(description="What you want to know, in full: it cannot see your conversation.")


class AgentTool(TypedTool):
    Input = Question
    timeout = 300

    def __init__(self, agent: Agent) -> None:
        if any(tool.needs_approval for tool in agent.executor.tools.values()):
            raise ValueError(f"{agent.name} has a tool that needs approval, and cannot wait for it inside a call.")
        self.agent = agent
        self.name = f"ask_{agent.name}"
        self.description = agent.description

    async def __call__(self, arguments: Question) -> Result:
        stop = await finish(self.agent.run(arguments.question))
        if stop.outcome is Outcome.ANSWERED:
            result = Result.of(stop.output)
        else:
            result = Result.error(f"{self.agent.name} gave no answer: {stop.error or stop.outcome}")
        return result.model_copy(update={"usage": stop.transcript.usage})

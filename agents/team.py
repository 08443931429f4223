"""Several speakers on one transcript. A selector says whose turn it is."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import Any, Literal

from pydantic import create_model

from agents.agent import Agent
from agents.model import Model
from agents.steps import Outcome, Step, Stop, finish
from agents.transcript import Choice, Execution, Message, Transcript


@dataclass(frozen=True)
class Human:
    """On their turn the run stops. Add their message to the transcript, and run again."""

    name: str = "human"
    description: str = "A person."


Member = Agent | Human
Selector = Callable[[Sequence[Member], Transcript], Awaitable[Choice | None]]
Condition = Callable[[Transcript], bool]


async def round_robin(members: Sequence[Member], transcript: Transcript) -> Choice:
    names = [member.name for member in members]
    last = _last_speaker(transcript)
    return Choice(member=names[(names.index(last) + 1) % len(names) if last in names else 0])


async def by_hand_off(members: Sequence[Member], transcript: Transcript) -> Choice | None:
    """Follows hand-offs. A person is answered by the agent who spoke last, and a plain answer ends the run."""
    agents = [member.name for member in members if isinstance(member, Agent)]
    last = _last_speaker(transcript)
    if last not in agents:
        spoke = (message.speaker for message in reversed(transcript.messages) if message.speaker in agents)
        return Choice(member=next(spoke, agents[0]))
    latest = takewhile(lambda entry: not isinstance(entry, Message), reversed(transcript.entries))
    handed = [entry.result.hand_to for entry in latest if isinstance(entry, Execution) and entry.result.hand_to]
    return Choice(member=handed[0]) if handed else None


def chosen_by(model: Model) -> Selector:
    """A model picks anyone but the last speaker. If it cannot, the first of them speaks."""

    async def select(members: Sequence[Member], transcript: Transcript) -> Choice:
        roles = {member.name: member.description for member in members if member.name != _last_speaker(transcript)}
        if len(roles) == 1:
            return Choice(member=next(iter(roles)))
        listed = "\n".join(f"{name}: {description}" for name, description in roles.items())
        name: Any = Literal[tuple(roles)]
        pick = create_model("NextSpeaker", speaker=(name, ...))
        selector = Agent("selector", model, f"Choose who should speak next.\n{listed}", output=pick)
        recent = [message for message in transcript.messages if message.text][-6:]
        stop = await finish(selector.run("\n".join(f"{message.speaker}: {message.text}" for message in recent)))
        return Choice(member=stop.output.speaker if stop.output else next(iter(roles)), usage=stop.transcript.usage)

    return select


def mentions(text: str, *, by: str) -> Condition:
    """The latest message is from this speaker, and has this text in it."""
    return lambda transcript: _last_speaker(transcript) == by and text in transcript.messages[-1].text


def spoke(name: str) -> Condition:
    return lambda transcript: _last_speaker(transcript) == name


@dataclass
class Team:
    """`max_turns` counts the agents' turns since a person spoke; `max_tokens`, the whole transcript."""

    members: Sequence[Member]
    select: Selector = round_robin
    until: Sequence[Condition] = ()
    max_turns: int = 12
    max_tokens: int | None = None

    async def run(self, start: str | Transcript) -> AsyncIterator[Step]:
        transcript, output = Transcript.of(start), None
        speaker = self._interrupted(transcript)
        while True:
            if speaker:
                async for step in speaker.run(transcript):
                    if isinstance(step, Stop):
                        stop = step
                    else:
                        yield step
                if stop.outcome not in (Outcome.ANSWERED, Outcome.HANDED_OFF) or stop.transcript is transcript:
                    yield stop
                    return
                transcript, output = stop.transcript, stop.output
            outcome = self._ended(transcript)
            choice = None if outcome else await self.select(self.members, transcript)
            if choice and choice.usage.calls:
                transcript += choice
                yield choice
            member = {member.name: member for member in self.members}[choice.member] if choice else None
            if not isinstance(member, Agent):
                yield Stop(outcome or (Outcome.NEEDS_HUMAN if member else Outcome.ANSWERED), transcript, output)
                return
            speaker = member

    @property
    def agents(self) -> dict[str, Agent]:
        return {member.name: member for member in self.members if isinstance(member, Agent)}

    def _interrupted(self, transcript: Transcript) -> Agent | None:
        """The agent who was chosen or had begun when an earlier run stopped."""
        for agent in self.agents.values():
            if transcript.open_calls(agent.name):
                return agent
        if transcript.entries and isinstance(choice := transcript.entries[-1], Choice):
            return self.agents.get(choice.member)
        last = self.agents.get(_last_speaker(transcript))
        return last if last and not isinstance(last.judge(transcript), Stop) else None

    def _ended(self, transcript: Transcript) -> Outcome | None:
        if any(condition(transcript) for condition in self.until):
            return Outcome.TERMINATED
        if self.max_tokens is not None and transcript.usage.tokens >= self.max_tokens:
            return Outcome.TOKEN_LIMIT
        turns = (speaker for speaker, _ in groupby(message.speaker for message in reversed(transcript.messages)))
        taken = len(list(takewhile(self.agents.__contains__, turns)))
        return Outcome.TURN_LIMIT if taken >= self.max_turns else None


def chat(
    first: Agent, second: Member, text: str, *, until: Sequence[Condition] = (), max_turns: int = 12
) -> AsyncIterator[Step]:
    """The first says the text, and the two take turns."""
    opening = Transcript() + Message(speaker=first.name, text=text)
    return Team([first, second], until=until, max_turns=max_turns).run(opening)


def _last_speaker(transcript: Transcript) -> str:
    return messages[-1].speaker if (messages := transcript.messages) else ""

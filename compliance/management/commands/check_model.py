import time
from datetime import date
from typing import Any

from asgiref.sync import async_to_sync
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from pydantic import BaseModel

from agents import Agent, ModelError, Outcome, Stop, finish
from compliance.bots import outside_tools
from compliance.bots.model import connect, trouble


class Invoice(BaseModel):
    vendor: str
    is_paid: bool


def get_weekday(day: date) -> str:
    """Gives the day of the week for a date."""
    return day.strftime("%A")


class Command(BaseCommand):
    help = "Say whether the configured model can call tools and answer in a schema. It sends none of your data."
    requires_system_checks: list[str] = []

    def handle(self, **options: Any) -> None:
        try:
            able = [self.can_answer(), self.can_follow_a_schema(), self.can_call_tools(), self.can_reach_mcp_servers()]
        except ModelError as error:
            raise CommandError(error) from error
        if not all(able):
            raise CommandError("Countersign stays safe with this set-up, but falls short as said above.")
        self.stdout.write("It can do all that Countersign needs. To see how well it judges, run evaluate_model.")

    def can_answer(self) -> bool:
        started = time.monotonic()
        if (stop := _ask("Say hello, in one word.")).outcome is Outcome.MODEL_FAILED:
            raise ModelError(stop.error)
        return self.report(f"{settings.MODEL} answers ({time.monotonic() - started:.1f} s)", trouble(stop))

    def can_follow_a_schema(self) -> bool:
        stop = _ask("Staples sent an invoice, and it has been paid. Describe it in JSON.", output=Invoice)
        return self.report("It answers in a schema", trouble(stop), "Triage would leave every new payment to a person.")

    def can_call_tools(self) -> bool:
        stop = _ask("I was born on the 25th of March 1995, what day was it? Use the tool.", tools=[get_weekday])
        results = [execution.result.content for execution in stop.transcript.executions.values()]
        if "Saturday" not in results:
            fault = "It gave the tool the wrong arguments." if results else trouble(stop) or "It ignored the tool."
        else:
            fault = trouble(stop) or ("" if "saturday" in stop.output.lower() else "It ignored the tool's result.")
        return self.report("It calls tools", fault, "Its investigations and answers would not rest on your records.")

    def can_reach_mcp_servers(self) -> bool:
        tools, problems = outside_tools.load()
        for tool in tools:
            self.stdout.write(f"MCP tool {tool.name}: {'needs approval' if tool.needs_approval else 'read-only'}.")
        return not (tools or problems) or self.report("The MCP servers answer", " ".join(problems))

    def report(self, ability: str, fault: str, consequence: str = "") -> bool:
        self.stdout.write(f"{ability}: no. {fault} {consequence}".strip() if fault else f"{ability}: yes.")
        return not fault


@async_to_sync
async def _ask(question: str, **abilities: Any) -> Stop:
    async with connect() as model:
        return await finish(Agent("finance_bot", model, max_rounds=3, **abilities).run(question))

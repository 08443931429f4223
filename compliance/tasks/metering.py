"""The configured model, with every call counted against a batch's budget."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

from agents import Delta, Message, Model, ModelError, Request
from compliance.actions import budget
from compliance.bots.database import in_database
from compliance.bots.model import connect
from compliance.models import Batch

UNASKED = 0.8  # investigations leave a fifth of the budget for questions and the summary
ASKED = 1.0


class Metered(AsyncExitStack):
    """Connects on first use, so that wrong settings fail a call like any other outage."""

    def __init__(self, batch: Batch, share: float | None = None) -> None:
        super().__init__()
        self.batch, self.share = batch, share
        self.model: Model | None = None

    async def reply(self, request: Request) -> AsyncIterator[Delta | Message]:
        if self.model is None:
            self.model = await self.enter_async_context(connect())
        if not await in_database(budget.take_call, self.batch, self.share):
            raise ModelError("This batch's model budget is spent. An administrator can raise it in the policy.")
        try:
            async for step in self.model.reply(request):
                if isinstance(step, Message):
                    await in_database(budget.count_tokens, self.batch, step.usage.tokens)
                yield step
        except ModelError:
            await in_database(budget.count_failure, self.batch)
            raise

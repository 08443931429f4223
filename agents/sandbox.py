"""Runs a model's Python in Monty: a separate process with no files, no network, and bounded time and memory."""

from collections.abc import Mapping
from typing import Any

from agents.transcript import Result


async def run_python(
    code: str, variables: Mapping[str, Any] | None = None, *, seconds: float = 2, megabytes: int = 64
) -> Result:
    """Gives what the code printed and the value of its last expression, or the error that stopped it."""
    from pydantic_monty import AsyncMonty, CollectString, MontyError, ResourceLimits

    limits = ResourceLimits(max_feed_duration_secs=seconds, max_total_sleep_secs=0, max_memory=megabytes * 2**20)
    printed = CollectString(max_bytes=2**20)
    try:
        async with AsyncMonty(max_processes=1) as pool, pool.checkout(limits=limits) as session:
            value = await session.feed_run(code, inputs=dict(variables or {}), print_callback=printed)
    except MontyError as error:
        return Result.error(str(error))
    return Result(content=printed.output + ("" if value is None else str(value)))

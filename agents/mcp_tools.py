"""Tools from an MCP server. Each call has a connection of its own, so a waiting run holds nothing open."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Any, Self, TextIO, cast

from pydantic import BaseModel, Field, model_validator

from agents.tools import Tool
from agents.transcript import Result

if TYPE_CHECKING:
    import mcp


class McpError(Exception):
    """The server could not be reached, or lacks a tool that was asked for."""


class McpServer(BaseModel, frozen=True, extra="forbid"):
    """A `command` to start (stdio) or a `url` (streamable HTTP), and the tools that may be used.

    Those in `tools` need a person's approval for each call. Those in `read_only` do not; what the server says of
    its own tools is not trusted for this.
    """

    name: str = Field(pattern="^[A-Za-z][A-Za-z0-9_]*$")
    command: list[str] = []
    env: dict[str, str] = {}
    url: str = ""
    headers: dict[str, str] = {}
    tools: list[str] = []
    read_only: list[str] = []
    timeout: float = 30

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        return self

    async def load(self) -> list[Tool]:
        async with self.connection() as client:
            page = await client.list_tools()
            offered = {tool.name: tool for tool in page.tools}
            while page.next_cursor:
                page = await client.list_tools(cursor=page.next_cursor)
                offered |= {tool.name: tool for tool in page.tools}
        allowed = dict.fromkeys(self.read_only + self.tools)
        if missing := [name for name in allowed if name not in offered]:
            raise McpError(f"{self.name} has no tool named {missing[0]}. It has {', '.join(offered)}.")
        return [McpTool(self, offered[name]) for name in allowed]

    @asynccontextmanager
    async def connection(self) -> AsyncIterator["mcp.Client"]:
        from mcp import Client

        try:
            async with asyncio.timeout(self.timeout), AsyncExitStack() as stack:
                yield await stack.enter_async_context(Client(await self._transport(stack)))
        except Exception as error:
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            raise McpError(f"{self.name} did not answer: {str(cause) or type(cause).__name__}") from error

    async def _transport(self, stack: AsyncExitStack) -> Any:
        import httpx2
        from mcp import StdioServerParameters, stdio_client
        from mcp.client.streamable_http import streamable_http_client

        if self.command:
            program = StdioServerParameters(command=self.command[0], args=self.command[1:], env=self.env)
            # A child process needs a real file, and `celery worker` replaces sys.stderr with a logger.
            return stdio_client(program, errlog=cast(TextIO, sys.__stderr__))
        http = await stack.enter_async_context(httpx2.AsyncClient(headers=self.headers, timeout=self.timeout))
        return streamable_http_client(self.url, http_client=http)


class McpTool(Tool):
    def __init__(self, server: McpServer, remote: "mcp.types.Tool") -> None:
        self.server, self.remote_name = server, remote.name
        # MCP allows dots in a name, and Chat Completions does not.
        self.name = f"{server.name}_{remote.name}".replace(".", "_")
        self.description = remote.description or ""
        self.schema = remote.input_schema
        self.needs_approval = remote.name not in server.read_only
        self.timeout = server.timeout

    async def __call__(self, arguments: dict[str, Any]) -> Result:
        async with self.server.connection() as client:
            answer = await client.call_tool(self.remote_name, arguments)
        text = "\n".join(block.text for block in answer.content if block.type == "text")
        if answer.is_error:
            return Result.error(text)
        return Result.of(text or answer.structured_content)

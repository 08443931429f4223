"""Any server that speaks Chat Completions, through the openai SDK."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from functools import cache
from typing import Any, Self

import httpx2
import openai

from agents.model import ModelError, Request
from agents.steps import Delta
from agents.transcript import Message
from agents.wire import Json, Reply, request_body


class OpenAIModel:
    """Holds connections, so use it in `async with`, on one event loop. `timeout` bounds a reply, retries and all."""

    def __init__(
        self, name: str, *, base_url: str, api_key: str, timeout: float = 120, retries: int = 2, **parameters: Any
    ) -> None:
        self.timeout = timeout
        self.parameters = {"model": name, "max_completion_tokens": 4096, **parameters}
        self.client = openai.AsyncOpenAI(
            base_url=base_url,
            api_key=api_key,
            timeout=httpx2.Timeout(timeout, connect=10),
            max_retries=retries,
            http_client=openai.DefaultAsyncHttpxClient(verify=_certificates()),
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.client.close()

    async def reply(self, request: Request) -> AsyncIterator[Delta | Message]:
        body = self.parameters | request_body(request)
        deadline = asyncio.get_running_loop().time() + self.timeout
        reply = Reply()
        try:
            async with asyncio.timeout_at(deadline):
                stream = await self._post(body)
            async with stream:
                while (chunk := await _next(stream, deadline)) is not None:
                    if text := reply.add(chunk):
                        yield Delta(request.speaker, text)
        except (openai.OpenAIError, TimeoutError, ValueError) as error:
            if getattr(error, "code", None) != "content_filter":
                raise ModelError(self._explain(error)) from error
            reply.finish_reason = "content_filter"  # Azure refuses a prompt with HTTP 400, and would on every retry
        yield reply.message(request.speaker, body)

    async def _post(self, body: Json) -> openai.AsyncStream[object]:
        """Leaves chunks as plain JSON. The SDK's typed method would build objects without validating them."""
        return await self.client.post(
            "/chat/completions",
            body=body,
            options={"security": {"bearer_auth": True}},
            cast_to=object,
            stream=True,
            stream_cls=openai.AsyncStream[object],
        )

    def _explain(self, error: Exception) -> str:
        match error:
            case TimeoutError() | openai.APITimeoutError():
                return f"The model did not answer within {self.timeout:g} seconds."
            case openai.APIConnectionError():
                return f"The connection to the model at {self.client.base_url.netloc.decode()} failed."
            case openai.AuthenticationError() | openai.PermissionDeniedError():
                return f"The model's server did not accept the API key (HTTP {error.status_code})."
            case openai.RateLimitError():
                return "The model's rate limit or quota is used up (HTTP 429)."
            case openai.APIStatusError():
                return f"The model's server answered HTTP {error.status_code}: {_said(error)}"
            case openai.APIError():
                return f"The model's server reported an error: {_said(error)}"
        return "The server's reply is not in the Chat Completions format."


async def _next(stream: openai.AsyncStream[object], deadline: float) -> object:
    # One timeout for each chunk, because a timeout around a `yield` would cancel whoever is reading.
    async with asyncio.timeout_at(deadline):
        return await anext(stream, None)


def _said(error: openai.APIError) -> str:
    said = error.body.get("message", error.message) if isinstance(error.body, dict) else error.message
    return "".join(filter(str.isprintable, str(said)[:200]))


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them is most of what a new client costs."""
    return httpx2.create_ssl_context()

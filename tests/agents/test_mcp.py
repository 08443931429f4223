"""Against the example server, over both transports."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from agents import McpError, McpServer

COMMAND = [sys.executable, str(Path(__file__).parents[2] / "examples/vendor_registry.py")]


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([*COMMAND, str(port)]) as process:
        while process.poll() is None and not listening(port):
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/mcp"
        process.terminate()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def test_only_listed_tools_are_offered_over_stdio():
    (tool,) = await McpServer(name="erp", command=COMMAND, read_only=["look_up_vendor"]).load()
    assert tool.name == "erp_look_up_vendor"
    assert "PO-2211" in (await tool({"name": "Staples"})).content


async def test_tools_need_approval_unless_listed_as_read_only(url):
    tools = await McpServer(name="erp", url=url, tools=["request_documents"], read_only=["look_up_vendor"]).load()
    assert {tool.name: tool.needs_approval for tool in tools} == {
        "erp_look_up_vendor": False,
        "erp_request_documents": True,
    }


async def test_a_servers_error_is_an_error_result(url):
    (tool,) = await McpServer(name="erp", url=url, read_only=["look_up_vendor"]).load()
    result = await tool({"name": "Nobody"})
    assert result.is_error and "not in the registry" in result.content


async def test_a_tool_that_the_server_lacks_is_named(url):
    with pytest.raises(McpError, match="no tool named pay_vendor"):
        await McpServer(name="erp", url=url, tools=["pay_vendor"]).load()


async def test_a_server_that_does_not_start_is_named(tmp_path):
    with pytest.raises(McpError, match="erp did not answer"):
        await McpServer(name="erp", command=[str(tmp_path / "missing")]).load()

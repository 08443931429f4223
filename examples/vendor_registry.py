"""An MCP server with a small invented vendor registry, to show how an ERP is connected.

python examples/vendor_registry.py          # stdio
python examples/vendor_registry.py 8765     # streamable HTTP, at http://127.0.0.1:8765/mcp
"""

import sys

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

VENDORS = {
    "staples": {"status": "active", "since": "2019-03-01", "terms": "30 days", "open_orders": ["PO-2211"]},
    "globex": {"status": "active", "since": "2022-11-14", "terms": "45 days", "open_orders": []},
    "initech": {"status": "onboarding", "since": None, "terms": None, "open_orders": []},
}
server = MCPServer("vendor-registry", log_level="WARNING")


@server.tool()
def look_up_vendor(name: str) -> dict[str, object]:
    """A vendor's status, payment terms and open purchase orders."""
    if name.casefold() not in VENDORS:
        raise ToolError(f"{name} is not in the registry.")
    return {"name": name, **VENDORS[name.casefold()]}


@server.tool()
def request_documents(name: str, documents: str) -> str:
    """Ask purchasing to get documents from a vendor."""
    print(f"Request for {name}: {documents}", file=sys.stderr)
    return f"The example registry logged a request to {name} for: {documents}"


if __name__ == "__main__":
    if len(sys.argv) > 1:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
    else:
        server.run("stdio")

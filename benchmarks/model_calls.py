"""Counts the triage calls that a batch needs, and shows that the prompts do not grow with it.

    python -m benchmarks.model_calls HISTORY BATCH [CURRENCY]

The batch goes through the real `screen` command, whole and cut short, against a server that doubts nothing.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tests.model_server import ModelServer

ROOT = Path(__file__).parent.parent


def doubt_nothing(body: dict[str, Any]) -> dict[str, Any]:
    return {"payments": [{"number": line["number"], "doubt": False, "reason": ""} for line in questions(body)]}


def questions(body: dict[str, Any]) -> list[dict[str, Any]]:
    return [json.loads(line) for line in body["messages"][-1]["content"].split("\n")]


def measure(history: str, lines: list[bytes], currency: str) -> None:
    with tempfile.TemporaryDirectory() as home, ModelServer(otherwise=doubt_nothing) as server:
        (batch := Path(home, "batch.csv")).write_bytes(b"".join(lines))
        settings = {"COUNTERSIGN_HOME": home, "COUNTERSIGN_MODEL": "openai/scripted", "OPENAI_BASE_URL": server.url}
        environment = os.environ | settings | {"DATABASE_URL": "", "REDIS_URL": ""}
        options = ["--history", history, "--currency", currency, "--format", "json"]
        report = subprocess.check_output(
            [sys.executable, ROOT / "manage.py", "screen", batch, *options], env=environment
        )
    payments, calls = json.loads(report)["totals"]["payments"], len(server.requests)
    triaged = sum(line.get("payments", 1) for body in server.requests for line in questions(body))
    longest = max((sum(len(message["content"]) for message in body["messages"]) for body in server.requests), default=0)
    print(f"{payments:10,}{triaged:10,}{calls:8,}{1000 * calls / payments:16.1f}{longest:18,}")


def main(history: str, batch: str, currency: str = "USD") -> None:
    lines = Path(batch).read_bytes().splitlines(keepends=True)
    print(f"{'payments':>10}{'triaged':>10}{'calls':>8}{'calls per 1,000':>16}{'longest prompt':>18}")
    for fraction in (8, 2, 1):
        measure(history, lines[: 1 + len(lines) // fraction], currency)


if __name__ == "__main__":
    main(*sys.argv[1:])

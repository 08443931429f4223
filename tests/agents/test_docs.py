"""Runs the examples in docs/runtime.md, in order, and compares what they print with their `#>` lines."""

import ast
import inspect
import re

from tests.model_server import ModelServer, Reply


async def test_the_examples_print_what_the_page_says(pytestconfig, monkeypatch, capfd):
    monkeypatch.chdir(pytestconfig.rootpath)
    page = (pytestconfig.rootpath / "docs/runtime.md").read_text()
    examples, names = re.findall(r"```python\n(.*?)```", page, re.DOTALL), {"__name__": "examples"}
    script = Reply(calls=[("get_weekday", {"day": "1995-03-25"})]), lambda body: body["messages"][-1]["content"]
    assert examples
    with ModelServer(*script) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        for example in examples:
            running = eval(compile(example, "docs/runtime.md", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
            if inspect.iscoroutine(running):
                await running
            assert capfd.readouterr().out.splitlines() == re.findall(r"^# ?> (.*)", example, re.MULTILINE), example

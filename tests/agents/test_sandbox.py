import pytest

from agents import run_python


async def test_code_sees_its_variables_and_gives_its_output():
    assert (await run_python("print('Sum:')\nsum(amounts)", {"amounts": [1, 2]})).content == "Sum:\n3"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("while True: pass", "Timeout"),
        ("import time\ntime.sleep(60)", "Timeout"),
        ("'x' * 10**9", "Memory"),
        ("import socket", "socket"),
        ("import subprocess", "subprocess"),
        ("def (", "xpected"),
    ],
)
async def test_code_that_oversteps_is_an_error(code, words):
    result = await run_python(code, seconds=0.3)
    assert result.is_error and words in result.content


async def test_code_can_neither_read_nor_write_a_file(tmp_path):
    file = tmp_path / "ledger.txt"
    file.write_text("secret")
    for code in ("open(path).read()", "from pathlib import Path\nPath(path).write_text('changed')"):
        assert (await run_python(code, {"path": str(file)})).is_error
    assert file.read_text() == "secret"

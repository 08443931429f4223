import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

from compliance.intake import Unreadable
from compliance.money import to_decimal
from tests.intake.samples import payments_of

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text("utf-8"))["case"]


def read_case(case):
    arguments = case.get("arguments", [])
    pairs = list(zip(arguments[::2], arguments[1::2], strict=True))
    options = {flag[2:].replace("-", "_"): value for flag, value in pairs if flag != "--map"}
    mapping = dict(value.split("=") for flag, value in pairs if flag == "--map")
    return payments_of(case["batch"].encode(case.get("encoding", "utf-8")), mapping=mapping, **options)


@pytest.mark.parametrize("case", [case for case in CASES if "read" in case], ids=lambda case: case["name"])
def test_file_is_read(case):
    for payment, expected in zip(read_case(case), case["read"], strict=True):
        for field, value in expected.items():
            if field == "amount":
                assert to_decimal(payment.amount, payment.currency) == Decimal(value)
            else:
                assert str(getattr(payment, field)) == str(value)


@pytest.mark.parametrize("case", [case for case in CASES if "refusal" in case], ids=lambda case: case["name"])
def test_file_is_refused(case):
    with pytest.raises(Unreadable) as refusal:
        read_case(case)
    assert any(words in str(refusal.value) for words in case["refusal"])

import logging

import pytest

from compliance.config.logs import MaskingFormatter


@pytest.mark.parametrize(
    "secret",
    [
        *("DE89370400440532013000", "GB82 WEST 1234 5698 7654 32", "12345678", "1234-5678-90", "20-11-02 5566 7788"),
        *("/join/Zx-9_k/", "/search/?q=GB82+WEST", "cs_" + "xY-z" * 10, "redis://:hunter2@cache"),
    ],
)
def test_accounts_and_sign_in_links_never_reach_the_log_even_in_a_traceback(secret):
    error = ValueError(f"Failing row contains ({secret})")
    record = logging.LogRecord("countersign", logging.ERROR, "", 0, "Saw %s", (secret,), (ValueError, error, None))

    line = MaskingFormatter().format(record)

    assert "Failing row contains" in line
    assert secret not in line


def test_dates_and_addresses_stay_readable():
    text = '10.20.30.40:51234 - "GET /payments/1207/ HTTP/1.1" 200 at 2025-03-03 10:15:02'
    assert MaskingFormatter().format(logging.makeLogRecord({"msg": text})).endswith(text)

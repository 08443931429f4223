import logging

import pytest

from compliance.config.logs import MaskingFormatter


@pytest.mark.parametrize(
    "secret", ["DE89370400440532013000", "GB82 WEST 1234 5698 7654 32", "12345678", "/join/Zx-9_k/"]
)
def test_accounts_and_sign_in_links_never_reach_the_log_even_in_a_traceback(secret):
    error = ValueError(f"Failing row contains ({secret})")
    record = logging.LogRecord("countersign", logging.ERROR, "", 0, "Saw %s", (secret,), (ValueError, error, None))

    line = MaskingFormatter().format(record)

    assert "Failing row contains" in line
    assert secret not in line

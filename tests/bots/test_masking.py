import json

import pytest

from compliance.actions import decisions
from compliance.actions.conversations import ask
from compliance.bots.masking import mask
from tests.bots.scenes import call, check_duplicate, doubting, set_policy, upload
from tests.office import work


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Pay GB29NWBK60161331926819 now", "Pay ••••6819 now"),
        ("gb29 nwbk 6016 1331 9268 19", "••••6819"),
        ("DE89 3704 0044 0532 0130 00 from today", "••••3000 from today"),
        ("NO9386011117947", "••••7947"),
        ("acct31926819", "acct••••6819"),
        ("60-16-13 31926819", "••••6819"),
        ("3192 6819", "••••6819"),
        ("invoice GB29NWBK60161331926819", "invoice ••••6819"),
    ],
)
def test_an_account_is_masked_however_it_is_written(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize("text", ["$1,250,000.00 on 2025-04-19", "1250000.00", "invoice 20250419", "PMT-1234567"])
def test_amounts_dates_and_references_are_kept(text):
    assert mask(text) == text


def test_no_account_reaches_the_model_by_any_route(reviewer, model):
    account = "31926819"
    set_policy(house_rules=f"Never pay into {account}.")
    rows = [f"Initech,9999,{account},{account},Pay into {account}", f"Hooli {account},80,7,55501234,Also {account}"]
    batch = upload("\n".join(["vendor,amount,invoice,account,memo", *rows]), "screen", name="batch.csv")
    model.script.extend([doubting(), check_duplicate, call("search_payments")])
    work()
    payment = batch.payments.get(vendor="Initech")
    decisions.approve({payment.pk: payment.version}, by=reviewer, note=f"Confirmed {account}")
    work()
    model.script.extend(
        [call("vendor_history", vendor="Initech"), call("calculate", vendor="Initech", code="payments")]
    )
    ask(payment.conversation, f"Is {account} theirs?", by=reviewer)
    work()
    sent = json.dumps(model.requests, ensure_ascii=False)
    assert account not in sent and "55501234" not in sent
    assert "Confirmed ••••6819" in sent and "'memo': 'Pay into ••••6819'" in sent

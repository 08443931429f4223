import json

import pytest

from compliance.actions import decisions
from compliance.actions.conversations import of_batch
from compliance.models import Status
from tests.bots.scenes import REFERENCE_RUN, import_reference_history, meanwhile, texts, upload
from tests.model_server import Reply
from tests.office import work

FIGURES = "Every payment is decided: 4 total, 2 approved ($13,999.00), 2 rejected ($12,500.00)."


def decided(reviewer):
    import_reference_history()
    batch = upload(REFERENCE_RUN)
    decisions.approve(dict(batch.payments.waiting().values_list("pk", "version")), by=reviewer)
    return batch


def test_with_no_model_summary_bot_gives_the_figures(reviewer):
    batch = decided(reviewer)
    work()
    last = of_batch(batch).messages.last()
    assert (last.speaker, last.text, last.model, batch.summary.narrative) == ("summary_bot", FIGURES, "", FIGURES)


def test_a_model_adds_a_narrative(reviewer, model):
    batch = decided(reviewer)
    model.script.append("2 duplicates worth $12,500 were stopped.")
    work()
    assert texts(of_batch(batch), "text") == [FIGURES, batch.summary.narrative]
    assert (batch.summary.narrative, batch.summary.model) == (
        "2 duplicates worth $12,500 were stopped.",
        "openai/scripted",
    )
    assert json.loads(model.requests[-1]["messages"][-1]["content"])["statuses"]["rejected"]["count"] == 2


@pytest.mark.parametrize(
    ("reply", "why"), [(Reply(status=500), "HTTP 500"), ("It saved $77,000.", "not in the report")]
)
def test_the_decision_and_the_summary_stand_when_the_model_fails_straight_after(reviewer, model, reply, why):
    batch = decided(reviewer)
    model.otherwise = reply
    work()
    assert batch.payments.get(vendor="Initech").status == Status.APPROVED
    assert batch.summary.narrative == FIGURES and why in texts(of_batch(batch), "notice")[-1]


def test_a_narrative_is_dropped_if_a_payment_is_reopened_while_it_is_written(reviewer, model):
    batch = decided(reviewer)
    seen = dict(batch.payments.filter(vendor="Initech").values_list("pk", "version"))
    model.script.append(lambda body: meanwhile(decisions.reopen, seen, by=reviewer) or "All done.")
    work()
    assert batch.summary is None and texts(of_batch(batch), "text") == [FIGURES]

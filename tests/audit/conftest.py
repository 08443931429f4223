import pytest

from compliance.actions import decisions, releases
from tests import office

UNORDERED = "Birch Tools,T-5,21000.00,2025-03-03,Lathe"


@pytest.fixture
def batch(reviewer):
    """Rows 2 to 5: released by the rules, a duplicate, self-approved and released, and rejected by Rita."""
    office.imported(office.PAID)
    batch = office.screened(office.ROUTINE, office.REPEAT, office.LARGE, UNORDERED, by=reviewer)
    decisions.approve(office.seen(batch.payments.get(row=4)), by=reviewer, note="Per contract")
    decisions.reject(office.seen(batch.payments.get(row=5)), by=reviewer, note="Not ordered")
    releases.release(batch, by=reviewer)
    office.work()
    return batch

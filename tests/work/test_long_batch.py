import pytest

from compliance.actions import screening, uploads
from compliance.dispatch import push
from compliance.tasks import screen
from tests.office import LARGE, file, imported, statuses, work


def run_with_a_request_at(place):
    rows = [f"Vendor {n},{n * 7919},{10 + n}.37,2025-03-03,Pallets" for n in range(999)]
    return uploads.submit(file(*rows[:place], LARGE, *rows[place:]), by=None)


@pytest.mark.parametrize(("place", "stored"), [(99, [100, 1000]), (100, [100, 300, 1000]), (300, [100, 300, 1000])])
def test_first_rows_go_ahead_until_a_request_waits(transactional_db, monkeypatch, place, stored):
    batch, decided = run_with_a_request_at(place), []

    def record_and_count(*arguments):
        screening.record_verdicts(*arguments)
        decided.append(batch.payments.exclude(status="screening").count())

    monkeypatch.setattr(screen, "record_verdicts", record_and_count)
    work("screen")

    assert decided == stored
    assert statuses(batch) == ["approved"] * place + ["needs_review"] + ["approved"] * (999 - place)


def test_open_queues_are_not_woken_by_rows_that_pass(transactional_db, monkeypatch):
    batch, waiting_when_woken = run_with_a_request_at(300), []

    def hear(*topics):
        if "queue" in topics:
            waiting_when_woken.append(batch.payments.waiting().count())

    monkeypatch.setattr(push, "changed", hear)
    work("screen")

    assert set(waiting_when_woken) == {1}


def test_a_busy_vendors_first_rows_wait_until_its_past_has_been_added_up(transactional_db, monkeypatch):
    imported(*(f"Harbor Paper,{n * 7919},{20 + n}.13,2024-10-{n % 28 + 1:02},Paper" for n in range(60)))
    run_up = [f"Harbor Paper,{n * 104729},{4100 + n * 9}.37,2025-03-03,Paper" for n in range(1, 9)]
    others = [f"Vendor {n},{n * 7919},{10 + n}.37,2025-03-03,Pallets" for n in range(400)]
    batch, first_rows = uploads.submit(file(others[0], *run_up, LARGE, *others[1:]), by=None), []

    def record_and_look(*arguments):
        screening.record_verdicts(*arguments)
        first_rows.append(statuses(batch)[:10])

    monkeypatch.setattr(screen, "record_verdicts", record_and_look)
    work("screen")

    assert first_rows == [["approved", *["screening"] * 8, "needs_review"], ["approved", *["needs_review"] * 9]]

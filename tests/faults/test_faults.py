"""`make test-faults` is this file with more rounds. FAULT_SEED picks another workload and order of faults."""

import math
import os
import time

import pytest

from tests.faults import faults
from tests.faults.trial import Trial

AT_LEAST = int(os.environ.get("FAULTS", "1"))  # for each way of running
SEED = int(os.environ.get("FAULT_SEED", "1"))


@pytest.mark.parametrize("way", ["embedded", "production"])
def test_nothing_is_lost_stuck_or_done_twice(way, tmp_path, capsys):
    kinds, began = faults.PRODUCTION if way == "production" else faults.EMBEDDED, time.monotonic()
    with Trial(tmp_path, production=way == "production", seed=SEED) as trial:
        trial.strike(kinds, rounds=math.ceil(AT_LEAST / len(kinds)))
        assert trial.broken_promises() == []
        if "FAULTS" in os.environ:
            with capsys.disabled():
                print(f"\n\n{way}, seed {SEED}, {time.monotonic() - began:.0f} s\n{trial.report()}")


def test_the_trial_fails_when_the_claim_on_work_is_taken_out(tmp_path):
    with Trial(tmp_path, production=False, seed=SEED, DJANGO_SETTINGS_MODULE="tests.faults.without_claims") as trial:
        assert any("Transcript" in fault and "repeats" in fault for fault in trial.broken_promises())

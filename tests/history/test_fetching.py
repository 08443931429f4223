"""Only part of history is fetched for a batch. It must give the findings that the whole would."""

from dataclasses import replace
from datetime import date, timedelta
from random import Random

import pytest

from compliance import checks, history
from compliance.checks import Past, Policy
from compliance.checks.past import RECENT
from compliance.checks.policy import VendorLimit
from compliance.models import Payment
from compliance.models.companies import FIRST, within
from tests.office import file, imported, screened

HEADER = "vendor,vendor_id,invoice,amount,date,memo,account,routing"
NAMES = ["Harbor Paper", "Consolidated Harbor Paper Mills", "Linden Freight", "Redacted", "Ashby Steel", "Oak Advisory"]
STRANGERS = [
    "Harbour Paper",
    "CONSOLIDATED HARBOR PA",
    "Linden Frieght",
    "Vantage Holdings",
    "Oak Advisory Group",
    "Ashby",
]


def rows(random, count, names, days):
    """Crowded on purpose: few vendors, amounts and numbers, so that every bound on fetching is passed."""
    for _ in range(count):
        [name] = random.choices(names, [1 / (rank + 1) ** 1.5 for rank in range(len(names))])
        person = random.randrange(30) if name == "Redacted" else len(name)
        number = random.choice([random.randrange(20_000, 20_400), random.randrange(10**6), 7741])
        invoice = random.choice(["{}", "{}", "{}", "{}-A", "INV {}", ""]).format(number)
        amount = random.choice([45, 45, 45, 45.05, 54, -45, 6000, 9900, 10_400, random.randrange(1, 900_000) / 100])
        memo = random.choice(["", "Paper", "Misc", f"Invoice {number}"])
        account = random.choice(["", 5000 + len(name), 5000 + len(name), random.randrange(5000, 5200)])
        day = date(2025, 3, 3) + timedelta(random.randint(*days))
        yield f"{name},{person},{invoice},{amount},{day},{memo},{account},021000021"


def said(verdict):
    findings = [(f.check, f.reason, f.rejects, [match.id for match in f.matches]) for f in verdict.findings]
    return verdict.entry.row, verdict.routine, findings


@pytest.mark.parametrize("seed", range(4))
def test_what_is_fetched_gives_the_findings_that_all_of_history_gives(seed, transactional_db):
    random, policy = Random(seed), Policy()
    imported(*rows(random, 3000, NAMES, (-400, -1)), header=HEADER)
    screened(*rows(random, 60, NAMES, (-5, 0)), header=HEADER)
    entries = file(*rows(random, 150, [*NAMES[:2], *STRANGERS, *NAMES[2:]], (-2, 5)), header=HEADER).entries()
    stored = history.entries_of(Payment.objects.exclude(status="rejected").order_by("pk"))
    everything = Past([replace(entry, batch=0) for entry in stored])  # as if unstored, so the checks add them up

    fetched = history.past_for(entries, policy, before=None)

    assert len(fetched.payments) < len(everything.payments)
    some, whole = (list(map(said, checks.screen(entries, past, policy))) for past in (fetched, everything))
    assert some == whole
    for count in (1, 2, 3, 5, 20):
        opening, ready = history.past_for_first(count, entries, policy, before=None)
        assert len(opening.payments) < len(fetched.payments)
        ahead = [said(verdict) for verdict in checks.screen(entries, opening, policy) if verdict.entry in ready]
        assert ahead == [verdict for entry, verdict in zip(entries, whole, strict=True) if entry in ready]
    assert 0 < len(ahead) < count


def test_of_a_busy_vendor_only_a_payment_over_the_limit_goes_ahead(db):
    imported(*(f"Harbor Paper,{n * 7919},{40 + n},2025-02-{n % 28 + 1:02},Paper" for n in range(RECENT)))
    _, large = entries = file("Harbor Paper,1,45,2025-03-03,Paper", "Harbor Paper,2,12000,2025-03-03,Ink").entries()
    own_limit = VendorLimit(vendor=large.vendor, currency="USD", amount=20_000, expires=date(2099, 1, 1))

    assert history.past_for_first(2, entries, Policy(), before=None)[1] == {large}
    assert history.past_for_first(2, entries, Policy(vendor_limits=[own_limit]), before=None)[1] == set()


def test_payments_from_many_files_are_fetched_together_and_each_names_its_own(db, django_assert_num_queries):
    files = [f"week-{week}.csv" for week in range(1, 6)]
    for number, name in enumerate(files):
        imported(f"Harbor Paper,1,{7000 + number},45,2025-03-03,,", header=HEADER, name=name)

    with within(FIRST), django_assert_num_queries(3):
        entries = history.entries_of(Payment.objects.order_by("pk"))

    assert [entry.file for entry in entries] == files

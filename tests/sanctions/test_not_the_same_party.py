import io
import zipfile

import pytest

from compliance.actions import decisions, releases, returns, sanctions, withdrawal
from compliance.actions.audit import ChangedMeanwhile
from compliance.exports import evidence
from tests.approvals.desk import hold
from tests.office import LARGE, checks_of, released, rows_of, screened, seen, set_policy, statuses
from tests.sanctions.lists import OFAC_XML, SDN, US_CSV

FIRST, NEXT = "Comex Ltd,CX-9034,2200.00,2025-03-03,Valves", "Comex Ltd,CX-1288,310.00,2025-04-07,Seals"


@pytest.fixture
def listed(reviewer, colleague):
    sanctions.load_list(b"name\nComex Ltd\nComexx\nCommex SA\n", "names.csv", by=None)


@pytest.fixture
def payment(listed):
    return screened(FIRST).payments.get()


def test_the_audit_page_says_in_words_what_was_cleared(payment, reviewer, auditor, signed_in):
    decisions.approve(seen(payment), by=reviewer, note="A plumber in Leeds", not_same_party=True)

    page = signed_in(auditor).get("/audit/").text

    assert "Not the party that the list names has as “Comex Ltd”" in page
    assert "listed_name" not in page


def test_one_tick_clears_every_entry_that_matched(payment, reviewer):
    assert len(payment.findings.get().facts["entries"]) == 3

    decisions.approve(seen(payment), by=reviewer, note="A plumber in Leeds", not_same_party=True)

    assert released(payment.batch, reviewer) == ["CX-9034"]
    assert statuses(screened(NEXT)) == ["approved"]


def test_without_the_tick_the_payment_goes_and_the_next_one_is_asked_about(payment, reviewer):
    decisions.approve(seen(payment), by=reviewer, note="A plumber in Leeds")

    assert released(payment.batch, reviewer) == ["CX-9034"]
    assert checks_of(screened(NEXT).payments.get()) == ["sanctions"]


def test_the_first_approvers_tick_counts_once_the_second_has_approved(listed, reviewer, colleague):
    set_policy(second_approval_limit=1000)
    payment = screened(FIRST).payments.get()
    decisions.approve(seen(payment), by=reviewer, note="A plumber in Leeds", not_same_party=True)
    assert statuses(screened(NEXT)) == ["needs_review"]

    decisions.approve(seen(payment), by=colleague, note="Agreed")

    assert statuses(screened("Comex Ltd,CX-7751,95.00,2025-05-05,Taps")) == ["approved"]


def test_the_first_approvers_reason_is_in_the_evidence(listed, reviewer, colleague):
    set_policy(second_approval_limit=1000)
    payment = screened(FIRST).payments.get()
    decisions.approve(seen(payment), by=reviewer, note="A plumber in Leeds")
    decisions.approve(seen(payment), by=colleague, note="Agreed")

    [row] = rows_of(zipfile.ZipFile(io.BytesIO(evidence.pack(payment.batch))).read("decisions.csv"))

    assert (row["First approver's note"], row["Note"]) == ("A plumber in Leeds", "Agreed")


def test_what_passed_on_a_tick_returns_to_review_when_its_approval_is_reopened(payment, reviewer):
    decisions.approve(seen(payment), by=reviewer, note="A plumber in Leeds", not_same_party=True)
    later = screened(NEXT)

    decisions.reopen(seen(payment), by=reviewer)

    assert (statuses(later), checks_of(later.payments.get())[0]) == (["needs_review"], "sanctions")


def test_a_tick_outlasts_the_correction_of_its_row_but_not_the_withdrawal_of_the_run(payment, reviewer):
    decisions.approve(seen(payment), by=reviewer, note="A plumber in Leeds", not_same_party=True)

    corrected = screened(FIRST.replace("2200.00", "2020.00"), replaces=payment.batch)
    assert "sanctions" not in checks_of(corrected.payments.get())

    withdrawal.withdraw(corrected, by=reviewer)
    assert checks_of(screened(NEXT).payments.get()) == ["sanctions"]


@pytest.mark.parametrize("was_not_sent", [False, True])
def test_a_tick_does_not_come_back_with_the_file_of_a_withdrawn_run(was_not_sent, payment, reviewer):
    decisions.approve(seen(payment), by=reviewer, note="A plumber in Leeds", not_same_party=True)
    batch = screened(FIRST, LARGE, replaces=payment.batch)
    if was_not_sent:
        returns.mark_not_sent(releases.release(batch, by=reviewer), by=reviewer, reason="It is the listed party")
    withdrawal.withdraw(batch, by=reviewer)

    screened(FIRST, LARGE)

    assert checks_of(screened(NEXT).payments.get()) == ["sanctions"]


def test_a_hold_ends_a_tick(payment, reviewer, colleague):
    decisions.approve(seen(payment), by=reviewer, note="A plumber in Leeds", not_same_party=True)
    hold(payment, colleague)
    assert checks_of(screened(NEXT).payments.get()) == ["sanctions"]


def test_and_so_does_rejecting_the_row_that_corrected_its_own(payment, reviewer, colleague):
    decisions.approve(seen(payment), by=reviewer, note="A plumber in Leeds", not_same_party=True)
    corrected = screened(FIRST.replace("2200.00", "2020.00"), replaces=payment.batch).payments.get()
    decisions.reopen(seen(corrected), by=colleague)
    decisions.reject(seen(corrected), by=colleague, note="It is the listed party")
    assert checks_of(screened(NEXT).payments.get()) == ["sanctions"]


def test_what_passed_on_a_credits_tick_is_not_released_once_that_is_reopened(payment, reviewer):
    credit = screened(
        "Comex Ltd,CN-4,-60.00,2025-03-10,Refund", "Ashby Steel,A-7,95.00,2025-03-10,Bolts"
    ).payments.first()
    decisions.approve(seen(credit), by=reviewer, note="A plumber in Leeds", not_same_party=True)
    later = screened(NEXT)

    decisions.reopen(seen(credit), by=reviewer)

    with pytest.raises(ChangedMeanwhile):
        releases.release(later, by=reviewer)


def test_a_tick_follows_the_entry_through_editions_and_formats_and_covers_only_that_vendor(admin):
    listed = sanctions.load_list(SDN, "sdn.csv", by=admin)
    payment = screened("Teodor Ostravel,7,40,2025-03-03,Design").payments.get()
    decisions.approve(seen(payment), by=admin, note="Another date of birth", not_same_party=True)

    sanctions.remove_list(listed, by=admin)
    sanctions.load_list(OFAC_XML, "sdn.xml", by=admin)
    later = screened("Teodor Ostravel,388,52,2025-04-07,Design", "Teodor Dumari,915,61,2025-04-07,Design")
    assert statuses(later) == ["approved", "needs_review"]

    sanctions.load_list(US_CSV, "consolidated.csv", by=admin)
    assert statuses(screened("Teodor Ostravel,5120,73,2025-05-05,Design")) == ["needs_review"]

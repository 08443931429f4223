from functools import partial

import pytest
from django.urls import reverse

from compliance.actions import decisions, holds, releases, returns
from compliance.actions.audit import ChangedMeanwhile
from compliance.checks import Policy
from compliance.exports.verification.record import verify
from compliance.models.companies import within
from tests import office
from tests.approvals.desk import MIDDLE, SMALL, TOP, approve, awaited, day, deputy, hold, in_force, limit, one, refusal
from tests.office import ROUTINE, released, rule, screened, seen, statuses

LINES = ("Ashby Steel,A-1,620.00,2025-03-03,Beams", "Ashby Steel,A-1,590.00,2025-03-03,Plates")


def test_moving_a_bands_end_costs_no_approval_when_the_run_is_corrected(reviewer, colleague, finn):
    in_force(approval_rules=[rule(finn, over=1000, up_to=20_000)])
    first = screened(MIDDLE)
    approve(first.payments.get(), finn)
    in_force(approval_rules=[rule(finn, over=1000, up_to=30_000)])

    assert released(screened(MIDDLE, ROUTINE, replaces=first), reviewer) == ["A-1088", "88123"]


def test_a_correction_that_adds_a_line_to_an_approved_invoice_asks_again(reviewer, finn):
    in_force(approval_rules=[rule(finn, over=500)])
    first = screened(LINES[0])
    approve(first.payments.get(), finn)

    assert statuses(screened(*LINES, replaces=first)) == ["needs_review"] * 2


@pytest.mark.parametrize("dated", ["03-03", "03-10"])
def test_a_line_that_is_added_to_a_released_invoice_counts_with_it(dated, reviewer, finn):
    in_force(approval_rules=[rule(finn, over=1000)])
    releases.release(first := screened(LINES[0]), by=reviewer)

    corrected = screened(*(line.replace("03-03", dated) for line in LINES), replaces=first)

    assert awaited(corrected.payments.get(row=3)) == {"Finn"}


def test_and_with_a_released_line_that_the_correction_leaves_out(reviewer, finn):
    in_force(approval_rules=[rule(finn, over=1000)])
    releases.release(first := screened(LINES[0]), by=reviewer)
    assert awaited(one(LINES[1], replaces=first)) == {"Finn"}


def test_next_weeks_fee_under_the_same_number_is_no_line_of_the_released_one(reviewer, finn):
    in_force(approval_rules=[rule(finn, over=1000)])
    releases.release(first := screened(LINES[0]), by=reviewer)

    corrected = screened(LINES[0], LINES[0].replace("03-03", "03-10"), replaces=first)

    assert "approval_rule" not in office.checks_of(corrected.payments.get(row=3))


def test_a_new_rule_counts_at_release_the_lines_that_went_before(reviewer, finn):
    releases.release(first := screened(LINES[0]), by=reviewer)
    corrected = screened(*LINES, replaces=first)
    in_force(approval_rules=[rule(finn, over=1000)])

    with pytest.raises(ChangedMeanwhile, match="stopped 1 of"):
        releases.release(corrected, by=reviewer)


def test_a_new_rule_stops_at_release_an_invoice_whose_lines_only_add_up_to_it(reviewer, finn):
    batch = screened(*LINES)
    in_force(approval_rules=[rule(finn, over=1000)])

    with pytest.raises(ChangedMeanwhile, match="stopped 2 of"):
        releases.release(batch, by=reviewer)

    assert [awaited(payment) for payment in batch.payments.all()] == [{"Finn"}, {"Finn"}]
    decisions.approve(seen(*batch.payments.all()), by=finn)
    assert released(batch, reviewer) == ["A-1", "A-1"]


def test_what_a_new_rule_sends_back_is_in_its_approvers_queue_and_says_why(reviewer, finn, signed_in):
    payment = one(SMALL)
    in_force(approval_rules=[rule(finn, over=1000)])
    with pytest.raises(ChangedMeanwhile):
        releases.release(payment.batch, by=reviewer)

    page = signed_in(finn).get(reverse("queue")).text + signed_in(finn).get(payment.get_absolute_url()).text

    assert all(words in page for words in ("Back in review", "Waits for Finn", "approval rules or signing limits now"))


def test_the_day_after_the_last_a_deputy_approves_no_more_and_what_they_gave_stands(
    bands, admin, reviewer, colleague, finn, monkeypatch
):
    in_force(deputies=[deputy(reviewer, of=finn)])
    begun, untouched = screened(TOP, MIDDLE).payments.order_by("row")
    approve(begun, reviewer)
    tomorrow = day(1)

    monkeypatch.setattr(Policy, "today", lambda policy: tomorrow)

    assert "ask for someone else" in refusal(untouched, reviewer)
    assert approve(begun, admin, colleague) == "approved"
    assert released(begun.batch, reviewer) == ["7990"]


def test_lowering_the_limit_of_the_person_who_is_away_stops_what_their_deputy_approved(bands, admin, reviewer, finn):
    in_force(deputies=[deputy(reviewer, of=finn)])
    payment = one(MIDDLE)
    approve(payment, reviewer)
    in_force(signing_limits=[limit(finn, 15_000)])

    with pytest.raises(ChangedMeanwhile):
        releases.release(payment.batch, by=admin)


def test_a_release_that_was_not_sent_comes_back_under_the_rules_of_today(bands, reviewer, colleague, finn):
    payment = one(MIDDLE)
    approve(payment, finn)
    returns.mark_not_sent(releases.release(payment.batch, by=reviewer), by=reviewer, reason="The portal was down")
    in_force(approval_rules=[rule(colleague, over=10_000)])

    assert awaited(one(MIDDLE)) == {"Colin"}


def test_a_held_line_keeps_back_the_rest_of_its_invoice(reviewer):
    batch = screened(*LINES, ROUTINE)
    hold(batch.payments.get(row=2), reviewer)

    assert released(batch, reviewer) == ["88123"]


def test_an_invoice_that_was_paid_while_it_was_held_comes_back_as_a_duplicate(reviewer):
    payment = one(ROUTINE)
    hold(payment, reviewer)
    office.imported(ROUTINE.replace("03-03", "03-20"))

    holds.resume(seen(payment), by=reviewer)

    assert "duplicate" in office.checks_of(payment)


def test_rejecting_a_held_payment_frees_its_repeat_in_the_next_run(reviewer):
    hold(held := one(ROUTINE), reviewer)
    later = screened(ROUTINE.replace("03-03", "03-10"), SMALL, name="next.csv")
    before = statuses(later)[0]

    decisions.reject(seen(held), by=reviewer, note="It is in the next run")

    assert (before, statuses(later)[0]) == ("rejected", "needs_review")


def test_a_sister_company_cannot_pay_what_is_on_hold_here_unasked(admin, reviewer):
    hold(one(office.PAID), reviewer)

    with within(office.company("Birch GmbH")):
        assert office.checks_of(one(office.PAID)) == ["group_duplicate"]


def test_of_a_hold_and_the_last_approval_at_once_one_is_asked_to_look_again(bands, reviewer, finn):
    shown = seen(payment := one(MIDDLE))
    holding = partial(holds.hold, shown, by=reviewer, note="Disputed", until=day(3))

    held, approved = office.at_once(holding, partial(decisions.approve, shown, by=finn))

    assert isinstance(held, ChangedMeanwhile) != isinstance(approved, ChangedMeanwhile)
    assert statuses(payment.batch) == ["approved" if isinstance(held, ChangedMeanwhile) else "held"]


def test_a_rule_that_comes_while_the_file_is_being_written_stops_the_release(reviewer, finn, monkeypatch):
    batch, draft = screened(SMALL), releases._draft

    def overtaken(*arguments):
        in_force(approval_rules=[rule(finn, over=1000)])
        return draft(*arguments)

    monkeypatch.setattr(releases, "_draft", overtaken)
    with pytest.raises(ChangedMeanwhile, match="stopped 1 of"):
        releases.release(batch, by=reviewer)

    assert verify().faults == []

import re

import pytest

from compliance.actions import decisions, releases, returns, withdrawal
from compliance.actions.audit import ChangedMeanwhile, Refused
from compliance.actions.bank import exceptions
from compliance.exports.verification.record import verify
from compliance.intake.statements import BankReturn, Particulars
from compliance.intake.statements.reasons import reason_for
from compliance.models import Payment
from tests import office
from tests.bank import teller
from tests.bank.teller import RUN, books, bounced, debit, debits, payment, take_in, the_exception
from tests.intake import samples
from tests.intake.statements import made_up, writers

pytestmark = pytest.mark.usefixtures("transactional_db")
IN_A_FILE = [("Harbor Paper", 31240), ("Linden Freight", 9500), ("Birch Tools", 64010)]


def released_file(content, name, reviewer):
    office.set_policy(modes=dict.fromkeys(["first_account", "shared_account", "invalid_account", "new_vendor"], "off"))
    batch = office.screened_file(content, name)
    made = releases.release(batch, by=reviewer)
    assert made.count == batch.payments.count()
    return made


def name_of(release):
    return writers.text("OrgnlMsgId", re.search(r"<MsgId>(.*?)<", bytes(release.content).decode())[1])


def reissue(reviewer):
    again = teller.screened(RUN[:1])
    decisions.approve(office.seen(again.payments.get()), by=reviewer, note="The account is open again")
    return releases.release(again, by=None)


def test_a_return_on_a_statement_waits_for_a_person(reviewer, colleague):
    made = teller.released()
    books(*debits(), bounced(*RUN[1]))
    asked = the_exception()
    assert "The account is closed (AC04)" in asked.text
    assert payment("88123").status == "released"

    results = office.at_once(*(lambda by=by: exceptions.confirm(asked, [0], by=by) for by in (reviewer, colleague)))
    office.work()
    assert sorted(isinstance(each, ChangedMeanwhile) for each in results) == [False, True]
    assert (payment("88123").status, payment("88123").note) == ("returned", "The account is closed (AC04)")
    assert office.not_paid(made.batch, reviewer) == [("Linden Freight", "Void")]
    assert (teller.exceptions(), verify().faults) == ([], [])


def test_money_in_with_no_reason_may_be_a_refund(reviewer):
    teller.released()
    books(*debits(), debit(*RUN[1][:2], -9500, 2))
    with pytest.raises(Refused, match="reason"):
        exceptions.confirm(the_exception(), [0], by=reviewer)
    exceptions.close([the_exception().pk], by=reviewer, note="A refund")
    assert payment("88123").status == "released"


def test_a_return_that_was_marked_by_hand_is_not_asked_about_again(reviewer):
    teller.released()
    returns.mark_returned(payment("88123"), by=reviewer, reason="The bank rang")
    books(*debits(), bounced(*RUN[1]), last=9)
    assert teller.exceptions() == []


def test_an_old_return_is_not_taken_for_one_of_the_reissue(reviewer):
    first = teller.released(RUN[:1])
    returns.mark_returned(payment("HP-20417"), by=reviewer, reason="The bank rang")
    second = reissue(reviewer)
    books(debit(*RUN[0]), bounced(*RUN[0], 0), debit(*RUN[0], 1))
    asked = the_exception()
    assert "marked as returned already" in asked.text

    earlier = [[first.contents.get().pk] * 2]
    exceptions.confirm(asked, [asked.options.index(earlier)], by=reviewer)
    office.work()
    assert (payment("HP-20417").status, first.cleared, second.cleared, teller.exceptions()) == ("released", 1, 1, [])


def test_marking_a_payment_as_returned_to_have_it_paid_again_is_seen(reviewer):
    teller.released(RUN[:1])
    books(debit(*RUN[0]))
    returns.mark_returned(payment("HP-20417"), by=reviewer, reason="So they say")
    reissue(reviewer)
    books(debit(*RUN[0], 1), first=1)
    assert teller.exceptions() == [("twice", 31240)]
    exceptions.close([the_exception().pk], by=reviewer, note="The vendor will refund it")
    office.work()
    assert teller.exceptions() == []


@pytest.mark.parametrize("is_corrected", [False, True])
def test_and_when_its_first_reissue_was_withdrawn_or_corrected(is_corrected, reviewer):
    teller.released(RUN[:1])
    books(debit(*RUN[0]))
    returns.mark_returned(payment("HP-20417"), by=reviewer, reason="So they say")
    first = teller.screened(RUN[:1])
    if is_corrected:
        again = office.screened(f"{teller.row(*RUN[0])},Second try", header=f"{teller.HEADER},memo", replaces=first)
    else:
        withdrawal.withdraw(first, by=reviewer)
        again = teller.screened(RUN[:1])

    decisions.approve(office.seen(again.payments.waiting().get()), by=reviewer, note="The account is open again")
    releases.release(again, by=None)
    books(debit(*RUN[0], 1), first=1)

    assert teller.exceptions() == [("twice", 31240)]


def test_a_return_is_found_by_the_reference_that_went_out_whatever_a_correction_has_now(reviewer):
    def export(payments, **options):
        rows = (f"{teller.row(*each)},Goods,PAY70010{number}" for number, each in enumerate(payments))
        return office.screened(*rows, header=f"{teller.HEADER},memo,Payment ref", **options)

    teller.known_vendors()
    releases.release(first := export(RUN), by=None)
    export([("Birch Tools", "BT/990", 4100), *RUN], replaces=first)

    books(made_up.entry(9500, teller.day(1), end_to_end="PAY700101", return_reason=reason_for("AC04")))
    exceptions.confirm(the_exception(), [0], by=reviewer)

    assert Payment.objects.get(status="returned").invoice == "88123"


def test_a_file_is_not_marked_as_not_sent_while_a_debit_of_another_amount_is_like_it(reviewer):
    made = teller.released()
    books(made_up.entry(-104900, teller.day()))
    with pytest.raises(Refused, match="seems to have got release 1"):
        returns.mark_not_sent(made, by=reviewer, reason="The portal was down")


def test_a_payment_that_never_came_back_is_paid_twice_in_another_run_too(reviewer):
    teller.released(RUN[:1])
    books(debit(*RUN[0]))
    returns.mark_returned(payment("HP-20417"), by=reviewer, reason="So they say")
    later = teller.screened(RUN[:2])
    decisions.approve(office.seen(later.payments.waiting().get()), by=reviewer, note="The account is open again")
    releases.release(later, by=None)
    books(*(debit(*each, 1) for each in RUN[:2]), first=1)
    assert (teller.exceptions(), the_exception().batch) == ([("twice", 31240)], later)


def test_a_payment_that_the_bank_rejected_and_then_paid_is_paid_twice_by_its_reissue(reviewer):
    teller.released(RUN[:1])
    told = bounced(*RUN[0]).particulars._replace(file_reference="RUN-14")
    take_in(writers.pain002([BankReturn("payment", told, 31240, "EUR", teller.day())]))
    exceptions.confirm(the_exception(), [0], by=reviewer)
    reissue(reviewer)
    books(debit(*RUN[0]), debit(*RUN[0], 1))
    assert teller.exceptions() == [("twice", 31240)]


def test_the_recall_of_a_second_debit_leaves_the_payment_paid(reviewer):
    teller.released(RUN[:1])
    books(debit(*RUN[0]), debit(*RUN[0]))
    exceptions.close([the_exception().pk], by=reviewer, note="Recalled")
    books(bounced(*RUN[0]), first=1)
    with pytest.raises(Refused, match="paid this more than once"):
        exceptions.confirm(the_exception(), [0], by=reviewer)
    assert payment("HP-20417").status == "released"


def test_each_contra_of_a_bacs_file_may_be_a_debit(reviewer):
    payers = {"40051587654321": IN_A_FILE[:2], "40051511223344": [("Birch Tools", 700), ("Cole Timber", 4100)]}
    lines = [
        samples.bacs_line(*each, payer=payer)
        for payer, paid in payers.items()
        for each in (*paid, ("", sum(cents for _, cents in paid)))
    ]
    made = released_file(samples.bacs(lines), "run.txt", reviewer)
    contras = (made_up.entry(-cents, teller.day(), name="BACS")._replace(currency="GBP") for cents in (40740, 4800))
    books(*contras, currency="GBP")
    assert (made.cleared, teller.exceptions()) == (4, [])


def test_a_nacha_return_is_found_by_its_trace_number_and_told_once(reviewer):
    made = released_file(samples.ach([(22, name, cents) for name, cents in IN_A_FILE]), "run.ach", reviewer)
    trace = re.search(r"Linden Freight.{11}(\d{15})", bytes(made.content).decode())[1]
    told = Particulars(customer_reference=trace, return_reason=reason_for("R03"))
    take_in(writers.nacha_returns([BankReturn("payment", told, 9500, "USD", teller.day())]))
    exceptions.confirm(the_exception(), [0], by=reviewer)
    assert Payment.objects.get(status="returned").vendor == "Linden Freight"

    entries = (made_up.entry(amount, teller.day())._replace(currency="USD") for amount in (-104750, 9500))
    books(*entries, currency="USD", last=9)
    assert (made.cleared, teller.exceptions()) == (3, [])


@pytest.mark.parametrize(("whole", "returned"), [("file", 3), ("batch", 2)])
def test_a_status_report_may_reject_a_whole_file_or_block(whole, returned, reviewer):
    made = released_file(samples.pain_file(IN_A_FILE), "run.xml", reviewer)
    file, why = name_of(made), writers.tag("StsRsnInf/Rsn/Cd", "AM04")
    if whole == "file":
        take_in(writers.status_report(file + writers.tag("GrpSts", "RJCT") + why))
    else:
        take_in(
            writers.status_report(
                file, writers.tag("OrgnlPmtInfId", "BLOCK-0") + writers.tag("PmtInfSts", "RJCT") + why
            )
        )
    exceptions.confirm(the_exception(), [0], by=reviewer)
    assert Payment.objects.filter(status="returned").count() == returned
    assert ("not enough money" in made.not_sent) == (whole == "file")


def test_a_file_that_the_bank_has_paid_is_not_returned_by_the_rejection_of_its_copy(reviewer):
    made = released_file(samples.pain_file(IN_A_FILE), "run.xml", reviewer)
    take_in(writers.status_report(name_of(made) + writers.tag("GrpSts", "RJCT")))
    books(made_up.entry(-104750, teller.day()))
    with pytest.raises(Refused, match="The bank did get"):
        exceptions.confirm(the_exception(), [0], by=reviewer)

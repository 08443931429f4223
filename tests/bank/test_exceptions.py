import io
import json
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook

from compliance.actions import decisions, releases, returns
from compliance.actions.audit import ChangedMeanwhile, Refused
from compliance.actions.bank import exceptions, rules
from compliance.actions.bank.exceptions import OWN_RELEASE
from compliance.exports import evidence, period
from compliance.exports.verification import pack
from compliance.exports.verification.record import verify
from compliance.models import BankException, BankFile, BankLine, Event
from tests import office
from tests.api.caller import Caller, refusal
from tests.bank import teller
from tests.bank.teller import RUN, books, debit, debits, payment, the_exception
from tests.intake.statements import made_up, writers

ADDED = ("Harbor Paper", "HP-30999", 1200)
pytestmark = pytest.mark.usefixtures("transactional_db")
WAGES = ("March payroll", "", 880000)
EQUAL = [("Harbor Paper", invoice, 31240) for invoice in ("HP-20417", "KX-88350", "ZQ-5166")]


def reject(invoice, by):
    for decide in (decisions.reopen, decisions.reject):
        decide(office.seen(payment(invoice)), by=by, note="Not ours")


def equal_payments(reviewer):
    teller.known_vendors()
    batch = teller.screened(EQUAL)
    for waiting in batch.payments.waiting():
        decisions.approve(office.seen(waiting), by=reviewer, note="Three deliveries")
    return releases.release(batch, by=None)


def test_each_kind_reaches_the_reviewers_the_timeline_and_the_auditor(reviewer, signed_in):
    teller.known_vendors()
    more = [("Harbor Paper", "KX-88350", 17730), ("Linden Freight", "70411", 22260), ("Birch Tools", "QQ-95", 41800)]
    batch = teller.screened([*RUN, *more])
    reject("QQ-95", reviewer)
    releases.release(batch, by=None)
    books(
        *(debit(*RUN[0]), debit(*RUN[0], 1), debit(*RUN[1], account=teller.STRANGERS), debit(*RUN[2][:2], 94010)),
        *(debit(*more[0]), debit(*more[2]), debit(*WAGES)),
        last=5,
    )
    assert teller.exceptions() == [
        ("other_account", 9500),
        ("rejected", 41800),
        ("twice", 31240),
        ("other_amount", 94010),
        ("never_released", 880000),
        ("not_paid", 22260),
    ]
    assert reviewer.alerts.get().text.startswith("Paid to another account: €95.00, and 3 more.")
    client = signed_in(reviewer)
    assert "Paid twice" in client.get("/bank/").text
    assert not reviewer.alerts.exists()
    for exception in BankException.objects.all():
        assert exception.text in client.get(exception.get_absolute_url()).text
    pane = client.get(payment("HP-20417").get_absolute_url()).text
    assert all(words in pane for words in ("Cleared by the bank</strong> on", ": paid twice", "Look at it"))

    exceptions.close([BankException.objects.get(kind="twice").pk], by=reviewer, note="Recalled")
    made = evidence.pack(batch)
    with ZipFile(io.BytesIO(made)) as files:
        listed, decided = (office.rows_of(files.read(name)) for name in ("bank-exceptions.csv", "decisions.csv"))
    assert sorted(row["Reason"] for row in listed) == ["", "", "", "", "Recalled"]  # and nothing of the payroll
    assert [row["Invoice"] for row in decided if row["Cleared on"] == str(teller.day())] == ["HP-20417", "KX-88350"]
    assert (pack.verify(made).faults, verify().faults) == ([], [])
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(period.workbook(teller.day(), teller.day(1))))
    assert len(workbook.get_sheet_by_name("Bank exceptions").to_python()) == 1 + 6


def test_an_exception_is_closed_once_with_a_reason_and_stays_closed(reviewer, colleague):
    teller.released()
    books(*debits(RUN[:2]), debit(*WAGES), last=5)
    ids = list(BankException.objects.values_list("pk", flat=True))
    with pytest.raises(Refused, match="Give a reason"):
        exceptions.close(ids, by=reviewer, note=" ")
    results = office.at_once(
        *(lambda by=by: exceptions.close(ids, by=by, note="Known") for by in (reviewer, colleague))
    )
    assert sorted(isinstance(each, ChangedMeanwhile) for each in results) == [False, True]
    books(first=6, last=9, number=2)
    assert (teller.exceptions(), Event.objects.filter(kind="exception_closed").count()) == ([], 2)


def test_closing_all_of_a_kind_spares_those_that_came_after_the_page(reviewer, signed_in):
    books(debit(*WAGES), debit("Fees", "", 700))
    client = signed_in(reviewer)
    up_to = client.get("/bank/?kind=never_released").context["up_to"]
    books(debit("Quillon Advisory", "Q-1", 4400, 1), first=1)
    client.post("/bank/exceptions/close/", {"kind": "never_released", "up_to": up_to, "note": "Before we began"})
    assert teller.exceptions() == [("never_released", 4400)]


def test_whoever_released_a_file_cannot_answer_for_its_being_changed(reviewer, colleague):
    made = teller.released(RUN[:1], by=reviewer)
    books(debit(*RUN[0][:2], 32740))
    with pytest.raises(Refused, match="You made this release"):
        exceptions.close([the_exception().pk], by=reviewer, note="Fine")
    with pytest.raises(Refused, match="You made this release"):
        exceptions.confirm(the_exception(), [0], by=reviewer, note="Fine")
    exceptions.confirm(the_exception(), [0], by=colleague, note="The bank added its fee")
    assert made.cleared == 1


def test_nor_after_a_correction_for_a_rejected_payment_that_was_paid(reviewer, colleague):
    teller.known_vendors()
    batch = teller.screened()
    reject("BT/771", colleague)
    releases.release(batch, by=reviewer)
    teller.screened([*RUN, ADDED], replaces=batch)
    books(*debits())
    assert [exceptions.why_not_answer(the_exception(), by) for by in (reviewer, colleague)] == [OWN_RELEASE, ""]


@pytest.mark.parametrize("has_a_third", [True, False])
def test_nor_when_a_colleague_has_made_a_later_release_unless_nobody_else_can(has_a_third, reviewer, colleague):
    if has_a_third:
        office.person("Finn", "reviewer")
    teller.known_vendors()
    batch = teller.screened()
    reject("BT/771", colleague)
    releases.release(batch, by=reviewer)
    releases.release(teller.screened([*RUN[:2], ADDED], replaces=batch), by=colleague)
    books(debit(*RUN[2]))
    assert [bool(exceptions.why_not_answer(the_exception(), by)) for by in (reviewer, colleague)] == [has_a_third, True]


def test_a_payment_that_went_to_a_stranger_is_still_owed(reviewer):
    teller.released(RUN[:1])
    books(debit(*RUN[0], account=teller.STRANGERS), last=6)
    exceptions.close([the_exception().pk], by=reviewer, note="Fraud, reported")
    office.work()
    assert teller.exceptions() == [("not_paid", 31240)]


def test_a_late_debit_or_a_file_marked_as_not_sent_ends_the_wait(reviewer):
    made = teller.released()
    books(last=4)
    office.set_policy(clearing_days=4)
    office.work()
    assert teller.exceptions() == [("not_paid", 104750)]
    returns.mark_not_sent(made, by=reviewer, reason="The portal was down")
    office.work()
    assert teller.exceptions() == []

    late = ("Harbor Paper", "KX-88350", 17730)
    second = releases.release(teller.screened([late]), by=None)
    books(first=5, last=7, number=2)
    assert teller.exceptions() == [("not_paid", 17730)]
    books(debit(*late, 8), first=8, number=3)
    assert (teller.exceptions(), second.cleared) == ([], 1)
    with pytest.raises(Refused, match="The bank did get"):
        returns.mark_not_sent(second, by=reviewer, reason="I think so")


def test_the_bank_paying_a_file_that_is_marked_as_not_sent_stops_its_reissue(reviewer, colleague):
    made = teller.released(RUN[:1], by=colleague)
    returns.mark_not_sent(made, by=reviewer, reason="The portal was down")
    again = teller.screened(RUN[:1])
    decisions.approve(office.seen(again.payments.get()), by=reviewer, note="Pay it now")
    books(debit(*RUN[0]))
    assert "marked as never sent" in the_exception().text
    assert [exceptions.why_not_answer(the_exception(), by) for by in (reviewer, colleague)] == ["", OWN_RELEASE]
    with pytest.raises(ChangedMeanwhile):
        releases.release(again, by=None)


def test_a_person_says_which_of_several_equal_payments_the_bank_paid(reviewer, signed_in):
    equal_payments(reviewer)
    books(*(debit(*EQUAL[0], remittance="") for _ in range(2)), last=5)
    question, client = the_exception(), signed_in(reviewer)
    assert "The bank paid 2 of these" in client.get(question.get_absolute_url()).text
    with pytest.raises(Refused, match="paid 2, not 1"):
        exceptions.confirm(question, [0], by=reviewer)
    client.post(f"/bank/exceptions/{question.pk}/confirm/", {"unpaid": [1]})
    office.work()
    assert (the_exception().kind, the_exception().payment) == ("not_paid", payment("KX-88350"))


def test_a_question_goes_when_the_next_statement_settles_it(reviewer):
    made = equal_payments(reviewer)
    books(debit(*EQUAL[0], remittance=""))
    question = the_exception()
    books(*(debit(*EQUAL[0], 1, remittance="") for _ in range(2)), first=1)
    assert (made.cleared, teller.exceptions()) == (3, [])
    with pytest.raises(ChangedMeanwhile, match="no longer holds"):
        exceptions.confirm(question, [0], by=reviewer)


@pytest.mark.parametrize("as_one_sum", [False, True])
def test_what_the_bank_has_paid_around_the_gate_is_not_released_unseen(as_one_sum, reviewer):
    teller.known_vendors()
    books(made_up.entry(-104750, teller.day()) if as_one_sum else debit(*RUN[1]))
    exceptions.close([the_exception().pk], by=reviewer, note="Paid by hand")
    batch = teller.screened()
    with pytest.raises(ChangedMeanwhile):
        releases.release(batch, by=None)
    stopped = list(batch.payments.waiting())
    assert [office.checks_of(each) for each in stopped] == [["paid_already"]] * (3 if as_one_sum else 1)

    decisions.approve(office.seen(*stopped), by=reviewer, note="That was for another delivery")
    assert releases.release(batch, by=None).count == 3


@pytest.mark.parametrize("kept", [RUN, RUN[1:], [*RUN[:2], ("Birch Tools", "BT/771", 64000)]])
def test_an_export_that_the_bank_has_paid_whole_is_not_released_from_its_correction(kept, reviewer):
    teller.known_vendors()
    first = teller.screened()
    books(made_up.entry(-104750, teller.day()))
    batch = teller.screened([*kept, ADDED], replaces=first)

    with pytest.raises(ChangedMeanwhile):
        releases.release(batch, by=reviewer)

    assert office.released(batch, reviewer) == ["HP-30999"]
    assert verify().faults == []


@pytest.mark.parametrize("corrected", [None, [*RUN, ADDED], RUN[1:]])
def test_sending_the_original_file_in_place_of_the_release_is_seen(corrected, reviewer, colleague):
    teller.known_vendors()
    batch = teller.screened()
    reject("BT/771", reviewer)
    releases.release(batch, by=colleague)
    if corrected:
        teller.screened(corrected, replaces=batch)
    books(made_up.entry(-104750, teller.day()))
    assert (the_exception().kind, "as it was uploaded" in the_exception().text) == ("rejected", True)
    assert [exceptions.why_not_answer(the_exception(), by) for by in (reviewer, colleague)] == ["", OWN_RELEASE]


def test_a_rule_takes_a_second_person_and_keeps_what_it_took_when_it_ends(admin, reviewer, signed_in):
    books(debit(*WAGES), debit("Quillon Advisory", "Q-1", 4400))
    told = {"name": "Payroll", "words": "payroll", "most": "9000", "currency": "EUR"}
    signed_in(admin).post("/bank/rules/add/", told)
    proposal = admin.proposals.get()
    assert ["Open exceptions that it takes", "1, of €8,800.00 in all", "0"] in proposal.differences
    assert len(teller.exceptions()) == 2
    office.sign(proposal, reviewer)
    office.work()
    assert teller.exceptions() == [("never_released", 4400)]

    rule = BankLine.objects.get(state="set_aside").rule
    assert "1 · €8,800.00" in signed_in(reviewer).get("/bank/rules/").text
    assert "Set aside: Payroll" in signed_in(reviewer).get("/bank/entries/", {"rule": rule.pk}).text
    rules.end(rule, by=reviewer)
    books(debit(*WAGES, 1), first=1)
    assert teller.exceptions() == [("never_released", 880000), ("never_released", 4400)]


@pytest.mark.parametrize("told", [{}, {"words": "a-"}, {"account": "Tax"}])
def test_a_rule_that_would_take_nearly_anything_is_refused(told):
    with pytest.raises(Refused):
        rules.add(rules.NewRule(name="All", most=100, currency="EUR", **told), by=None)


def test_a_statement_or_exception_that_is_edited_in_the_database_is_noticed():
    books(debit(*WAGES))
    BankFile.objects.update(content=b"")
    BankException.objects.update(state="closed")
    assert len(verify().faults) == 2


def test_a_program_imports_a_statement_and_answers_its_exceptions(reviewer):
    made, caller = teller.released(), Caller(reviewer)
    data = writers.mt940([teller.statement(*debits(RUN[:2]), debit(*RUN[2][:2], 65510), debit(*WAGES))])

    def send(content):
        return caller.client.post("/api/v1/statements", {"file": io.BytesIO(content)})

    assert [send(data).status_code for _ in range(2)] == [202, 200]
    assert "date_order=dmy" in send(b"Date,Amount\n03/04/2025,-5\n").json()["detail"]
    assert caller.get("/bank").json()["matching"]
    office.work()
    changed, unknown = caller.every("/exceptions")
    assert (changed["kind"], changed["options"], unknown["amount"]) == (
        "other_amount",
        [[payment("BT/771").pk]],
        "8800.00",
    )
    assert refusal(caller.post(f"/exceptions/{unknown['id']}/confirm", {"options": [0], "note": "x"})) == (
        422,
        "refused",
    )
    assert caller.post(f"/exceptions/{unknown['id']}/close", {"note": "Wages"}).json()["state"] == "closed"
    caller.post(f"/exceptions/{changed['id']}/confirm", {"options": [0], "note": "With the fee"})
    assert caller.get(f"/payments/{payment('BT/771').pk}").json()["cleared_on"] == str(teller.day())
    assert caller.get(f"/batches/{made.batch_id}/releases").json()[0]["cleared"] == 3
    assert made_up.ACCOUNT not in json.dumps(caller.get("/bank").json())

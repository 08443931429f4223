import re
from html import unescape

import pytest
from django.urls import reverse

from compliance import history, intake
from compliance.actions import decisions, look_back, releases, returns, sample, withdrawal
from compliance.dispatch import jobs
from compliance.models import Job, LookBack, Repeat
from compliance.tasks import look_back as task
from tests import office
from tests.office import PAID, REPEAT, imported

HTMX = {"HX-Request": "true"}
STEEL = ["=Ashby Steel,A-1088,8200.15,2023-06-05,Beams", "=Ashby Steel Ltd,A1088 COPY,8200.15,2025-01-06,Beams"]


@pytest.fixture
def rita(reviewer, signed_in):
    return signed_in(reviewer)


def look(client):
    client.post(reverse("start_look_back"))
    office.work()
    return client.get(reverse("look_back"))


def mark(client, repeat, to):
    told = {"mark": to, "seen": repeat.as_seen}
    return client.post(reverse("mark_repeat", args=[repeat.pk]), told, headers=HTMX).text


def totals(page):
    return {
        (grade, str(mark)): total.amounts["USD"]
        for grade, by_mark in page.context["totals"].items()
        for mark, total in by_mark
        if total.count
    }


def test_it_is_totalled_by_grade_and_kept_without_running_again(rita, monkeypatch):
    imported(PAID, REPEAT, *STEEL)
    look(rita)
    monkeypatch.setattr(history, "look_back", None)

    page = rita.get(reverse("look_back"))

    assert totals(page) == {("certain", "open"): 131240, ("likely", "open"): 820015}
    assert [repeat.grade for repeat in page.context["repeats"]] == ["certain", "likely"]
    assert [each.amount for each in rita.get(reverse("look_back"), {"grade": "likely"}).context["repeats"]] == [820015]
    assert not Job.objects.exists()


def test_it_shows_progress_runs_once_for_two_people_and_outlives_its_worker(rita, auditor, signed_in):
    imported(PAID, REPEAT)
    for client in (rita, signed_in(auditor)):
        client.post(reverse("start_look_back"))
    lost = jobs.claim(jobs.due().filter(kind="look_back"))
    look_back.note_progress(lost, 1, 2)
    assert "Compared 1 of 2." in rita.get(reverse("look_back")).text

    jobs.revoke_all()
    with pytest.raises(jobs.LeaseLost):
        task.run(lost)
    office.work()

    assert (LookBack.objects.get().examined, Repeat.objects.count()) == (2, 1)


def test_a_mark_moves_the_total_is_on_record_and_can_be_taken_back(rita, manage):
    imported(PAID, REPEAT)
    look(rita)

    mark(rita, Repeat.objects.get(), "not_a_duplicate")
    assert totals(look(rita)) == {("certain", "not_a_duplicate"): 131240}
    assert "Not a duplicate" in rita.get(Repeat.objects.get().payment.get_absolute_url()).text

    mark(rita, Repeat.objects.get(), "open")
    assert totals(look(rita)) == {("certain", "open"): 131240}
    manage("verify_audit")


def test_a_pair_that_is_marked_keeps_its_place_in_a_list_of_the_open_ones(rita):
    imported(PAID, REPEAT, *STEEL)
    first, second = look(rita).context["repeats"]
    address, other = (f"{reverse('look_back')}?mark={name}" for name in ("open", "recovered"))
    live, other = (unescape(re.search(r'"page" data-region="(.+?)"', rita.get(a).text)[1]) for a in (address, other))

    assert "$1,312.40 to Harbor Paper is marked “Claimed”" in mark(rita, first, "claimed")

    assert list(rita.get(live, headers=HTMX).context["repeats"]) == [first, second]
    assert list(rita.get(address).context["repeats"]) == [second]
    assert list(rita.get(other, headers=HTMX).context["repeats"]) == []


def test_the_samples_pairs_are_tagged_and_give_no_all_clear_once_withdrawn(rita, admin):
    sample.load(by=admin)
    assert '<span class="tag">Sample</span>' in look(rita).text

    sample.withdraw(by=admin)

    assert "That look back has no pair to show" in rita.get(reverse("look_back")).text


def test_a_mark_on_what_a_colleague_has_just_marked_is_refused(rita, colleague, signed_in):
    imported(PAID, REPEAT)
    [on_both_screens] = look(rita).context["repeats"]

    mark(signed_in(colleague), on_both_screens, "claimed")

    assert "Colin has just marked it “Claimed”" in mark(rita, on_both_screens, "not_a_duplicate")
    assert Repeat.objects.get().mark == "claimed"


def test_a_credit_ends_an_open_pair_and_leaves_a_claimed_one_to_be_marked(rita):
    imported(PAID, REPEAT, *STEEL)
    mark(rita, look(rita).context["repeats"][1], "claimed")
    imported("Harbor Paper,CN-4,-1312.40,2025-04-01,Paid twice", "=Ashby Steel,CN-9,-8200.15,2025-04-01,Paid twice")
    assert "Look back again: your marks are kept" in rita.get(reverse("look_back")).text

    assert totals(look(rita)) == {("likely", "claimed"): 820015}


@pytest.mark.parametrize(
    ("number", "memo", "marked"), [("HP-977", "", "open"), ("CN-4", "For HP-977.", "open"), ("CN-4", "", "claimed")]
)
def test_a_credit_goes_to_the_pair_that_it_names_or_that_was_claimed(number, memo, marked, rita):
    imported(PAID, REPEAT, *(f"Harbor Paper,HP-977,1312.40,2025-06-{day},Toner" for day in (11, 27)))
    look(rita)
    mark(rita, Repeat.objects.get(payment__invoice="HP-977"), marked)
    imported(f"Harbor Paper,{number},-1312.40,2025-07-10,{memo}")

    assert [each.payment.invoice for each in look(rita).context["repeats"] if each.mark == "open"] == ["HP-20417"]


def test_a_mark_stays_when_a_later_import_takes_the_place_of_a_withdrawn_one(rita, admin):
    first = imported(PAID, REPEAT)
    mark(rita, look(rita).context["repeats"][0], "recovered")
    imported(PAID, REPEAT, office.ROUTINE)

    withdrawal.withdraw(first, by=admin)

    assert totals(rita.get(reverse("look_back"))) == totals(look(rita)) == {("certain", "recovered"): 131240}


def test_and_when_that_changes_the_order_of_two_of_one_day(rita, admin):
    first = imported(PAID)
    imported(PAID.replace("HP-20417", "HP20417A"))
    mark(rita, look(rita).context["repeats"][0], "recovered")
    imported(PAID, office.ROUTINE)

    withdrawal.withdraw(first, by=admin)

    assert [each.mark for each in look(rita).context["repeats"]] == ["recovered"]


def test_a_repeat_that_came_back_and_is_paid_again_is_to_be_looked_into_again(rita, reviewer):
    def pay(payment):
        decisions.approve(office.seen(payment), by=reviewer, note="It is owed")
        releases.release(payment.batch, by=reviewer)

    imported(PAID)
    repeat = office.screened(REPEAT).payments.get()
    decisions.reopen(office.seen(repeat), by=reviewer)
    pay(repeat)
    mark(rita, look(rita).context["repeats"][0], "recovered")

    returns.mark_returned(repeat, by=reviewer, reason="Recalled")
    pay(office.screened(REPEAT).payments.get())

    assert totals(look(rita)) == {("certain", "open"): 131240}


def test_looking_back_over_real_history_ticks_that_step_of_the_first_day(rita, admin, signed_in):
    look(rita)
    imported(PAID)
    before = signed_in(admin).get("/").context["steps"]["look_back"]
    look(rita)
    assert (before, signed_in(admin).get("/").context["steps"]["look_back"]) == (False, True)


def test_one_credited_repeat_is_not_plural(rita):
    imported(PAID, REPEAT, "Harbor Paper,CN-4,-1312.40,2025-04-01,Paid twice")
    assert "put 1 repeat right" in look(rita).text


def test_a_pair_goes_with_the_import_that_it_came_from(rita, admin):
    batch = imported(PAID, REPEAT)
    [repeat] = look(rita).context["repeats"]

    withdrawal.withdraw(batch, by=admin)

    assert totals(rita.get(reverse("look_back"))) == {}
    assert "no longer in the list" in mark(rita, repeat, "claimed")


@pytest.mark.parametrize(("format", "vendor"), [("csv", "'=Ashby Steel Ltd"), ("xlsx", "=Ashby Steel Ltd")])
def test_the_export_has_every_pair_with_its_mark_and_no_formula(rita, format, vendor):
    imported(PAID, REPEAT, *STEEL)
    mark(rita, look(rita).context["repeats"][1], "recovered")

    header, *rows = intake.read_table(rita.get(reverse("look_back_file", args=[format])).content, "look-back")

    _, steel = (dict(zip(header, row, strict=True)) for row in rows)
    wanted = {"Amount": "8200.15", "Mark": "Recovered", "Marked by": "Rita", "Vendor": vendor, "Earlier row": "4"}
    assert wanted.items() <= steel.items()

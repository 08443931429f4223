import re

import pytest
from django.urls import reverse

from compliance.actions import collaboration
from compliance.web.desk import queue
from compliance.web.desk.comparison import mark
from tests.office import LARGE, PAID, ROUTINE, imported, screened


@pytest.fixture
def listed(reviewer, signed_in):
    client = signed_in(reviewer)

    def vendors(**filters):
        page = client.get(reverse("queue"), filters, headers={"HX-Request": "true"})
        return re.findall(r'<strong class="clip">(.*?)</strong>', page.text)

    return vendors


@pytest.fixture
def batches(transactional_db):
    first = screened(LARGE, ROUTINE, "Initech,77,2500,2025-03-03,Urgent request")
    return first, screened(
        "Kato Tools,K-1,9000000,2025-03-03,Lathe,JPY", header="vendor,invoice,amount,date,memo,currency"
    )


def test_most_at_stake_comes_first_whatever_the_currency(batches, listed):
    assert listed() == ["Kato Tools", "Ashby Steel", "Initech"]


def test_filters_live_in_the_url(batches, listed, reviewer):
    collaboration.assign(batches[0].payments.get(vendor="Initech"), reviewer, by=reviewer)

    assert listed(batch=batches[1].pk) == ["Kato Tools"]
    assert listed(check="vague_memo") == listed(mine="true") == listed(most="2500") == ["Initech"]
    assert listed(q="ashby") == listed(least="2500.01", most="20000") == ["Ashby Steel"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        *((text, True) for text in ["müller (süd)", "MÜLLER", "r_7", "größe", "GRÖßE", "50%"]),
        *((text, False) for text in ["ü.l", "ü(", "m_l", "m%r", "\\", "nord r_7", "(Süd) Nordr"]),
    ],
)
def test_the_filter_takes_any_letter_case_and_no_pattern(text, found, listed):
    screened("MÜLLER (Süd) Nord,R_7,18200.00,2025-03-03,Größe 50%")
    assert bool(listed(q=text)) == found


def test_part_of_a_name_finds_the_vendor_in_any_letter_case(reviewer, signed_in):
    imported("MÜLLER BAU NORD,7,12.00,2025-03-03,Sand")
    for page in ("search", "vendors"):
        assert "MÜLLER BAU NORD" in signed_in(reviewer).get(reverse(page), {"q": "müller"}).text


def test_filters_that_make_no_sense_are_shown_as_faults(batches, reviewer, signed_in):
    page = signed_in(reviewer).get(
        reverse("queue"), {"least": "lots", "most": "1e99", "batch": "x", "payment": "9" * 40}
    )
    assert "Enter a number" in page.text


def test_a_long_queue_goes_on_from_where_a_page_ends(batches, listed, monkeypatch):
    monkeypatch.setattr(queue, "QUESTIONS", 2)
    assert listed() == ["Kato Tools", "Ashby Steel"]
    assert listed(**{"from": batches[0].payments.get(vendor="Initech").pk}) == ["Initech"]


def test_the_characters_that_differ_are_marked():
    assert mark("HP-20417", "HP-2O417") == (
        [("HP-2", False), ("0", True), ("417", False)],
        [("HP-2", False), ("O", True), ("417", False)],
    )


def test_a_duplicate_stands_beside_the_payment_that_its_reason_names(reviewer, signed_in):
    days = ("2025-01-06", "2025-03-01", "2025-05-20")
    imported(*(f"Harbor Paper,HP-20417,1312.40,{day},Copy paper" for day in days))
    payment = screened("Harbor Paper,HP-20417,1312.40,2025-03-03,Copy paper").payments.get()

    [shown] = signed_in(reviewer).get(payment.get_absolute_url()).context["evidence"]

    assert "on 1 March 2025" in shown.finding.reason
    assert [str(match.date) for match in shown.matches] == ["2025-03-01", "2025-01-06", "2025-05-20"]


def test_a_swap_and_a_missing_character_are_marked_as_such():
    assert mark("44064", "44046")[0] == [("440", False), ("64", True)]
    assert mark("44064", "4464") == ([("44", False), ("0", True), ("64", False)], [("44", False), ("64", False)])


def test_an_automatic_approval_shows_what_it_passed_and_not_what_could_not_run(reviewer, signed_in):
    imported(PAID)
    checked = signed_in(reviewer).get(screened(ROUTINE).payments.get().get_absolute_url()).context["checked"]
    assert "over_limit" in checked.passed
    assert {"sanctions", "bank_change"} <= checked.left_out.keys() - set(checked.passed)

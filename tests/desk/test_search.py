import pytest
from django.urls import reverse

from compliance.actions import sample
from compliance.models import Payment
from compliance.web import paging
from tests.office import HEADER, PAID, ROUTINE, imported

LEDGER = [
    "Penguin Print,PP-77120,3210.40,2025-02-03,Brochures,USD",
    "Penguin Print,PP-90311,75.00,2025-02-04,Flyers,USD",
    "Mueller Bau Nord,8,3210.40,2025-02-05,Sand,EUR",
    "O’Neil Plumbing,9,12.00,2025-02-06,Taps,USD",
    "O’Neil Plumbing,CN-2,-45.60,2025-02-07,Taps back,USD",
    "BP,RE/2026/0045,31.31,2025-02-08,Fuel,USD",
    "Gulf Pearl,10,12.345,2025-02-09,Dates,KWD",
    "Gulf Pearl,11,123456.00,2025-02-09,Tea,INR",
    "Gulf Pearl,INV-004812,1.00,2025-02-09,Mint,USD",
]
FOUND = {
    "77120": ["PP-77120"],
    "muller": ["8"],
    "nord müller": ["8"],
    "oneil": ["CN-2", "9"],
    "0045": ["RE/2026/0045"],
    "0048": ["INV-004812"],
    "bp 31.31": ["RE/2026/0045"],
    "bp fuel": ["RE/2026/0045"],
    "45.60": ["CN-2"],
    "-31.31": [],
    "KWD 12.345": ["10"],
    "1,23,456.00": ["11"],
    "$1,000": [],
    "3,210.40": ["8", "PP-77120"],
    "USD 3,210.40": ["PP-77120"],
    "3.210,40 €": ["8"],
    "penguin 3210.40": ["PP-77120"],
    "USD 3,210.40 penguin print": ["PP-77120"],
    "penguin flyers": ["PP-90311"],
    "penguin 903": ["PP-90311"],
    "penguin 12.00": [],
}


@pytest.fixture
def search(reviewer, signed_in):
    client = signed_in(reviewer)
    return lambda text, **query: client.get(reverse("search"), {"q": text, **query})


def test_a_payment_is_found_by_what_a_clerk_remembers_of_it(search):
    imported(*LEDGER, header=f"{HEADER},currency")
    assert {text: [each.invoice for each in search(text).context["payments"]] for text in FOUND} == FOUND


def test_the_box_over_a_list_takes_the_same_spellings(reviewer, signed_in):
    batch = imported(*LEDGER, header=f"{HEADER},currency")
    found = {"müller": ["8"], "o'neil": ["9", "CN-2"], "pp77120": ["PP-77120"], "0045": ["RE/2026/0045"]}

    def listed(text):
        page = signed_in(reviewer).get(reverse("batch_payments", args=[batch.pk]), {"q": text})
        return [each.invoice for each in page.context["payments"]]

    assert {text: listed(text) for text in found} == found


def test_a_whole_invoice_number_also_finds_its_copy(search):
    imported(LEDGER[0], LEDGER[0].replace("77120", "77120-COPY"), header=f"{HEADER},currency")
    assert [each.invoice for each in search("PP-77120").context["payments"]] == ["PP-77120", "PP-77120-COPY"]


def test_every_match_is_counted_and_can_be_reached(search):
    imported(*(f"Kestrel {chr(65 + n % 11) * 4},{n},{n}.00,2025-03-03,Kestrel parts" for n in range(1, 131)))

    pages = [search("kestrel", page=number) for number in (1, 2, 3)]

    assert len(pages[0].context["vendors"]) == 11
    assert "1 to 50 of 130" in pages[0].text
    assert 'href="?q=kestrel&amp;page=2"' in pages[0].text
    assert sorted(int(each.invoice) for page in pages for each in page.context["payments"]) == list(range(1, 131))


def test_matches_too_many_to_count_still_lead_on_to_the_last(search, monkeypatch):
    monkeypatch.setattr(paging, "PAGE", 1)
    imported(*(f"Harbor Paper,{n},{n}.00,2025-03-03,Gaskets" for n in range(1, 15)))
    assert "1 to 1 of at least 4" in search("gaskets").text
    assert "14 to 14 of 14" in search("gaskets", page=14).text


def test_the_sample_is_marked_and_leaves_nothing_once_withdrawn(search, admin, signed_in):
    sample.load(by=admin)
    own = imported("Initech Supplies,7,12.00,2025-03-03,Urgent request").payments.get()
    other = Payment.objects.filter(batch__name="sample-history.csv").earliest("pk")
    assert '<span class="tag">Sample</span>' in search(other.vendor).text

    sample.withdraw(by=admin)

    assert "Nothing matches" in search(other.vendor).text
    assert not signed_in(admin).get(reverse("vendors"), {"q": other.vendor}).context["vendors"]
    assert [vendor.name for vendor in search("initech").context["vendors"]] == ["Initech Supplies"]
    assert list(search("urgent").context["payments"]) == [own]

    imported("Harbor Paper Ltd,8,13.00,2025-03-03,Paper")
    assert [vendor.name for vendor in search("harbor").context["vendors"]] == ["Harbor Paper Ltd"]


@pytest.mark.parametrize("text", ["harbor", "hp 20417", "copy PAPER", "$1,312.40", "1312.4", "1.312,40"])
def test_one_search_finds_a_vendor_an_invoice_a_memo_and_an_amount(text, reviewer, signed_in):
    payment = imported(PAID, ROUTINE).payments.get(row=2)
    page = signed_in(reviewer).get(reverse("search"), {"q": text})
    assert list(page.context["payments"]) == [payment]


@pytest.mark.parametrize("text", ['"', "a AND", "NEAR(", "%", "'; --", "memo:*", "-", "9" * 150, "é́"])
def test_what_is_typed_into_search_is_never_a_query(text, reviewer, signed_in):
    imported(PAID)
    assert "Nothing matches" in signed_in(reviewer).get(reverse("search"), {"q": text}).text


def test_a_memo_is_found_once_however_long_ago_it_was_stored(reviewer, signed_in):
    memos = ["Gaskets", *["Paper"] * 5000, "Gaskets"]
    imported(*(f"Harbor Paper,{number},10.00,2025-03-03,{memo}" for number, memo in enumerate(memos, 1)))
    page = signed_in(reviewer).get(reverse("search"), {"q": "gaskets"})
    assert [payment.invoice for payment in page.context["payments"]] == ["5002", "1"]

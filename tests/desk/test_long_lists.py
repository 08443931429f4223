import html
import re

import pytest
from django.urls import reverse

from compliance.actions import alerts, decisions, invoices
from compliance.actions.audit import action
from compliance.intake import Unreadable
from compliance.models import Vendor
from compliance.web import paging
from compliance.web.desk import queue
from tests.approvals.desk import hold
from tests.intake.samples import reading_of
from tests.office import LARGE, imported, screened, seen
from tests.processes import ROOT


def link(page, words):
    found = re.search(rf'href="([^"#]*)[^"]*">{words}</a>', page.text)
    return found and html.unescape(found[1])


def test_each_list_gives_its_count_and_leads_through_every_row(admin, signed_in, monkeypatch):
    monkeypatch.setattr(paging, "PAGE", 2)
    monkeypatch.setattr(queue, "QUESTIONS", 2)
    for month in (1, 2, 3):
        imported(f"Harbor Paper,H{month},{month}1.00,2025-0{month}-03,Paper", name=f"{month}.csv")
    names = ("Ashby Steel", "Brook Glass", "Cole Timber")
    batch = screened(
        *(f"{name},{n},1820{n}.00,2025-03-03,Beams" for n, name in enumerate(names, 1)), "", "", "", "* End"
    )
    lists = {
        reverse("vendor", args=[Vendor.objects.get(name="Harbor Paper").pk]): (3, ["H1<", "H2<", "H3<"]),
        reverse("imports"): (3, ["1.csv", "2.csv", "3.csv"]),
        reverse("batch_payments", args=[batch.pk]): (3, names),
        reverse("batch_file", args=[batch.pk]): (4, ["Row 5:", "Row 8:"]),
        reverse("queue"): (3, [f'"clip">{name}' for name in names]),
    }
    client = signed_in(admin)
    for path, (count, rows) in lists.items():
        first = client.get(path)
        second = client.get(path + link(first, "Next"))
        assert (f"1 to 2 of {count}" in first.text, link(second, "Next")) == (True, None), path
        assert all((row in first.text) != (row in second.text) for row in rows), path


def test_only_the_one_pager_links_to_further_pages():
    onward = re.compile(r"page_number|[?&](?:page|before|after)=|querystring (?:page|before|after|from)=")
    assert [path.name for path in (ROOT / "templates").rglob("*.html") if onward.search(path.read_text())] == []


def test_alerts_past_the_first_three_are_counted(reviewer, signed_in):
    for number in range(5):
        action(alerts.tell)([reviewer.pk], f"Alert {number}", "")
    assert "to see 2 more" in signed_in(reviewer).get(reverse("alerts")).text


def test_one_more_problem_is_not_plural():
    with pytest.raises(Unreadable, match="There is 1 more problem"):
        reading_of(b"vendor,amount\nAcme,5\n" + b"Bolt,5x5\n" * 21).require_complete()


@pytest.mark.parametrize(
    ("payments", "words"),
    [("A", "A was"), ("AB", "A and 1 other payment were"), ("ABC", "A and 2 other payments were")],
)
def test_an_alert_names_one_payment_and_counts_the_others(payments, words):
    assert alerts.were_released(payments) == f"{words} released"


def test_files_that_a_message_has_no_room_for_are_counted():
    assert "And" not in invoices.in_words(["Damaged."] * 5)
    assert "Damaged. And 2 more: put these right" in invoices.in_words(["Damaged."] * 7)


def test_a_preview_says_how_much_of_the_file_it_shows(reviewer, signed_in):
    lines = [f"vendor,amount{',note' * 201}", *(f"Acme,{n}.00{',x' * 201}" for n in range(1, 9))]
    page = signed_in(reviewer).post(reverse("new_batch"), {"text": "\n".join(lines)})
    assert "the first 6 of 8" in page.text
    assert "the last 3 of 203 columns" in page.text


def test_a_date_has_a_label_where_a_phone_hides_the_headings():
    stacked = [
        text for path in (ROOT / "templates").rglob("*.html") if re.search(r'[" ]lead"', text := path.read_text())
    ]
    cells = [cell for text in stacked for cell in re.findall(r"<td\b.*?</td>", text, re.DOTALL)]
    dates = [cell for cell in cells if re.search(r">\s*{{ [\w.]*[._](date|day|at)\b", cell)]
    assert dates
    assert [cell for cell in dates if "data-label" not in cell] == []


def test_next_payment_keeps_to_the_queues_filter(reviewer, signed_in):
    batch = screened(LARGE, "Brook Glass,7,90000.00,2025-03-03,Panes", "Cole Steel,9,11000.00,2025-03-03,Rods")
    ashby, _, cole = batch.payments.order_by("row")
    client = signed_in(reviewer)
    address = f"{ashby.get_absolute_url()}?q=steel"
    assert f'href="{address}"' in client.get(reverse("queue"), {"q": "steel", "page": 1}).text

    decisions.approve(seen(ashby), by=reviewer, note="Ordered")
    onward = link(client.get(address), "Next payment")
    decisions.approve(seen(cole), by=reviewer, note="Ordered")

    assert onward == f"{cole.get_absolute_url()}?q=steel"
    assert link(client.get(onward), "Back to the queue") == "/queue/?q=steel"


def test_a_hold_leads_on_to_the_next_payment_too(reviewer, signed_in):
    held, other = screened(LARGE, "Brook Glass,7,90000.00,2025-03-03,Panes").payments.order_by("row")
    hold(held, reviewer)
    assert link(signed_in(reviewer).get(held.get_absolute_url()), "Next payment") == other.get_absolute_url()

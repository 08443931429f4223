"""More questions than fit a page, and more payments than a question lists."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_desk import VENDORS, large
from tests.browser.test_slips import delayed
from tests.processes import wait_for

TOWNS = ("Bath", "Derby", "Hull", "Leeds", "Ripon", "York")
MANY = [f"{town} {vendor}" for town in TOWNS for vendor in VENDORS][:27]


@pytest.fixture
def at_the_foot(ada):
    ada.upload(large(*MANY)).sees("Review 27 waiting").go("/queue/").page.locator("[data-row]").last.click()
    return ada.shows(MANY[24])


def test_the_keys_turn_the_page_and_a_decision_at_its_foot_goes_on_to_the_next(at_the_foot):
    ada = at_the_foot.press("j").shows(MANY[25]).has_queue(*MANY[25:])
    ada.press("k").shows(MANY[24]).has_queue(*MANY[:25])

    ada.press("x").press("j").sees("before you turn the page", "#notices").press("x")

    ada.press("a").shows(MANY[25]).has_queue(*MANY[:24], MANY[25])


def test_keys_that_come_while_the_page_turns_decide_nothing(at_the_foot):
    ada = at_the_foot
    with delayed(ada, "/queue/?page=2"):
        ada.press("j").press("a").press("Escape").press("r").page.keyboard.type("Duplic")
    ada.shows(MANY[25])
    expect(ada.page.get_by_label("Note")).to_be_focused()
    ada.page.keyboard.type("ate")

    expect(ada.page.get_by_label("Note")).to_have_value("Duplicate")
    ada.press("Enter").sees(f"to {MANY[25]}", "#notices").has_queue(MANY[26]).sees("26 waiting")


def test_an_unticked_payment_stays_out_of_the_decision_wherever_the_reviewer_goes(ada):
    ada.upload(large(*["Ashby Steel"] * 24, "Brook Glass")).sees("Review 25 waiting")
    ada.go("/queue/").shows("Ashby Steel").sees("And 13 more", "#pane")
    boxes = ada.page.locator("[data-together] [type=checkbox]")

    boxes.nth(2).uncheck()
    expect(ada.page.get_by_text("Your answer is for 23 of these 24 payments")).to_be_visible()
    ada.click("List them")
    expect(boxes).to_have_count(23)
    boxes.last.uncheck()
    ada.press("j").shows("Brook Glass").press("k").shows("Ashby Steel")
    expect(ada.page.locator("[data-together] [type=checkbox]:not(:checked)")).to_have_count(2)
    expect(ada.page.get_by_text("Your answer is for 22 of these 24 payments")).to_be_visible()
    expect(ada.page.get_by_text("Your answer is for all")).to_be_hidden()
    ada.press("x").press("b").sees("Decide 22 payments")

    ada.go("/queue/").shows("Ashby Steel").press("a").sees("Approved 22 payments").sees("3 waiting")
    ada.press("u").sees("(24 payments", "#pane").shows("Ashby Steel").press("a").sees("Approved 22 payments")


def test_an_unticked_payment_is_decided_alone_on_its_own_page(ada):
    ada.upload(large(*["Ashby Steel"] * 3)).sees("Review 3 waiting").go("/queue/").sees("(3 payments", "#pane")
    ada.page.locator("[data-together] [type=checkbox]").first.uncheck()

    ada.go("/payments/2/").press("r").page.keyboard.type("Only this\n")

    ada.sees("Rejected $49,000.00", "#notices")


def test_a_long_question_is_decided_whole_or_listed_whole(ada):
    ada.upload(large(*["Ashby Steel"] * 24, *["Brook Glass"] * 22, start=90000)).sees("Review 46 waiting")
    ada.go("/queue/").shows("Ashby Steel").sees("And 13 more", "#pane").press("a").sees("Approved 24 payments")

    ada.shows("Brook Glass").click("List them")
    expect(ada.page.locator("[data-together] [type=checkbox]")).to_have_count(21)


def test_a_payment_that_is_reopened_joins_its_question_on_an_open_page(site, ada, open_tab):
    ada.upload(large(*["Ashby Steel"] * 3)).sees("Review 3 waiting").go("/queue/").sees("(3 payments", "#pane")
    ada.page.locator("[data-together] [type=checkbox]").first.uncheck()
    ada.press("a").sees("Approved 2 payments")
    wait_for(lambda: not site.sql("SELECT 1 FROM compliance_job WHERE kind <> 'remind'"), "the agents")
    other = open_tab(site, storage_state=ada.page.context.storage_state()).go("/queue/").shows("Ashby Steel")

    ada.press("u")

    other.sees("(3 payments", "#pane")

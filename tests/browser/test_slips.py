"""Keys and clicks that come too soon, twice, or just after a colleague's."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.test_desk import VENDORS, large
from tests.processes import wait_for

# In the page itself, because Playwright can miss a request just after its routes change.
HOLD = """path => {
  const { open, send } = XMLHttpRequest.prototype;
  window.held = [];
  window.letGo = () => Object.assign(XMLHttpRequest.prototype, { open, send }) && held.forEach((go) => go());
  XMLHttpRequest.prototype.open = function (...parts) { this.isSlow = parts[1] === path; open.apply(this, parts); };
  XMLHttpRequest.prototype.send = function (body) {
    this.isSlow ? held.push(() => send.call(this, body)) : send.call(this, body);
  };
}"""
# In the request, because a live update would put the form's own field right again.
OUT_OF_DATE = """() => addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "post") detail.formData.set("seen", "1:99");
})"""
LIVE_UPDATE = """() => new Promise((resolve) => {
  document.getElementById("pane").addEventListener("htmx:afterSettle", () => setTimeout(resolve));
  document.dispatchEvent(new Event("visibilitychange"));
})"""


@contextmanager
def delayed(tab, path):
    """Requests for this path are answered only when the block ends. Gives a way to wait for the first."""

    def until_asked():
        wait_for(lambda: tab.page.evaluate("held.length"), "the request")

    tab.page.evaluate(HOLD, path)
    yield until_asked
    until_asked()
    tab.page.evaluate("letGo()")


@pytest.fixture
def desk(ada):
    return ada.upload(large(*VENDORS)).go("/queue/").has_queue(*VENDORS).shows(VENDORS[0])


def test_a_reason_typed_too_soon_decides_nothing_and_is_not_lost(desk):
    for place, slow in enumerate(["/payments/2/", "/decisions/approve/"]):
        with delayed(desk, slow) as until_asked:
            desk.press("a")
            until_asked()
            desk.press("r").page.keyboard.type("f")
        desk.shows(VENDORS[2 * place + 1]).page.keyboard.type("ake")

        expect(desk.page.get_by_label("Note")).to_have_value("fake")
        desk.has_queue(*VENDORS[2 * place + 1 :]).press("Enter").sees("Rejected $", "#notices")
        desk.shows(VENDORS[2 * place + 2])


def test_words_that_come_before_their_field_or_with_no_key_go_where_they_belong(desk):
    type_in = desk.page.keyboard.type

    with delayed(desk, "/decisions/approve/"):
        type_in("aha")
        desk.page.evaluate(LIVE_UPDATE)
        type_in("sked")
    expect(desk.shows(VENDORS[1]).page.locator(".pop input:focus")).to_have_value("asked")

    with delayed(desk.press("Escape"), "/decisions/confirm/"):
        type_in("xball agreed")
    expect(desk.page.locator("#confirm textarea")).to_have_value("all agreed")

    desk.click("Cancel")
    type_in("Paid already")
    expect(desk.page.locator("#pane").get_by_label("Note")).to_have_value("Paid already")
    desk.has_queue(*VENDORS[1:])


def test_after_escape_enter_in_a_note_rejects_nothing(desk):
    desk.press("r").press("Escape").press("n").page.keyboard.type("Ask Jack\nand Jill")

    expect(desk.page.get_by_label("Note")).to_have_value("Ask Jack\nand Jill")
    with delayed(desk, "/payments/1/comment/"):
        desk.click("Comment").page.evaluate(LIVE_UPDATE)
        expect(desk.page.get_by_role("button", name="Comment")).to_have_css("pointer-events", "none")
    desk.sees("and Jill", ".timeline").has_queue(*VENDORS)


def test_a_double_click_approves_once_and_can_be_undone(desk):
    box = desk.page.get_by_role("button", name="Approve").bounding_box()
    mouse = desk.page.mouse
    mouse.move(box["x"] + 20, box["y"] + 10)
    for count in (1, 2):  # the second comes when the next payment is there
        mouse.down(click_count=count)
        mouse.up(click_count=count)
        desk.shows(VENDORS[1])

    desk.sees("Approved $50,000.00", "#notices").press("u").shows(VENDORS[0]).has_queue(*VENDORS)

    with delayed(desk, "/decisions/approve/"):
        desk.page.get_by_role("button", name="Approve").evaluate("button => [button.click(), button.click()]")
    desk.shows(VENDORS[1]).sees("Approved $50,000.00", "#notices").click("Undo").has_queue(*VENDORS)


@pytest.fixture
def two_reviewers(site, ada, open_tab, tmp_path):
    rita = open_tab(site).join(ada.invite("Rita"), "Rita")
    (tmp_path / "run.csv").write_bytes(large(*VENDORS[:2]))
    site.manage("screen", tmp_path / "run.csv")
    return ada.go("/queue/").shows(VENDORS[0]), rita.go("/queue/").shows(VENDORS[0])


def test_a_colleagues_rejection_is_not_undone_by_a_click_that_was_meant_to_approve(two_reviewers):
    ada, rita = two_reviewers
    box = ada.page.get_by_role("button", name="Approve").bounding_box()
    rita.press("r").page.keyboard.type("Never ordered\n")
    ada.sees("Rejected by Rita", "#pane")

    ada.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    ada.sees("Rita has already rejected it", "#notices").click("Reopen").has_queue(VENDORS[1])
    ada.page.keyboard.type("I ordered it\n")
    rita.sees("Ada reopened $50,000.00 to Ashby Steel, which you had rejected: “I ordered it”", "#alerts")
    rita.go("/batches/").sees("Ada reopened", "#alerts").click("Dismiss")
    expect(rita.page.locator("#alerts form")).to_have_count(0)


def test_a_reason_for_a_hold_goes_on_as_a_note_when_a_colleague_decides(two_reviewers):
    ada, rita = two_reviewers
    ada.press("h").page.keyboard.type("Need to ")
    rita.press("r").page.keyboard.type("Never ordered\n")
    ada.sees("Rejected by Rita", "#pane").page.keyboard.type("ask Dave")

    expect(ada.page.get_by_label("Note")).to_have_value("Need to ask Dave")
    ada.has_queue(VENDORS[1])


def test_the_slower_of_two_reviewers_is_answered_and_keeps_what_they_typed(two_reviewers):
    ada, rita = two_reviewers
    ada.press("r").page.keyboard.type("Never ordered")
    rita.press("a")
    ada.sees("Approved by Rita", "#pane")

    ada.press("Enter").sees("Rita has already approved it", "#notices")

    expect(ada.page.get_by_label("Note")).to_have_value("Never ordered")


def test_the_next_payment_shows_before_the_server_answers_and_a_refusal_brings_this_one_back(desk):
    cover, page = desk.page.locator("#ahead"), desk.page
    wait_for(lambda: page.evaluate("performance.getEntriesByName(`${origin}/payments/2/`).length"), "the picture")
    page.get_by_label("Note").fill("Looked at")
    page.evaluate(OUT_OF_DATE)

    with delayed(desk, "/decisions/approve/"):
        desk.click("Approve")
        expect(cover).to_be_visible()
    expect(cover).to_be_hidden()
    expect(desk.shows(VENDORS[0]).page.get_by_label("Note")).to_have_value("Looked at")

    with delayed(desk, "/payments/2/"):
        page.get_by_role("button", name="Comment").focus()
        desk.press("j")
        expect(cover).to_be_visible()
        expect(page.locator("#pane :focus")).to_have_count(0)  # or Enter would press a button that nobody can see
    desk.shows(VENDORS[1])
    expect(cover).to_be_hidden()

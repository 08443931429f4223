import re

from playwright.sync_api import expect

from tests.browser.tab import NARROW
from tests.office import table

VENDORS = ["Ashby Steel", "Brook Glass", "Cole Timber", "Delta Hire", "Fern Design"]


def large(*vendors, start=50000):
    return table(
        *(
            f"{vendor},{start // 7 + place * 913},{start - place * 1000},2025-03-03,Goods"
            for place, vendor in enumerate(vendors)
        )
    )


def test_one_key_approves_and_moves_on_until_the_queue_is_clear(ada):
    ada.upload(large(*VENDORS)).click("Review 5 waiting").online().has_queue(*VENDORS)

    for vendor in VENDORS:
        ada.shows(vendor).press("a")

    ada.sees("Nothing in batch 1 is waiting")
    expect(ada.page).to_have_title("Queue · Countersign")
    ada.click("Summary")
    expect(ada.page.locator("#counts dd")).to_have_text(["5", "5", "0"])


def test_keys_move_reject_undo_tick_search_and_explain_themselves(ada):
    ada.upload(large(*VENDORS)).go("/queue/").has_queue(*VENDORS).shows(VENDORS[0])

    ada.press("j").press("j").press("k").shows(VENDORS[1])
    ada.press("r").page.keyboard.type("Never ordered, ask Jack\n")
    ada.shows(VENDORS[2]).has_queue(VENDORS[0], *VENDORS[2:])
    ada.press("u").shows(VENDORS[1]).has_queue(*VENDORS).sees("Never ordered, ask Jack", ".timeline")

    ada.press("x").press("j").shows(VENDORS[2]).press("x").press("b").sees("Decide 2 payments of $97,000.00 in all")
    ada.click("Reject 2").sees("Give a reason", "#confirm").click("Approve 2").has_queue(VENDORS[0], *VENDORS[3:])

    ada.press("?").sees("Reopen your last decision", "dialog[open]").press("Escape")
    ada.press("/").page.keyboard.type("fern\n")
    ada.has_queue("Fern Design")
    assert "q=fern" in ada.page.url


def test_a_half_written_note_and_the_selection_outlast_live_updates(site, ada, open_tab):
    rita = open_tab(site).join(ada.invite("Rita"), "Rita")
    ada.upload(large(*VENDORS[:3]))
    rita.go("/queue/").has_queue(*VENDORS[:3]).press("j").shows("Brook Glass").press("n").page.keyboard.type(
        "Waiting for the"
    )

    ada.go("/queue/").press("j").shows("Brook Glass").sees("Also open: Rita")
    rita.sees("Also open: Ada")
    ada.page.get_by_label("Note").fill("The order is on my desk")
    ada.click("Comment").sees("The order is on my desk", ".timeline").upload(large("Giant Cranes", start=90000))
    rita.has_queue("Giant Cranes", *VENDORS[:3]).sees("The order is on my desk", ".timeline").shows("Brook Glass")
    rita.page.keyboard.type(" delivery note")

    expect(rita.page.locator("[data-row][aria-current]")).to_contain_text("Brook Glass")
    expect(rita.page.get_by_label("Note")).to_have_value("Waiting for the delivery note")
    rita.press("Escape").press("j").shows("Cole Timber")
    expect(rita.page.get_by_label("Note")).to_have_value("")
    rita.press("k").shows("Brook Glass")
    expect(rita.page.get_by_label("Note")).to_have_value("Waiting for the delivery note")


def test_a_page_opens_one_socket_and_fetches_nothing_again_when_nothing_has_changed(ada):
    sockets, fetched = [], []
    ada.page.on("websocket", lambda socket: sockets.append(socket))
    ada.page.on("request", lambda request: request.resource_type == "xhr" and fetched.append(request.url))

    ada.go("/batches/").page.evaluate("fetch('/healthz')")

    assert (len(sockets), fetched) == (1, [])


def test_a_page_that_was_disconnected_ends_equal_to_a_fresh_one(site, ada, open_tab, tmp_path):
    ada.upload(large(*VENDORS[:3])).go("/queue/").has_queue(*VENDORS[:3]).sees("Transcript", "#pane")
    (tmp_path / "more.csv").write_bytes(large("Giant Cranes", start=90000))

    with ada.expecting_errors():
        site.kill()
        ada.sees("The connection is lost")
        site.manage("screen", tmp_path / "more.csv")
        site.start()
        ada.has_queue("Giant Cranes", *VENDORS[:3]).online()

    def text():
        expect(ada.page.locator("[data-stream]")).to_have_count(0)
        return re.sub(r"<?\d+ min", "", ada.page.locator("body").inner_text())

    caught_up = text()
    ada.go("/queue/?payment=1")
    assert caught_up == text()


def test_related_payments_go_together_and_a_changed_account_asks_for_the_call(ada):
    ada.click("Try a sample").sees("Batch 1").go("/batches/3/").sees("have an invoice")
    ada.go("/queue/?check=split_payment").has_queue("Quill Consulting")
    ada.sees("3 payments, $21,975.00", "#pane").press("a").sees("Approved 3 payments").has_queue()

    ada.go("/queue/?check=bank_change").shows("Northgate Software").sees("+1 202 555 0143").press("a")
    ada.page.keyboard.type("Their controller\n")
    ada.sees("Approved $", "#notices").has_queue()


def test_on_a_phone_a_payment_opens_as_a_page_and_can_be_decided(site, open_tab):
    phone = open_tab(site, viewport=NARROW, has_touch=True, timezone_id="Asia/Tokyo").join(site.first_link, "Ada")
    phone.upload(large(*VENDORS[:2])).go("/queue/").has_queue(*VENDORS[:2]).page.locator("[data-row]").first.tap()

    phone.shows("Ashby Steel").online().click("Approve").sees("Approved by Ada", "#pane")
    phone.click("Next payment").shows("Brook Glass")

    dated = phone.go("/batches/1/payments/").page.locator("td.nowrap:visible").first
    assert "Dated" in dated.evaluate("cell => getComputedStyle(cell, '::before').content")

    stamp = phone.go("/batches/1/").page.locator("time").first
    hour = int(stamp.get_attribute("datetime")[11:13])
    expect(stamp).to_contain_text(f"{(hour + 9) % 24:02}:")


def test_the_keys_work_in_a_company_whose_number_has_a_zero(site, ada):
    site.sql("INSERT INTO compliance_company VALUES (10, 'Birch', '[]', false, '[]')")
    columns = "user_id, role, is_active, still_counts, in_a_group"
    roles = "compliance_membership"
    site.sql(f"INSERT INTO {roles} (company_id, {columns}) SELECT 10, {columns} FROM {roles}")
    ada.choose("/c/10/batches/new/", large(*VENDORS[:2])).confirm_upload()

    ada.go("/c/10/queue/").has_queue(*VENDORS[:2]).shows(VENDORS[0]).press("j").shows(VENDORS[1])

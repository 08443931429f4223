"""Every page is accessible in both themes, fits a phone, logs no error and asks no other host for anything."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.tab import NARROW, WIDE
from tests.office import HEADER, ROUTINE, table

AXE = Axe().axe_script
SERIOUS_VIOLATIONS = """async () => {
    const slight = axe._audit.rules.filter((rule) => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(slight.map((rule) => [rule.id, { enabled: false }]));
    return (await axe.run({ rules, resultTypes: ["violations"], preload: false })).violations;
}"""
PAGES = [
    "/",
    "/queue/",
    "/queue/?check=duplicate",
    "/queue/?check=bank_change",
    "/queue/?check=split_payment",
    "/queue/?check=invoice_mismatch",
    "/queue/?q=nothing",
    "/invoices/",
    "/invoices/1/",
    "/settings/employees/",
    "/payments/1/",
    "/batches/",
    "/batches/new/",
    "/batches/1/",
    "/batches/2/",
    "/batches/3/",
    "/batches/3/payments/",
    "/batches/2/summary/",
    "/batches/3/summary/",
    "/batches/2/release/",
    "/batches/3/release/",
    "/batches/3/file/",
    "/transcripts/",
    "/transcripts/3/",
    "/vendors/",
    "/vendors/5/",
    "/history/",
    "/history/new/",
    "/history/look-back/",
    "/search/?q=paper",
    "/audit/",
    "/settings/",
    "/settings/vendor-limits/",
    "/settings/sanctions/",
    "/settings/people/",
    "/settings/model/",
    "/settings/integrations/",
    "/account/",
    "/account/password/",
    "/account/two-factor/",
    "/account/two-factor/totp/activate/",
    "/sign-out/",
    "/api/docs",
]


def faults_of(tab):
    page, found = tab.page, []
    expect(page.locator("progress:visible")).to_have_count(0)
    if page.evaluate("!window.axe"):
        page.evaluate(AXE)
        page.add_init_script(AXE)  # for the later pages, since sending it takes as long as a run
    for theme, viewport in (("light", WIDE), ("dark", NARROW)):
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size(viewport)
        for violation in page.evaluate(SERIOUS_VIOLATIONS):
            found.append((page.url, theme, viewport["width"], violation["id"], violation["nodes"][0]["html"]))
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append((page.url, viewport["width"], "scrolls sideways"))
    return found


def test_the_pages_of_a_new_installation(site, open_tab):
    tab = open_tab(site)
    tab.page.goto("/sign-in/")
    found = faults_of(tab)
    tab.page.goto(site.first_link)
    found += faults_of(tab)
    tab.join(site.first_link, "Ada")
    for path in ("/", "/queue/", "/batches/", "/transcripts/", "/vendors/", "/history/"):
        found += faults_of(tab.go(path))
    found += faults_of(tab.choose("/batches/new/", table(ROUTINE, "Ashby,1,lots,2025-03-03,")).sees("cannot be read"))
    with tab.expecting_errors():
        tab.page.goto("/nowhere/")
        found += faults_of(tab.sees("There is no such page"))
    assert found == []


def test_large_sums_and_many_currencies_fit_a_phone(ada):
    rows = [f"Ashby Steel,A-1088,214072.51,2025-0{month}-03,Beams,USD" for month in (2, 3)]
    rows += [f"Brook Glass,{code}7,123456.00,2025-03-03,Panes,{code}" for code in ("EUR", "GBP", "CHF", "INR")]
    ada.page.set_viewport_size(NARROW)
    ada.import_history(table(*rows, header=f"{HEADER},currency"))
    assert ada.page.evaluate("document.documentElement.scrollWidth") == NARROW["width"]

    ada.go("/history/look-back/").click("Look back").sees("$214,072.51", "#totals")
    assert ada.page.locator("#totals .big").first.evaluate("figure => figure.getClientRects().length") == 1


def test_the_pages_of_a_working_one(ada):
    ada.click("Try a sample").sees("asks the human").go("/queue/?q=initech").shows("Initech").press("a").has_queue()
    ada.go("/batches/2/release/").click("Release 2 payments").sees("File for the bank")
    found = faults_of(ada.go("/queue/").press("x").press("b").sees("Decide 3 payments"))
    ada.go("/settings/").page.get_by_label("Review payments over").fill("4000")
    found += faults_of(ada.click("See what this would change").sees("Reviews a week"))
    ada.go("/history/look-back/").click("Look back").sees("looked back on")
    for path in PAGES:
        assert ada.page.goto(path).ok, path
        found += faults_of(ada)
    assert found == []

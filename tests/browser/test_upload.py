from playwright.sync_api import expect

from tests.model_server import ModelServer, Reply
from tests.office import LARGE, ROUTINE, table
from tests.processes import Site


def test_a_file_is_previewed_questioned_remapped_screened_and_released(ada):
    header = "Payee;Amount;Date;Text A;Text B"
    data = table("Linden Freight;95,00;03/02/2025;x;Pallets", "Ashby Steel;18.200,00;04/02/2025;y;Beams", header=header)
    ada.choose("/batches/new/", data)
    ada.page.locator("input[name=date_order][value=dmy]").check()
    ada.sees("$18,295.00").sees("3 Feb 2025").page.get_by_role("combobox", name="Memo").select_option(label="Text B")
    ada.sees("Pallets", "#preview").confirm_upload().click("Release")

    ada.sees("Ready for the bank").click("Release 1 payment").sees("Release 1: 1 payment, $95.00")
    with ada.page.expect_download() as download:
        ada.click("File for the bank")
    assert download.value.path().read_bytes() == table("Linden Freight;95,00;03/02/2025;x;Pallets", header=header)

    ada.choose("/batches/new/", table("Cole Timber;40,00;05/06/2025;z;Oak", header=header))
    ada.sees("As last time").sees("5 Jun 2025").sees("Oak", "#preview").confirm_upload()


def test_a_corrected_export_replaces_the_open_batch(ada):
    ada.upload(table(ROUTINE, LARGE, "Cole Timber,T-131,84000,2025-03-03,Trusses")).sees("Review 2 waiting")

    ada.choose("/batches/new/", table(ROUTINE, LARGE, "Cole Timber,T-131,840,2025-03-03,Trusses"))
    ada.sees("2 unchanged, 1 new or changed").click("Replace batch 1").sees("Review 1 waiting")

    ada.click("See what changed").sees("No longer in the run: 1")


def test_text_from_files_and_models_stays_text_and_an_answer_streams_in(tmp_path, open_tab):
    markup = "<img src=x onerror=alert(1)>"

    def answer(body):
        asked = "Why so large?" in str(body["messages"][-1])
        slowly = Reply("It is steel, and more steel. " * 200, pause=0.3)
        return slowly if asked else f"{markup} ![i](/x.png) [a](javascript:alert(1))"

    with (
        ModelServer(otherwise=answer) as model,
        Site(tmp_path, COUNTERSIGN_MODEL="openai/scripted", OPENAI_BASE_URL=model.url) as site,
    ):
        ada = open_tab(site).join(site.first_link, "Ada")
        ada.upload(table(f"{markup},1,18200,2025-03-03,{markup}"), name=f"{markup}.csv").sees("asks the human")
        for path in ("/batches/1/", "/batches/1/payments/", "/transcripts/", "/search/?q=img", "/audit/", "/queue/"):
            ada.go(path).sees(markup)
            expect(ada.page.locator("main img, main a[href^=javascript]")).to_have_count(0)

        ada.page.get_by_label("Your question").fill("Why so large?")
        ada.press("Enter").sees("It is steel, and", "[data-stream]")
        ada.page.goto("about:blank")

"""Whether pages and screening are slower for a company that is one of ten.

    python -m benchmarks.companies [--history ROWS]

Two servers hold the same company. On one, nine more companies each have a tenth as much history. They are given the
same work by turns, so that a machine whose speed varies slows both alike. It keeps nothing.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Browser, sync_playwright

from benchmarks.dashboard import Office
from benchmarks.ledger import Ledger
from benchmarks.screening import DAYS_A_FILE, FIRST_DAY
from tests.browser.tab import Tab
from tests.processes import Site, chromium

VISITS, SMALL_BATCHES, BATCHES = 100, 60, 20


def open_office(stack: ExitStack, browser: Browser, companies: int, history: int) -> Office:
    home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    site = stack.enter_context(Site(home, COUNTERSIGN_LEASE_SECONDS=""))
    office = Office(site, Tab(browser, site).join(site.first_link, "Ada"))
    office.tab.page.goto("about:blank")
    for number in range(2, companies + 1):
        office.http.post(
            "/settings/companies/add/", data={"own_name": "Company 1", "name": f"Company {number}", "currency": "USD"}
        )
        # Over all the first company's days, so that the checks across the group have to weigh it.
        theirs = Ledger(seed=number).csv(history // 10, FIRST_DAY, FIRST_DAY + timedelta(11 * DAYS_A_FILE))
        office.upload(theirs, f"/c/{number}/history/new/")
    office.upload(office.file(history, 10 * DAYS_A_FILE), "/history/new/")
    return office


def by_turns(turns: int) -> list[int]:
    return [which for turn in range(turns) for which in ((0, 1), (1, 0))[turn % 2]]


def report(work: str, one: list[float], ten: list[float]) -> None:
    low, middle, high = quantiles([b / a for a, b in zip(one, ten, strict=True)], n=4)
    times = f"{middle:.2f} times, and {low:.2f} to {high:.2f} in the middle half of {len(one)} pairs"
    print(f"{work}: {1000 * median(one):.0f} ms and {1000 * median(ten):.0f} ms; {times}", flush=True)


def measure(offices: list[Office], size: int) -> None:
    took: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    batches = {}
    for payments, turns in ((100, SMALL_BATCHES), (size, BATCHES)):
        for which in by_turns(turns):
            data, started = offices[which].file(payments, 3), time.perf_counter()
            batches[which] = offices[which].screen(data, pause=0.005)
            took[f"{payments:,} payments screened"][which].append(time.perf_counter() - started)
            offices[which].rest()
    pages = [office.pages(batches[which]) for which, office in enumerate(offices)]
    for which in by_turns(VISITS):
        for name, seconds in offices[which].visit([pages[which]()]).items():
            took[f"Page, {name}"][which].extend(seconds)
    for work, (one, ten) in took.items():
        report(work, one, ten)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--history", type=int, default=100_000, metavar="ROWS", help="a batch is a fiftieth")
    history = parser.parse_args().history
    with sync_playwright() as playwright, ExitStack() as stack:
        browser = playwright.chromium.launch(executable_path=chromium())
        measure([open_office(stack, browser, companies, history) for companies in (1, 10)], history // 50)


if __name__ == "__main__":
    main()

"""How quick the dashboard is with a million payments stored, on real processes and in a real browser.

    python -m benchmarks.dashboard [--payments ROWS]

It keeps nothing. With DATABASE_URL and REDIS_URL set, it makes a database of its own there and runs two workers.
"""

import argparse
import asyncio
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from random import Random
from statistics import median, quantiles
from urllib.parse import quote

import httpx2
from playwright.sync_api import sync_playwright
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.ledger import Ledger
from benchmarks.screening import DAYS_A_FILE, Calendar
from tests.browser.tab import Tab
from tests.processes import Site, chromium, wait_for

SOCKETS = 200
DECISIONS = 30
UPLOADS = 10
VISITS = 40
LONG = 900  # seconds
WATCH_MAIN_THREAD = """() => {
  window.longest = 0;
  const note = (tasks) => tasks.getEntries().forEach((task) => (longest = Math.max(longest, task.duration)));
  new PerformanceObserver(note).observe({ type: "longtask" });
}"""

# From a key until the next payment, or its picture, has been drawn.
TIME_TO_SHOW = """() => {
  const shown = () => document.querySelector("#ahead.shown") ?? document.querySelector("#pane [data-payment]");
  const before = shown();
  window.took = new Promise((resolve) => {
    const look = (key) => requestAnimationFrame(() =>
      shown() === before ? look(key) : setTimeout(() => resolve(performance.now() - key.timeStamp)));
    document.addEventListener("keydown", look, { once: true, capture: true });
  });
}"""

IS_READY = "id => document.querySelector(`#pane:not([aria-busy]) [data-payment]:not(#payment-${id})`)"


class Office:
    """A signed-in administrator, with a browser and a plain HTTP client."""

    def __init__(self, site: Site, tab: Tab) -> None:
        self.site, self.tab = site, tab
        self.ledger, self.calendar, self.random = Ledger(), Calendar(), Random(1)
        cookies = {cookie["name"]: cookie["value"] for cookie in tab.page.context.cookies()}
        headers, self.session = {"X-CSRFToken": cookies["csrftoken"]}, cookies["sessionid"]
        self.http = httpx2.Client(base_url=site.url, cookies=cookies, headers=headers, timeout=LONG, trust_env=False)

    def file(self, payments: int, days: int = 1) -> bytes:
        return self.ledger.csv(payments, *self.calendar.take(days))

    def upload(self, data: bytes, path: str = "/batches/new/") -> int:
        form = {"confirmed": "1", "previewed": sha256(data).hexdigest()}
        answer = self.http.post(path, data=form, files={"file": ("payments.csv", data)})
        return int(answer.headers["Location"].split("/")[-2])

    def screen(self, data: bytes, pause: float = 0.05) -> int:
        batch = self.upload(data)
        unscreened = f"SELECT 1 FROM compliance_batch WHERE id = {batch} AND state = 'screening'"
        wait_for(lambda: not self.site.sql(unscreened), "screening", LONG, pause)
        return batch

    def rest(self) -> None:
        wait_for(lambda: not self.site.sql("SELECT 1 FROM compliance_job WHERE kind <> 'remind'"), "the workers", LONG)

    def pages(self, batch: int) -> Callable[[], dict[str, str]]:
        """Gives a new round of addresses at each call, so that no page is measured on one lucky row."""
        theirs = f"compliance_payment WHERE batch_id = {batch} AND status = 'needs_review' ORDER BY row"
        stopped = self.site.sql(f"SELECT id, row, vendor, invoice, amount FROM {theirs}")

        def choose() -> dict[str, str]:
            pk, row, vendor, invoice, amount = self.random.choice(stopped)
            text = self.random.choice([vendor, invoice or vendor, f"{amount / 100:.2f}", "copy paper"])
            narrowed = self.random.choice(["check=duplicate", f"q={quote(vendor)}", "least=500&most=900"])
            return {
                "queue": f"/queue/?payment={pk}",
                "queue, filtered": f"/queue/?{narrowed}",
                "payment": f"/payments/{pk}/",
                "batch": f"/batches/{batch}/",
                "batch's payments": f"/batches/{batch}/payments/?page={row // 50 + 1}",
                "batch's payments, filtered": f"/batches/{batch}/payments/?{narrowed}",
                "search": f"/search/?q={quote(text)}",
                "overview": "/",
            }

        return choose

    def visit(self, rounds: Iterable[dict[str, str]]) -> dict[str, list[float]]:
        took = defaultdict(list)
        for addresses in rounds:
            for name, address in addresses.items():
                started = time.perf_counter()
                self.http.get(address).raise_for_status()
                took[name].append(time.perf_counter() - started)
        return took


def report(work: str, seconds: list[float], target: int) -> None:
    most = 1000 * quantiles(seconds, n=20, method="inclusive")[-1]
    figures = f"median {1000 * median(seconds):.0f} ms, 95% within {most:.0f} ms of {len(seconds)}"
    print(f"{work}: {figures}; target {target}, {'holds' if most <= target else 'MISSED'}", flush=True)


def upload_to_first_request(office: Office, watcher: Tab) -> list[float]:
    """From the click that confirms the preview until another browser's count of waiting payments has risen."""
    took = []
    for _ in range(UPLOADS):
        before = watcher.go("/queue/").page.title()
        confirm = office.tab.choose("/batches/new/", office.file(1000)).page.locator("button[name=confirmed]")
        confirm.wait_for()
        time.sleep(1)  # as a person reads the preview
        started = time.perf_counter()
        confirm.dispatch_event("click")
        watcher.page.wait_for_function("before => document.title !== before", arg=before)
        took.append(time.perf_counter() - started)
        office.rest()
    return took


def key_to_next_payment(tab: Tab, key: str) -> tuple[list[float], list[float]]:
    """Until it shows, and until it can be decided."""
    shows, ready = [], []
    page = tab.go("/queue/?check=over_limit").page
    for _ in range(DECISIONS):
        time.sleep(1)  # as a person reads a payment
        before = page.locator("#pane [data-payment]").get_attribute("data-payment")
        page.evaluate(TIME_TO_SHOW)
        started = time.perf_counter()
        tab.press(key)
        page.wait_for_function(IS_READY, arg=before)
        ready.append(time.perf_counter() - started)
        shows.append(page.evaluate("took") / 1000)
    page.goto("about:blank")
    return shows, ready


async def decision_to_sockets(office: Office) -> list[float]:
    """From sending a rejection until each socket has the hint that names the payment."""

    async def heard(socket: ClientConnection, topic: str) -> float:
        while f'"{topic}"' not in await socket.recv():
            pass
        return time.perf_counter()

    url = office.site.url
    cookie = {"Cookie": f"sessionid={office.session}"}
    address = f"{url.replace('http', 'ws')}/live/"
    sockets = [await connect(address, origin=url, additional_headers=cookie, proxy=None) for _ in range(SOCKETS)]
    waiting = f"SELECT id, version FROM compliance_payment WHERE status = 'needs_review' LIMIT {DECISIONS}"
    took = []
    for pk, version in office.site.sql(waiting):
        await asyncio.sleep(0.3)
        hearing = asyncio.gather(*(heard(socket, f"payment-{pk}") for socket in sockets))
        started = time.perf_counter()
        decision = {"seen": f"{pk}:{version}", "note": "Not ours"}
        await asyncio.to_thread(office.http.post, "/decisions/reject/", data=decision)
        took += [at - started for at in await asyncio.wait_for(hearing, 30)]
    await asyncio.gather(*(socket.close() for socket in sockets))
    return took


def beside_a_large_batch(office: Office, pages: Callable[[], dict[str, str]], size: int, watcher: Tab) -> None:
    large, small = office.file(size, 30), office.file(100)
    watcher.go("/queue/").page.evaluate(WATCH_MAIN_THREAD)
    newest = "SELECT size, state FROM compliance_batch ORDER BY id DESC LIMIT 1"

    def small_batch() -> float:
        wait_for(lambda: office.site.sql(newest) == [(size, "screening")], "the large batch", LONG)
        started = time.perf_counter()
        office.screen(small)
        return time.perf_counter() - started

    with ThreadPoolExecutor() as threads:
        started = time.perf_counter()
        screening, overtaking = threads.submit(office.screen, large), threads.submit(small_batch)
        took = office.visit(iter(lambda: None if screening.done() else pages(), None))
        whole, batch = time.perf_counter() - started, screening.result()
    for name, seconds in took.items():
        report(f"Page during a batch of {size:,}, {name}", seconds, 200)
    print(f"That batch took {whole:.0f} s. One of 100, sent meanwhile, took {overtaking.result():.1f} s.")
    [(burst,)] = office.site.sql(
        f"SELECT count FROM compliance_tally WHERE batch_id = {batch} AND status = 'needs_review'"
    )
    print(f"Its {burst:,} requests held an open queue's main thread for {watcher.page.evaluate('longest')} ms at most.")


def measure(office: Office, watcher: Tab, payments: int) -> None:
    def time_uploads(stored: int) -> None:
        report(
            f"Upload of 1,000 to the first request, {stored:,} stored", upload_to_first_request(office, watcher), 700
        )
        office.tab.page.goto("about:blank")

    def import_a_tenth() -> None:
        office.upload(office.file(payments // 10, DAYS_A_FILE), "/history/new/")

    import_a_tenth()
    time_uploads(payments // 10)
    watcher.page.goto("about:blank")
    for _ in range(8):
        import_a_tenth()
    pages = office.pages(office.screen(office.file(payments // 10, 30)))
    office.rest()
    for name, seconds in office.visit(pages() for _ in range(VISITS)).items():
        report(f"Page, {name}", seconds, 75)
    for key in "ja":
        shows, ready = key_to_next_payment(office.tab, key)
        report(f"The next payment shows after {key}", shows, 50)
        print(f"It can be decided after a median of {1000 * median(ready):.0f} ms.")
    with ThreadPoolExecutor() as threads:  # Playwright has this thread's event loop
        took = threads.submit(asyncio.run, decision_to_sockets(office)).result()
    report(f"A decision to {SOCKETS} sockets", took, 150)
    time_uploads(payments)
    beside_a_large_batch(office, pages, payments // 10, watcher)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--payments", type=int, default=1_000_000, metavar="ROWS", help="a large batch is a tenth")
    options = parser.parse_args()
    servers = os.environ.get("DATABASE_URL"), os.environ.get("REDIS_URL")
    print("PostgreSQL" if all(servers) else "SQLite", flush=True)
    with (
        tempfile.TemporaryDirectory() as home,
        Site(Path(home), production=all(servers), servers=servers, COUNTERSIGN_LEASE_SECONDS="") as site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium())
        tab = Tab(browser, site).join(site.first_link, "Ada")
        office, watcher = Office(site, tab), Tab(browser, site, storage_state=tab.page.context.storage_state())
        measure(office, watcher, options.payments)


if __name__ == "__main__":
    main()

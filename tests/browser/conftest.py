"""Real Chromium against real processes. These tests never touch the database themselves."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tab import Tab
from tests.processes import PATIENCE, Site, chromium

expect.set_options(timeout=PATIENCE * 1000 / 3)


@pytest.fixture(scope="module")
def browser():
    """For one module only, since Playwright holds this thread's event loop."""
    executable = chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"], env=dict(os.environ))


@pytest.fixture
def site(request, tmp_path, browser):
    with Site(tmp_path / "home", production=getattr(request, "param", "") == "production") as running:
        yield running


@pytest.fixture
def open_tab(browser):
    """Each is a browser of its own, with its own cookies."""
    tabs = []

    def new(site, **options):
        tabs.append(Tab(browser, site, **options))
        return tabs[-1]

    yield new
    for tab in tabs:
        tab.page.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def ada(open_tab, site):
    """The first account."""
    return open_tab(site).join(site.first_link, "Ada")

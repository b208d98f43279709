"""A real browser for tests of pages. They fail on a console error, or a request that leaves the machine."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

PROGRAM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def stays_local(url):
    parts = urlsplit(url)
    local_file = parts.scheme in ("file", "data", "blob", "about") and not parts.netloc
    return local_file or parts.hostname in ("127.0.0.1", "localhost", "::1")


@contextmanager
def launched():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=PROGRAM, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def chromium():
    # Not for the whole session: Playwright holds the thread's event loop while it is open.
    pytest.importorskip("playwright")
    if not PROGRAM:
        pytest.skip("needs chromium on PATH")
    with launched() as browser:
        yield browser


@pytest.fixture
def problems():
    """What went wrong in the browser. A test that expects something here checks it, and clears the list."""
    return []


@pytest.fixture
def browser_page(chromium, problems):
    """A Playwright page. Requests for anything but files and loopback are stopped before they are sent."""

    def refuse(route):
        problems.append(f"request for {route.request.url}")
        route.abort()

    def note(message):
        if message.type == "error":
            problems.append(f"console: {message.text} ({message.location.get('url')})")

    context = chromium.new_context(viewport={"width": 1280, "height": 900}, service_workers="block")
    context.route(lambda url: not stays_local(url), refuse)
    page = context.new_page()
    page.on("console", note)
    page.on("pageerror", lambda error: problems.append(f"uncaught: {error}"))
    yield page
    context.close()
    assert not problems

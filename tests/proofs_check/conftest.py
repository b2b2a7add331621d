"""A real Chromium, for the tests of what a reader sees."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

FLAGS = [
    "--no-first-run",
    *(f"--disable-{what}" for what in ("gpu", "quic", "background-networking", "component-update", "sync")),
]


@pytest.fixture(scope="session")
def program():
    """Call it for the path of an installed program. Without one a test skips, but in CI it fails."""

    def find(*names):
        if not (path := next(filter(None, map(shutil.which, names)), None)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {names[0]} on PATH")
        return path

    return find


@pytest.fixture(scope="module")
def browser(program):
    chromium = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture(scope="module")
def visit(browser):
    """Opens a page, which must log no error and ask for nothing but itself."""

    @contextmanager
    def open_page(file, **settings):
        faults, address = [], file.as_uri()
        with browser.new_context(offline=True, **settings) as context:
            page = context.new_page()
            page.on("console", lambda message: faults.append(message.text))
            page.on("pageerror", faults.append)
            page.on("request", lambda r: r.url.startswith((address, "data:")) or faults.append(r.url))
            page.goto(address)
            yield page
        assert faults == []

    return open_page

"""The system's own Chromium or Chrome, driven by Playwright."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP laptop.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
]
_PATIENCE_MS = 180_000  # Only so that a broken test ends.


@pytest.fixture(scope="session")
def browser():
    found = [*filter(None, map(shutil.which, _NAMES)), *(place for place in _PLACES if Path(place).exists())]
    if not found:
        give_up = pytest.fail if os.environ.get("NERTZCAM_TEST_BROWSER") == "required" else pytest.skip
        give_up("needs Chromium or Google Chrome, and neither is installed")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found[0], args=_FLAGS)


@pytest.fixture
def open_page(browser):
    """Each page is a device of its own. A script's error, or a breach of the content policy, fails the test."""
    devices, faults = [], []

    def open_page(url, phone=False):
        size = {"width": 390, "height": 800} if phone else {"width": 1366, "height": 768}
        devices.append(browser.new_context(viewport=size, has_touch=phone, ignore_https_errors=True))
        page = devices[-1].new_page()
        page.set_default_timeout(_PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.goto(url)
        return page

    yield open_page
    for device in devices:
        device.close()
    assert not faults


@pytest.fixture(scope="session")
def control():
    """Call it with the scoreboard and a label, to find that button under it, or else in its menu, which is opened."""

    def control(page, label):
        footer = page.locator("footer.controls")
        found = footer.locator("button, a").filter(has_text=re.compile(f"^{re.escape(label)}(space)?$"))
        found.wait_for(state="attached")
        if not found.is_visible():
            footer.get_by_text("More", exact=True).click()
        return found

    return control

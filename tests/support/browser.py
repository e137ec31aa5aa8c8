"""Open a page in the system's Chromium, as on a phone."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_a_browser = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
PHONE = 390  # pixels wide


@contextmanager
def opened(page, width=PHONE, has_scripts=True):
    """Yield a tab with the page. It must fetch nothing, raise no error and open no dialog."""
    from playwright.sync_api import sync_playwright

    address = Path(page).resolve().as_uri()
    surprises = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        tab = browser.new_page(
            viewport={"width": width, "height": 844},
            has_touch=True,
            is_mobile=True,
            java_script_enabled=has_scripts,
            offline=True,
        )
        tab.on("request", lambda request: surprises.append(request.url))
        tab.on("pageerror", surprises.append)
        tab.on("dialog", lambda dialog: surprises.append(dialog.message) or dialog.dismiss())
        tab.goto(address)
        yield tab
        browser.close()
    assert [surprise for surprise in surprises if surprise != address] == []

"""Chromium, for the tests of pages."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

HOSTILE = "</script><img src=x onerror=document.title='run'><b>bold</b>\"'&amp;"

expect.set_options(timeout=30_000)


@contextmanager
def tab():
    """A page that must raise no error. Playwright holds its thread's event loop until it ends."""
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    quiet = ["--disable-background-networking", "--disable-gpu"]
    with sync_playwright() as playwright:
        page, errors = (
            playwright.chromium.launch(executable_path=chromium, args=quiet).new_page(),
            [],
        )
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        yield page
    assert errors == []


def fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

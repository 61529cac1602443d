"""A Playwright-driven Chromium for the tests of web pages."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

OFFLINE_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def launch_chromium():
    """Launch the Chromium on PATH, or else Playwright's own. Skip the test if neither exists."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        system_executable = shutil.which("chromium") or shutil.which("chromium-browser")
        executable = system_executable or playwright.chromium.executable_path
        if not Path(executable).exists():
            pytest.skip("no Chromium: put one on PATH, or run `playwright install chromium`")
        browser = playwright.chromium.launch(executable_path=executable, args=OFFLINE_ARGUMENTS)
        with browser:
            yield browser

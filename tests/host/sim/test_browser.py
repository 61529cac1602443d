"""`spadille sim` as a user starts it, with its page in a real browser."""

import base64
import io
import signal
import subprocess
import sys
import time

import pytest
from PIL import Image
from playwright.sync_api import expect

from spadille_host.sim import Simulator
from support.browser import launch_chromium

SEATING_LABELS = ("New table", "Skærvindsel", "4", "No names", "No date", "Player 1")
EXPECTED_PAYMENT = "Player 2 and Player 4 pay 7 each"

expect.set_options(timeout=30_000)


@pytest.fixture
def simulator_process(tmp_path):
    """Yield the command's process, and the addresses that it printed."""
    command = [sys.executable, "-m", "spadille_host", "sim", "--no-browser"]
    with subprocess.Popen(
        [*command, "--flash", tmp_path / "flash"],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process, dict(process.stdout.readline().split(maxsplit=1) for _ in range(3))
        finally:
            process.kill()


def click_key(page, label):
    """Click the key with `label`, and wait for the next screen."""
    previous_text = page.locator("#text").text_content()
    page.get_by_role("button", name=label, exact=True).click()
    expect(page.locator("#text")).not_to_have_text(previous_text)


def test_page_scores_hand_by_click_and_keyboard_and_survives_power_cycle(
    simulator_process, tmp_path
):
    process, addresses = simulator_process
    assert addresses["page:"].startswith("http://127.0.0.1:") and "/dev/" in addresses["port:"]
    with launch_chromium() as browser:
        page = browser.new_page()
        page.goto(addresses["page:"].strip())
        screen = page.locator("#text")
        expect(screen).to_contain_text("New table")
        for label in (*SEATING_LABELS, "Player 1", "Player 3", "Longest in ♣", "Won"):
            click_key(page, label)
        start_seconds = time.monotonic()
        click_key(page, "3")
        assert time.monotonic() - start_seconds > 0.358  # the duration of a refresh
        expect(screen).to_contain_text(EXPECTED_PAYMENT)

        page.keyboard.press("2")
        expect(screen).to_contain_text("With whom?")
        page.keyboard.press("Backspace")
        expect(screen).to_contain_text("Who plays?")

        page.get_by_role("switch").uncheck()
        expect(page.get_by_role("status")).to_contain_text("Switched off")
        page.get_by_role("switch").check()
        expect(page.locator("#panel")).to_have_attribute("data-refresh", "full")
        expect(page.locator("#panel")).to_have_attribute("data-refresh", "")
        picture = base64.b64decode(page.locator("#panel").get_attribute("src").partition(",")[2])

    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0
    with Simulator(tmp_path / "flash") as device:
        assert EXPECTED_PAYMENT in device.text()
        assert Image.open(io.BytesIO(picture)).tobytes() == device.panel.picture

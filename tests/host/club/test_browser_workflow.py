"""An end-to-end test of the club secretary's weekly tasks, in Chromium against the simulator."""

import re

from support.browser import launch_chromium
from support.club_client import run_club_server

PAPER_RESULTS_CSV = """Kortklubben;;
;;
DATO;NAVN;RESULTAT
05/01/2027;Soren;10,5
05/01/2027;Erik;-4
05/01/2027;Anna;-6,5
"""


def click_control(page, name):
    """Click the first button or link whose accessible name contains `name`."""
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def get_notification(page):
    return page.locator(".notification p").inner_text()


def test_weekly_workflow_prints_season_from_device_and_paper_results(
    club, device, tmp_path, monkeypatch
):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "bord.csv").write_bytes(PAPER_RESULTS_CSV.encode("cp1252"))
    with (
        run_club_server(club.path, "--port", device.port) as (process, url),
        launch_chromium() as browser,
    ):
        page = browser.new_page()
        console_messages = []
        page.on("console", lambda message: console_messages.append(message.text))
        page.on("pageerror", console_messages.append)
        page.goto(url)

        click_control(page, "Members")
        for name in ("Anna", "Bodil", "Carl", "Søren"):
            page.get_by_label("New member").fill(name)
            click_control(page, "Add")
            page.get_by_text(f"{name} is on the list").wait_for()
        click_control(page, "Send the list")
        assert "The device has the members" in get_notification(page)

        device.settle()
        device.press("New table", "Skærvindsel", "4", "Anna", "Bodil", "Carl", "Søren")
        device.press("No date", "Anna")
        device.press("Anna", "Carl", "Better", "Won", "3")  # 2 for the game, twice in clubs, and 3

        click_control(page, "Fetch evenings")
        assert "1 evening was fetched" in get_notification(page)
        click_control(page, "Set right")
        page.get_by_label("Date").fill("2027-01-12")
        click_control(page, "Save")
        assert "Anna, with Carl, Better" in page.locator(".sheet").inner_text()

        click_control(page, "Start page")
        click_control(page, "Paper tables")
        page.get_by_label("The file").set_input_files(tmp_path / "bord.csv")
        click_control(page, "Read the file")
        click_control(page, "5 January 2027")
        page.get_by_label("Soren is not a member. Is it Søren?").select_option(label="Yes, Søren")
        click_control(page, "Keep the 3 results")
        assert "now in the season" in get_notification(page)

        click_control(page, "Start page")
        click_control(page, "The season")
        page.wait_for_load_state()
        page.evaluate("() => { window.print = () => document.title = 'printing' }")
        click_control(page, "Print the season")
        assert page.title() == "printing"
        page.emulate_media(media="print")
        ranking_rows = page.locator(".ranking tbody tr").all_inner_texts()
        assert [row.split()[:4] for row in ranking_rows] == [
            ["1", "Carl", "7", "1"],
            ["2", "Søren", "3.5", "2"],
            ["3", "Anna", "0.5", "2"],
            ["4", "Erik", "−4", "1"],
            ["5", "Bodil", "−7", "1"],
        ]
        assert page.get_by_role("button").count() == 0
        pdf_page_count = len(re.findall(rb"/Type /Page\b", page.pdf(format="A4")))
        assert pdf_page_count == 1
        page.emulate_media(media="screen")

        click_control(page, "Start page")
        click_control(page, "Close Spadille")
        page.get_by_text("Spadille is closed").wait_for()
        assert process.wait(30) == 0
        assert console_messages == []

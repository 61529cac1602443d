"""Tests of the page's forms, questions, errors and layout, in Chromium."""

import json
import os
import time

import pytest
from playwright.sync_api import expect

from spadille_host.config.editor import add_example_game
from spadille_host.usb import transport
from support.club_directory import play_plain_hand

MEMBERS = ["Erik", "Anna", "Dorte", "Bodil", "Carl", "Frode", "Gerda"]
LONG_NAMES = ["Wolfgang-Maximiliane", "Anne-Margrethe Holst", "Carl", "Dorte"]
PHONE_VIEWPORT = {"width": 360, "height": 740}


def click_button(page, name):
    """Click the button `name`, and wait for the page that it loads."""
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def dispatch_click(page, box, timestamp):
    """Click inside `box`, with an event time that does not depend on the computer's speed."""
    session = page.context.new_cdp_session(page)
    event = {"x": box["x"] + 10, "y": box["y"] + 10, "button": "left", "clickCount": 1}
    for event_type in ("mousePressed", "mouseReleased"):
        session.send(
            "Input.dispatchMouseEvent", event | {"type": event_type, "timestamp": timestamp}
        )


def read_rows(page, table_selector):
    rows = page.locator(f"{table_selector} tbody tr").all()
    return [row.locator("th, td").all_inner_texts() for row in rows]


def send_config(page, button_name="Send to the device"):
    page.goto("device/")
    click_button(page, button_name)


@pytest.mark.parametrize("interval_seconds", [0.3, 0.45])
def test_double_click_on_remove_removes_one_member_with_undo(client, page, interval_seconds):
    client.context.update_config({"club": [*MEMBERS, "Hans"]})
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.goto("members/")
    # With a notification on both pages, the next member's button takes the clicked one's position.
    click_button(page, "Remove: Hans")
    box = page.get_by_role("button", name="Remove: Dorte").bounding_box()
    first_click_time = time.time()
    with page.expect_navigation():
        dispatch_click(page, box, first_click_time)
    assert page.get_by_role("button", name="Remove: Bodil").bounding_box() == box
    dispatch_click(page, box, first_click_time + interval_seconds)
    assert page.locator("form[aria-busy]").count() == 0
    expect(page.get_by_role("status")).to_contain_text("Dorte is off the list")
    assert client.context.load_config().get_members() == [
        name for name in MEMBERS if name != "Dorte"
    ]
    click_button(page, "Undo")
    assert client.context.load_config().get_members() == MEMBERS


def test_send_removes_keypad_names_and_offers_hidden_games_after_question(page, connect_device):
    settings = {"club": ["Ole"], "games": ["skat"], "money": {"worth": 5000}}
    device = connect_device({"/settings.json": settings})
    send_config(page)
    rows = read_rows(page, ".differences")
    assert ["Ole is on the list", "Yes", "No"] in rows
    assert ["Skærvindsel is on offer", "No", "Yes"] in rows
    assert json.loads(device.files()["/settings.json"]).items() >= settings.items()

    click_button(page, "This computer’s")
    expect(page.get_by_role("status")).to_contain_text("The device has the members")
    device.settle()
    device.press("New table", "Skærvindsel", "4")
    assert "Anna" in device.labels()
    assert "Ole" not in device.labels()
    send_config(page)
    expect(page.get_by_role("status")).to_contain_text("The device has the members")


@pytest.mark.parametrize("device_path", ["/config.json", "/settings.json"])
def test_conflict_question_lists_each_difference_in_club_language(
    client, page, connect_device, device_path
):
    client.context.update_config({"language": "da"})
    settings = {
        "language": "de",
        "club": ["Anna", "Ole"],
        "money": {"worth": 5000, "box": "fines"},
        "options": {"skat": {"grand": 20}},
    }
    connect_device({device_path: settings})
    page.set_viewport_size(PHONE_VIEWPORT)
    send_config(page, "Send til apparatet")
    *rows, grand_row = read_rows(page, ".differences")
    assert rows == [
        ["Sprog", "Deutsch", "Dansk"],
        ["Ole står på listen", "Ja", "Nej"],
        ["En jeton er værd", "0,50", "0"],
        ["Klubkassen får", "bøder", "intet"],
    ]
    assert (grand_row[0][:5], *grand_row[1:]) == ("Skat:", "20", "24")
    assert page.locator(".notification").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_VIEWPORT["width"]


def test_unresponsive_device_gets_own_translated_remedy(client, page, monkeypatch):
    monkeypatch.setattr(transport, "RESPONSE_TIMEOUT_SECONDS", 0.2)
    monkeypatch.setattr(transport, "RETRY_TIMEOUT_SECONDS", 0.2)
    client.context.update_config({"language": "da"})
    descriptors = os.openpty()
    try:
        client.context.device_port = os.ttyname(descriptors[1])
        send_config(page, "Send til apparatet")
    finally:
        for descriptor in descriptors:
            os.close(descriptor)
    expect(page.get_by_role("alert")).to_contain_text("svarer ikke. Tag kablet ud, sluk og tænd")


def test_pico_without_firmware_gets_own_translated_remedy(client, page, connect_device):
    client.context.update_config({"language": "de"})
    connect_device(firmware=False)
    for path, button_name in (("device/", "An das Gerät senden"), ("./", "Abende holen")):
        page.goto(path)
        click_button(page, button_name)
        expect(page.get_by_role("alert")).to_contain_text("dann „Gerät aktualisieren“")


def test_invalid_config_file_gets_own_translated_remedy(client, page, connect_device):
    connect_device()
    client.context.config_path.write_text('language = "da"\nclub = ["Anna]\n')
    send_config(page, "Send til apparatet")
    expect(page.get_by_role("alert")).to_contain_text("club.toml, linje 2, club: Teksten mangler")


def test_rejected_money_field_keeps_other_fields_and_prices_are_accepted(client, page):
    page.goto("rules/money")
    entered_values = {"currency": "kr", "worth": "0,50 kr", "coin": "50 øre", "cap": "100,-"}
    for name, value in entered_values.items():
        page.fill(f"#{name}", value)
    page.select_option("#box", "fines")
    click_button(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("“Smallest coin” must be an amount")
    assert {name: page.input_value(f"#{name}") for name in entered_values} == entered_values

    page.fill("#coin", "kr. 0,50")
    click_button(page, "Save")
    money = client.context.load_config().get_money_settings()
    assert (money.counter_value, money.rounding_unit, money.loss_cap) == (5000, 5000, 1_000_000)
    assert (money.currency, money.box_mode) == ("kr", "fines")


@pytest.mark.parametrize(
    ("method", "expected_labels"),
    [
        ("best", ["Bodil +4", "Dorte +4", "Anna +2", "Carl +2"]),
        ("average", ["Anna 0.00", "Bodil 0.00", "Carl 0.00", "Dorte 0.00"]),
    ],
)
def test_season_chart_agrees_with_ranking(club, page, method, expected_labels):
    # Anna and Carl score +2, +2 and -4, and the others the opposite, so every sum is 0.
    for date, result in (("2027-01-05", "won"), ("2027-01-12", "won"), ("2027-01-19", "lost")):
        driver = club.start_session(date=date)
        play_plain_hand(driver, declarer_id=0, partner_id=2, result=result)
        club.copy_ledgers(driver)
    page.goto("season/")
    page.get_by_text("Choose the dates").click()
    page.select_option("#method", "best")
    page.fill("#best", "1")
    page.select_option("#method", method)
    click_button(page, "Show")
    assert page.locator(".chart circle + text").all_text_contents() == expected_labels
    scores = [float(row[2]) for row in read_rows(page, ".ranking")]
    end_heights = [-float(dot.get_attribute("cy")) for dot in page.locator(".chart circle").all()]
    assert [end_heights.index(height) for height in end_heights] == list(map(scores.index, scores))


@pytest.mark.parametrize("hidden_value", ["", "0"])
def test_invalid_hidden_field_does_not_block_season_form(club, page, hidden_value):
    club.add_session()
    page.goto("season/")
    page.get_by_text("Choose the dates").click()
    page.select_option("#method", "best")
    page.fill("#best", hidden_value)
    page.select_option("#method", "average")
    click_button(page, "Show")
    expect(page.locator(".season")).to_contain_text("Average for an evening")


def test_clearing_date_reports_which_date_applies(club, page):
    session_id = club.add_session(date="2027-01-05").session_id
    for date, role, expected_text in (
        ("", "alert", "5 January 2027, which can be changed but not removed"),
        ("2027-02-02", "status", "Saved."),
        ("", "status", "its recorded date again: 5 January 2027"),
    ):
        page.goto(f"evenings/{session_id}/notes")
        page.fill("#date", date)
        click_button(page, "Save")
        expect(page.get_by_role(role)).to_contain_text(expected_text)


def test_excluded_session_says_so_in_print_and_download(club, client, page):
    club.add_session()
    club.import_file("19.1.27;Anna;1\n19.1.27;Bo;-1")
    recorded_id, imported_id = [
        session.session_id for session in client.context.load_repository().sessions
    ]
    page.emulate_media(media="print")
    for session_id in (recorded_id, imported_id):
        assert club.run_command("season", "leave-out", session_id).exit_code == 0
        page.goto(f"evenings/{session_id}")
        expect(page.get_by_text("left out of the season")).to_be_visible()
    assert "left out of the season" in client.get_page(f"evenings/{recorded_id}/file/html").text


def test_currency_with_full_stop_ends_sentence_once(club, page):
    session_id = club.add_session(currency="kr.", worth=10_000, coin=10_000, cap=500_000).session_id
    page.goto(f"evenings/{session_id}")
    text = page.locator("main").inner_text()
    assert "the smallest coin is 1 kr. Nobody loses more than 50 kr." in text
    assert ".." not in text


def test_pages_fit_phone_width(club, client, page):
    client.context.update_config({"language": "de", "club": LONG_NAMES})
    add_example_game(client.context.config_path, "solo-whist")
    session_id = club.add_session(player_names=LONG_NAMES, currency="kr.", worth=2500).session_id
    club.import_file("19.1.27;Carl;1\n19.1.27;Dorte;-1", file_name="Spielabend_Ergebnisse_2027.csv")
    paths = ["./", "device/", "members/", "members/spellings", "paper/", "rules/", "rules/money"]
    paths += ["season/", "evenings/", f"evenings/{session_id}", f"evenings/{session_id}/notes"]
    paths += [f"rules/game/{name}" for name in client.context.load_config().get_game_names()]
    page.set_viewport_size(PHONE_VIEWPORT)
    widths_by_path = {}
    for path in paths:
        assert page.goto(path).ok
        page.evaluate("document.querySelectorAll('details').forEach((item) => item.open = true)")
        widths_by_path[path] = page.evaluate("document.documentElement.scrollWidth")
    assert widths_by_path == dict.fromkeys(paths, PHONE_VIEWPORT["width"])

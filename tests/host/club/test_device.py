"""Tests of the page's device actions, against the simulator."""

import json

import pytest

from spadille_host.config.editor import add_example_game
from spadille_host.firmware_build.bundle import BUNDLE_PATH

FOREIGN_CONFIG = {
    "club": ["Ole"],
    "options": {"skat": {"grand": 20}},
    "board": {"refresh": "gentle"},
}


def read_json_file(device, path="/config.json"):
    return json.loads(device.files()[path])


@pytest.mark.parametrize(
    ("winner", "expected_members", "expected_grand"),
    [("theirs", ["Anna", "Ole"], 20), ("ours", ["Anna"], 24)],
)
def test_send_to_device_with_foreign_config_asks_once(
    client, connect_device, winner, expected_members, expected_grand
):
    device = connect_device({"/config.json": FOREIGN_CONFIG})
    assert "set up from somewhere else" in client.post_and_read("device/send")
    assert read_json_file(device) == FOREIGN_CONFIG
    client.post_form("device/send", {"winner": winner})
    sent_config = read_json_file(device)
    assert (sent_config["club"], sent_config["board"]["refresh"]) == (expected_members, "gentle")
    assert sent_config["options"].get("skat", {}).get("grand", 24) == expected_grand
    assert client.context.load_config().resolve_rules("skat")["grand"] == expected_grand
    client.post_form("members/add", {"name": "Per"})
    assert "The device has the members" in client.post_and_read("device/send")
    assert read_json_file(device)["club"] == [*expected_members, "Per"]


@pytest.mark.parametrize(("winner", "expected_language"), [("keys", "da"), ("ours", "en")])
def test_send_asks_before_replacing_keypad_settings(
    client, connect_device, winner, expected_language
):
    device = connect_device({"/settings.json": {"language": "da"}})
    assert "own keys" in client.post_and_read("device/send")
    assert "/config.json" not in device.files()
    client.post_form("device/send", {"winner": winner})
    assert (read_json_file(device) | read_json_file(device, "/settings.json"))[
        "language"
    ] == expected_language
    assert (read_json_file(device)["club"], client.context.load_config().get_language()) == (
        ["Anna"],
        "en",
    )


def test_send_asks_before_removing_custom_game(client, connect_device):
    device = connect_device()
    add_example_game(client.context.config_path, "ligeud")
    client.post_form("device/send")
    client.context.update_config({"own_games": None})
    assert "Own game: Ligeud" in client.post_and_read("device/send")
    assert "ligeud" in read_json_file(device)["own_games"]
    client.post_form("device/send", {"winner": "ours"})
    assert "own_games" not in read_json_file(device)


def test_send_replaces_keypad_settings_that_club_file_omits(client, connect_device):
    settings = {"money": {"worth": 5000}, "options": {"skat": {"grand": 20}}}
    device = connect_device({"/settings.json": settings})
    client.context.config_path.write_text('club = ["Anna"]\n')
    assert "own keys" in client.post_and_read("device/send")
    client.post_form("device/send", {"winner": "ours"})
    stored_settings = read_json_file(device, "/settings.json")
    assert (stored_settings["money"], stored_settings["options"]) == ({}, {"skat": {}})


def test_update_installs_firmware(client, connect_device):
    device = connect_device(firmware=False)
    assert "The device has version" in client.post_and_read("device/update")
    assert BUNDLE_PATH in device.files()


def test_update_leaves_other_program_unchanged(client, connect_device):
    device = connect_device({"/main.py": 1}, firmware=False)
    assert "holds another program" in client.post_and_read("device/update")
    assert device.files() == {"/main.py": b"1"}


def test_fetch_reports_disconnected_cable(client, connect_device):
    connect_device().cut_cable_after(500)
    assert "Nothing is lost" in client.post_and_read("device/fetch")

"""Tests of `spadille config push` and `pull`, through mpremote to the simulated board."""

import json
import re

import pytest

from spadille_host.config import load_config
from support.cable import choose_cut_points, run_until_cut
from support.cli import run_cli

# The keys of settings.json that a push must never change.
DEVICE_STATE = {
    "aside": [],
    "last": ["skaervindsel", "A", "B", "C", "D"],
    "unknown": {"kept": True},
}
ENTERED_SETTINGS = DEVICE_STATE | {
    "language": "da",
    "club": ["anna", "Åge"],
    "money": {"worth": 10000},
    "options": {"skaervindsel": {"game": 5, "jan": 4}},
}
SETTINGS_AFTER_REPLACE = DEVICE_STATE | {
    "club": ["Åge"],
    "money": {},
    "options": {"skaervindsel": {"jan": 4}},
}
OLD_CONFIG_DATA = b'{"club":["Old"]}'
USED_DEVICE_FILES = {
    "/settings.json": json.dumps(ENTERED_SETTINGS).encode(),
    "/config.json": OLD_CONFIG_DATA,
}


@pytest.fixture
def used_device(start_device):
    """Start a device on which names and prices have been entered."""
    return start_device(USED_DEVICE_FILES)


def run_config_command(device, *arguments, user_input=None):
    return run_cli("config", *arguments, "--port", device.port, user_input=user_input)


def read_stored_json(device, path):
    """Return the object at `path`, without the date that the device saves when its clock is set."""
    content = json.loads(device.files()[path])
    content.pop("date", None)
    return content


def read_config_and_settings(device):
    return read_stored_json(device, "/config.json"), read_stored_json(device, "/settings.json")


def test_pull_after_push_returns_same_config(device, config_path, tmp_path):
    assert run_config_command(device, "push", config_path).exit_code == 0
    assert device.files()["/config.json"] == load_config(config_path).encode_for_device()
    assert "already says" in run_config_command(device, "pull", config_path).stdout

    pulled_path = tmp_path / "new.toml"
    assert run_config_command(device, "pull", pulled_path).exit_code == 0
    original_lines = run_cli("config", "check", config_path).stdout.splitlines()
    pulled_lines = run_cli("config", "check", pulled_path).stdout.splitlines()
    assert original_lines[1:] == pulled_lines[1:]


def test_push_of_invalid_file_leaves_device_unchanged(used_device, config_path):
    config_path.write_text("langauge = 'da'")
    assert "line 1" in run_config_command(used_device, "push", config_path).stderr
    assert used_device.files()["/config.json"] == OLD_CONFIG_DATA


def test_push_rejects_file_for_other_board(used_device, config_path):
    config_path.write_text("board.name = 'pico2'")
    assert "is for a pico2" in run_config_command(used_device, "push", config_path).stderr
    assert used_device.files()["/config.json"] == OLD_CONFIG_DATA

    config_path.write_text("board.name = 'pico'")
    assert run_config_command(used_device, "push", config_path).exit_code == 0


def test_push_replaces_device_settings_only_with_confirmation(used_device, config_path):
    output = run_config_command(used_device, "push", config_path).stdout
    assert "options.skaervindsel.game is 5 on the device and 3 in the file" in output
    assert "money.worth is 1 on the device and 0.25 in the file" in output
    kept_settings = {key: ENTERED_SETTINGS[key] for key in ("money", "options")}
    assert read_stored_json(used_device, "/settings.json") == SETTINGS_AFTER_REPLACE | kept_settings

    run_config_command(used_device, "push", config_path, user_input="y\n")
    assert read_stored_json(used_device, "/settings.json") == SETTINGS_AFTER_REPLACE

    run_config_command(used_device, "push", config_path, "--forget-names")
    assert read_stored_json(used_device, "/settings.json") == SETTINGS_AFTER_REPLACE | {"club": []}


def test_push_reports_custom_game_hidden_by_device_game_list(start_device, config_path):
    device = start_device({"/settings.json": b'{"games":["skaervindsel"]}'})
    config_path.write_bytes(config_path.read_bytes().replace(b"\ngames =", b"\n# games ="))
    assert "vores is hidden" in run_config_command(device, "push", config_path).stdout


def test_pull_requires_confirmation_and_preserves_comments(used_device, config_path):
    run_config_command(used_device, "push", config_path)
    original_text = config_path.read_text(encoding="utf-8")

    unconfirmed_result = run_config_command(used_device, "pull", config_path)
    assert unconfirmed_result.exit_code == 1
    assert "options.skaervindsel.game: 3 becomes 5" in unconfirmed_result.stdout
    assert "club: Åge is added" in unconfirmed_result.stdout
    assert config_path.read_text(encoding="utf-8") == original_text

    assert run_config_command(used_device, "pull", config_path, "--yes").exit_code == 0
    config = load_config(config_path)
    assert config.members == ["Anna", "Søren Ærø", "O'Neil", "Åge"]
    assert config.get_game_options("skaervindsel") == {"game": 5, "solo_doubled": True, "jan": 4}
    assert config.money_options["worth"] == 10000
    pulled_text = config_path.read_text(encoding="utf-8")
    assert re.findall("#.*", pulled_text) == re.findall("#.*", original_text)
    assert "Kept" not in run_config_command(used_device, "push", config_path).stdout


def test_pull_keeps_custom_game_missing_from_device(used_device, config_path):
    assert run_config_command(used_device, "pull", config_path, "--yes").exit_code == 0
    config = load_config(config_path)
    assert list(config.custom_games) == ["vores"]
    assert config.members == ["Old", "anna", "Åge"]


@pytest.mark.parametrize("corrupt_data", [b"{", b"[]", b'{"money":7}', b'{"own_games":{"a":{}}}'])
def test_corrupt_device_config_fails_pull_and_is_repaired_by_push(
    start_device, config_path, corrupt_data
):
    device = start_device({"/config.json": corrupt_data, "/settings.json": corrupt_data})
    assert "damaged" in run_config_command(device, "pull", config_path, "--yes").stderr
    assert run_config_command(device, "push", config_path).exit_code == 0
    assert "already says" in run_config_command(device, "pull", config_path).stdout


def test_push_interrupted_by_cable_cut_leaves_consistent_files(start_device, config_path):
    new_config = json.loads(load_config(config_path).encode_for_device())
    consistent_states = (
        (json.loads(OLD_CONFIG_DATA), ENTERED_SETTINGS),
        (new_config, ENTERED_SETTINGS),
        (new_config, SETTINGS_AFTER_REPLACE),
    )
    arguments = ("config", "push", config_path, "--replace")
    for byte_count in choose_cut_points(start_device(USED_DEVICE_FILES), *arguments):
        device = start_device(USED_DEVICE_FILES)
        run_until_cut(device, byte_count, *arguments)
        assert read_config_and_settings(device) in consistent_states, byte_count

        assert run_cli(*arguments, "--port", device.port).exit_code == 0
        assert read_config_and_settings(device) == (new_config, SETTINGS_AFTER_REPLACE)
        assert any(device.labels())
        device.close()


@pytest.mark.parametrize(
    ("entered_money", "expected_pay"),
    [({"worth": 2500}, "end"), ({"worth": 2500, "coin": 2500}, "each")],
)
def test_pull_writes_payment_time_that_is_in_effect(
    start_device, tmp_path, entered_money, expected_pay
):
    pushed_config = {"money": {"pay": "each", "worth": 10000, "coin": 10000}}
    device = start_device(
        {
            "/config.json": json.dumps(pushed_config).encode(),
            "/settings.json": json.dumps({"money": entered_money}).encode(),
        }
    )
    assert run_config_command(device, "pull", tmp_path / "new.toml").exit_code == 0
    money_settings = load_config(tmp_path / "new.toml").get_money_settings()
    assert (money_settings.counter_value, money_settings.payment_time) == (2500, expected_pay)

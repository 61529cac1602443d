"""Tests of a pushed configuration's effect on the simulated device."""

import pytest

from spadille_host.config.editor import update_config_file
from support.cli import run_cli

UNUSUAL_NAMES = ["=1+1", "<b>Bo</b>", "O'Neil\"; x", "../x", "Søren Ærø"]
MAKKER_IN_CLUBS_KEYS = ("#1", "Makker", "#3", "Won", "Yes")


def push_changes(device, config_path, changes):
    update_config_file(config_path, {"language": "en", "entry": None} | changes)
    assert run_cli("config", "push", config_path, "--port", device.port).exit_code == 0


def start_custom_game_session(device, player_names):
    """Start a session of "Vores", the custom game in sample.toml."""
    device.press("#2", "Vores", "4", *player_names, "No date", player_names[0])


@pytest.mark.parametrize("player_names", [UNUSUAL_NAMES[:4], UNUSUAL_NAMES[1:]])
def test_names_with_special_characters_survive_restart_and_pull(device, config_path, player_names):
    push_changes(device, config_path, {"club": player_names})
    start_custom_game_session(device, player_names)
    device.power_cut()
    device.power_on()
    assert device.labels()[:4] == player_names
    assert "already says" in run_cli("config", "pull", config_path, "--port", device.port).stdout


def test_open_session_keeps_custom_game_and_prices_after_push(device, config_path):
    push_changes(device, config_path, {"club": UNUSUAL_NAMES[:4]})
    start_custom_game_session(device, UNUSUAL_NAMES[:4])
    device.press(*MAKKER_IN_CLUBS_KEYS)
    assert "pay 2 each" in device.text()

    push_changes(device, config_path, {"options": {"vores": {"makker_price": 9}}})
    device.press(*MAKKER_IN_CLUBS_KEYS)
    assert "pay 2 each" in device.text()

    push_changes(device, config_path, {"games": None, "options": None, "own_games": None})
    device.press(*MAKKER_IN_CLUBS_KEYS)
    assert "pay 2 each" in device.text()
    assert "+6" in device.text()


def test_export_of_custom_game_needs_no_config_file(device, config_path, tmp_path):
    push_changes(device, config_path, {"club": UNUSUAL_NAMES[:4]})
    start_custom_game_session(device, UNUSUAL_NAMES[:4])
    device.press(*MAKKER_IN_CLUBS_KEYS)

    source_options = ("--port", device.port, "--folder", tmp_path / "ledgers")
    output_options = ("--format", "html", "--output", "-", "--language", "da")
    page = run_cli("export", *source_options, *output_options).stdout
    assert "Vores" in page
    assert "Makker 1, ×2 Klør" in page

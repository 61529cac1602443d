"""Tests that `spadille config push` keeps the device's wiring and custom games."""

import json

import pytest

from spadille_host.config import load_config
from spadille_host.config.editor import create_config_file
from support.cli import get_error_line, run_cli

NAMES_ONLY = 'club = ["Anna", "Bo"]\n'


@pytest.fixture
def rewired_device(start_device, config_path):
    """Start a device with Menu on GP15, the gentle refresh, and the custom game "vores"."""
    data = json.loads(load_config(config_path).encode_for_device())
    data["board"]["refresh"] = "gentle"
    data["options"]["vores"] = {"makker_price": 3}
    return start_device({"/config.json": json.dumps(data).encode()}, pins={"menu": 15})


def push_text(device, config_path, text, *options, user_input=None):
    config_path.write_text(text, encoding="utf-8")
    arguments = ("config", "push", config_path, "--port", device.port, *options)
    return run_cli(*arguments, user_input=user_input)


def read_device_config(device):
    return json.loads(device.files()["/config.json"])


@pytest.mark.parametrize("options", [(), ("--replace",), ("--keep",)])
def test_push_of_names_keeps_wiring_and_custom_game(rewired_device, config_path, options):
    old_config = read_device_config(rewired_device)
    result = push_text(rewired_device, config_path, NAMES_ONLY, *options)
    assert "only the device has: vores" in result.stdout
    assert read_device_config(rewired_device) == {
        "club": ["Anna", "Bo"],
        "board": {"refresh": "gentle", "pins": {"menu": 15}},
        "own_games": old_config["own_games"],
        "options": {"vores": {"makker_price": 3}},
    }


@pytest.mark.parametrize(("options", "user_input"), [((), "y\n"), (("--remove-games",), None)])
def test_push_removes_custom_game_after_confirmation(
    rewired_device, config_path, options, user_input
):
    result = push_text(rewired_device, config_path, NAMES_ONLY, *options, user_input=user_input)
    assert "vores" in result.stdout
    assert read_device_config(rewired_device).keys() == {"club", "board"}


def test_push_of_template_resets_pins_only_after_confirmation(rewired_device, config_path):
    create_config_file(config_path)
    text = config_path.read_text(encoding="utf-8")
    output = push_text(rewired_device, config_path, text, "--keep-games").stdout
    assert "board.pins.menu is 15 on the device and 14 in the file" in output
    assert read_device_config(rewired_device)["board"]["pins"] == {"menu": 15}

    push_text(rewired_device, config_path, text, "--keep-games", user_input="y\n")
    assert read_device_config(rewired_device)["board"]["pins"] == {}


@pytest.mark.parametrize(
    ("text", "option", "expected_pins"),
    [
        ("board.pins.back = 17", "--keep", {"menu": 15, "back": 17}),
        ("board.pins.back = 15", "--keep", {"menu": 15}),
        ("board.pins.back = 15", "--replace", {"back": 15}),
    ],
)
def test_push_combines_pins_unless_one_gpio_is_used_twice(
    rewired_device, config_path, text, option, expected_pins
):
    push_text(rewired_device, config_path, text, option)
    assert read_device_config(rewired_device)["board"]["pins"] == expected_pins


def test_push_that_exceeds_size_limit_with_kept_game_changes_nothing(
    rewired_device, config_path, monkeypatch
):
    old_config = read_device_config(rewired_device)
    game_bytes = len(json.dumps(old_config["own_games"], separators=(",", ":")).encode())
    limit_path = "spadille_host.config.validation.MAX_DEVICE_CONFIG_BYTES"
    monkeypatch.setattr(limit_path, game_bytes + 60)
    result = push_text(rewired_device, config_path, NAMES_ONLY, "--keep-games")
    assert "no room for these settings beside its own games (vores)" in get_error_line(result)
    assert read_device_config(rewired_device) == old_config

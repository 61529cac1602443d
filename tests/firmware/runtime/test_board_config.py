"""The "board" section of /config.json."""

import json

import pytest

from support.stub_device import read_digits

INVALID_CONFIGS = {
    "empty": b"",
    "not-utf8": b"\xff\xfe{",
    "deeply-nested": b"[" * 5000,
    "section-is-number": b'{"board": 3}',
    "unknown-values": b'{"board": {"name": "abacus", "refresh": 7}}',
    "pins-is-list": b'{"board": {"pins": [1]}}',
    "pin-out-of-range": b'{"board": {"pins": {"key1": 99}}}',
    "pin-is-string": b'{"board": {"pins": {"key1": "2"}}}',
    "pin-used-twice": b'{"board": {"pins": {"key1": 13}}}',
    "not-a-clock-pin": b'{"board": {"pins": {"sck": 16}}}',
}


def assert_keys_and_panel_work(device):
    device.press("#1")
    assert read_digits(device) == "1"
    assert len(device.panel.refreshes) == 2


@pytest.mark.parametrize("config", INVALID_CONFIGS.values(), ids=INVALID_CONFIGS)
def test_invalid_config_falls_back_to_reference_pins(start_stub_device, config):
    assert_keys_and_panel_work(start_stub_device({"/config.json": config}))


def test_configured_pins_are_used(start_stub_device):
    pins = {"key1": 22, "sck": 18, "mosi": 19, "busy": 26}
    config = json.dumps({"board": {"pins": pins}}).encode()
    assert_keys_and_panel_work(start_stub_device({"/config.json": config}, pins=pins))

"""Validation of a custom wiring."""

import pytest

from spadille.board.board_specs import KEY_PINS, PANEL_PINS, find_pin_error


@pytest.mark.parametrize(
    ("changed_pins", "expected_error"),
    [
        ({"menu": 24}, "menu must be GP0 to GP22 or GP26 to GP28"),
        ({"menu": 2}, "GP2 is used twice"),
        ({"mosi": 19}, "sck and mosi must be the clock and transmit pins of one SPI bus"),
        ({"sck": 26, "mosi": 27}, None),
    ],
)
def test_find_pin_error_applies_rp2040_pin_rules(changed_pins, expected_error):
    assert find_pin_error(dict(KEY_PINS + PANEL_PINS) | changed_pins) == expected_error

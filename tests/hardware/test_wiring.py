"""The wiring diagram, read as a builder reads it: a signal name, then the pin on the same row."""

import re
from collections import defaultdict
from xml.etree import ElementTree

import pytest

from spadille.board.board_specs import KEY_PINS, PANEL_PINS
from spadille_hardware import pinout
from spadille_hardware.wiring import draw_wiring_diagram
from support.paths import PROJECT_ROOT

DIAGRAM_PATH = PROJECT_ROOT / "hardware/pictures/wiring.svg"
FIRMWARE_GPIOS = dict(KEY_PINS + PANEL_PINS)


def parse_text_rows(svg):
    """Return the texts in `svg` grouped by their y coordinate, each row from left to right."""
    texts_by_y = defaultdict(list)
    for element in ElementTree.fromstring(svg).iterfind(".//{*}text"):
        x = float(element.get("x"))
        y = round(float(element.get("y")))
        texts_by_y[y].append((x, "".join(element.itertext())))
    return [[text.strip() for _, text in sorted(row)] for row in texts_by_y.values()]


def parse_gpio_assignments(svg):
    """Return the GPIO number that `svg` shows beside each signal name."""
    table = "\n".join("|".join(row) for row in parse_text_rows(svg))
    matches = re.findall(r"^(?:panel )?([A-Za-z]\w+)\|\d+ GP(\d+)\|", table, re.MULTILINE)
    return {name.lower(): int(gpio) for name, gpio in matches}


def test_committed_diagram_shows_firmware_gpios():
    drawn_gpios = parse_gpio_assignments(DIAGRAM_PATH.read_bytes())
    assert drawn_gpios == FIRMWARE_GPIOS, "run: python hardware/make.py drawings"


@pytest.mark.parametrize("moved_signal", FIRMWARE_GPIOS)
def test_diagram_shows_signal_moved_to_another_gpio(moved_signal):
    def move_signal(assignments):
        return [(name, 0 if name == moved_signal else gpio) for name, gpio in assignments]

    svg = draw_wiring_diagram(move_signal(KEY_PINS), move_signal(PANEL_PINS))
    assert parse_gpio_assignments(svg) == FIRMWARE_GPIOS | {moved_signal: 0}


def test_committed_diagram_matches_generator():
    committed_rows = parse_text_rows(DIAGRAM_PATH.read_bytes())
    assert sorted(committed_rows) == sorted(parse_text_rows(draw_wiring_diagram()))


def test_pin_numbers_match_pico_pinout():
    pins = [pinout.get_pin_number(gpio) for gpio in (0, 2, 6, 14, 16, 22, 28)]
    assert pins == [1, 4, 9, 19, 21, 29, 34]
    power_pins = (pinout.KEY_GROUND_PIN, pinout.BATTERY_GROUND_PIN, pinout.VSYS_PIN)
    assert [pinout.PIN_NAMES[pin] for pin in power_pins] == ["GND", "GND", "VSYS"]


def test_no_gpio_is_assigned_twice():
    panel_button_gpios = [15, 17]  # the two buttons on the panel's own board
    used_gpios = [*FIRMWARE_GPIOS.values(), *panel_button_gpios]
    assert len(set(used_gpios)) == len(used_gpios)

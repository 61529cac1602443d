"""The Pico's 40 pins, numbered anticlockwise from the corner to the left of its USB socket.

Left and right are as seen from the component side, with the USB socket at the top.
"""

from typing import NamedTuple

from . import dimensions as dims

PINS_PER_SIDE = 20
LEFT_SIDE = -1
RIGHT_SIDE = 1

_PIN_NAME_TABLE = """
    GP0 GP1 GND GP2 GP3 GP4 GP5 GND GP6 GP7 GP8 GP9 GND GP10 GP11 GP12 GP13 GND GP14 GP15
    GP16 GP17 GND GP18 GP19 GP20 GP21 GND GP22 RUN GP26 GP27 AGND GP28 VREF 3V3 3V3_EN GND VSYS VBUS
"""
PIN_NAMES = dict(enumerate(_PIN_NAME_TABLE.split(), start=1))
_PINS_BY_NAME = {name: pin for pin, name in PIN_NAMES.items()}

KEY_GROUND_PIN = 3
BATTERY_GROUND_PIN = 38
VSYS_PIN = 39


class GridPosition(NamedTuple):
    """`side` is LEFT_SIDE or RIGHT_SIDE, and `row` 0 is next to the USB socket."""

    side: int
    row: int


def get_pin_number(gpio: int) -> int:
    """Return the number of the physical pin that carries GPIO number `gpio`."""
    return _PINS_BY_NAME[f"GP{gpio}"]


def get_grid_position(pin: int) -> GridPosition:
    if pin <= PINS_PER_SIDE:
        return GridPosition(LEFT_SIDE, pin - 1)
    return GridPosition(RIGHT_SIDE, 2 * PINS_PER_SIDE - pin)


def get_pin_offset_mm(pin: int) -> tuple[float, float]:
    """Return the (x, y) offset of `pin` from the Pico's centre, with y towards the USB socket."""
    side, row = get_grid_position(pin)
    middle_row = (PINS_PER_SIDE - 1) / 2
    return side * dims.PIN_ROW_SPACING / 2, (middle_row - row) * dims.PIN_PITCH

"""The supported boards and the reference wiring. The host and the wiring diagram use these too."""

import os

# Name and GPIO number, in the order of the key codes. A pressed key connects its pin to ground.
KEY_PINS = (
    ("key1", 2),
    ("key2", 3),
    ("key3", 4),
    ("key4", 5),
    ("key5", 6),
    ("back", 7),
    ("menu", 14),
)
PANEL_PINS = (("dc", 8), ("cs", 9), ("sck", 10), ("mosi", 11), ("rst", 12), ("busy", 13))

# "gentle" uses only the panel vendor's own refresh commands, which are slower.
REFRESH_SEQUENCES = ("quick", "gentle")


class BoardSpec:
    """One model of the Raspberry Pi Pico."""

    def __init__(
        self,
        name: str,
        model_name: str,
        image_name: str,
        chip: str,
        has_radio: bool,
        flash_start: int,
        flash_blocks: int,
    ) -> None:
        self.name = name
        # The value of `os.uname().machine` on this board.
        self.machine_name = "Raspberry Pi %s with %s" % (model_name, chip)
        self.image_name = image_name  # MicroPython's name for the board.
        self.chip = chip
        self.has_radio = has_radio
        self.flash_start = flash_start  # The address of the file system.
        self.flash_blocks = flash_blocks  # The size of the file system.


BOARDS = (
    BoardSpec("pico", "Pico", "RPI_PICO", "RP2040", False, 0x100A0000, 352),
    BoardSpec("pico-w", "Pico W", "RPI_PICO_W", "RP2040", True, 0x1012C000, 212),
    BoardSpec("pico2", "Pico2", "RPI_PICO2", "RP2350", False, 0x10100000, 768),
    BoardSpec("pico2-w", "Pico 2 W", "RPI_PICO2_W", "RP2350", True, 0x10180000, 640),
)


def get_board_spec(name: str) -> BoardSpec:
    for spec in BOARDS:
        if spec.name == name:
            return spec
    raise ValueError("unknown board name: %s" % name)


def detect_board_spec() -> BoardSpec:
    """Return the board for which the running MicroPython was built. Call this on the device."""
    machine_name = os.uname().machine
    chip = "RP2040" if "RP2040" in machine_name else "RP2350"
    has_radio = " W with" in machine_name
    return next(spec for spec in BOARDS if spec.chip == chip and spec.has_radio == has_radio)


def find_pin_error(pins: dict[str, int]) -> str | None:
    """Return why `pins`, a GPIO number for every pin name, cannot work. Return None if it can."""
    for name, number in pins.items():
        if type(number) is not int or not (0 <= number <= 22 or 26 <= number <= 28):
            return "%s must be GP0 to GP22 or GP26 to GP28" % name
        if list(pins.values()).count(number) > 1:
            return "GP%d is used twice" % number
    # The two lowest bits of a GPIO number select its SPI function, and bit 3 selects the bus.
    is_clock_pin = pins["sck"] & 3 == 2
    is_transmit_pin = pins["mosi"] & 3 == 3
    is_same_bus = pins["sck"] & 8 == pins["mosi"] & 8
    if not (is_clock_pin and is_transmit_pin and is_same_bus):
        return "sck and mosi must be the clock and transmit pins of one SPI bus"
    return None

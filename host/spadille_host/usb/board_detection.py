"""Identification of a board from its hardware, whichever MicroPython image it runs."""

from spadille.board.board_specs import BOARDS, BoardSpec
from spadille_host.usb.device_client import DeviceClient

# GP29 reads a third of VSYS, which is about 31,000 of 65,535 on USB.
_MIN_SUPPLY_READING = 10_000


def get_plain_board(boards: list[BoardSpec]) -> BoardSpec:
    """Return the one of `boards` without a radio. Its image ends below every file system."""
    return next(board for board in boards if not board.has_radio)


def detect_required_board(device: DeviceClient) -> BoardSpec | None:
    """Return the W board that `device` is if it runs the plain board's image, or else None.

    On a W board, the radio's chip select on GP25 connects VSYS to GP29. On a plain board GP25 is
    the LED, and GP29 always reads VSYS.
    """
    image_board = get_image_board(device)
    if image_board is None or image_board.has_radio:
        return None
    deselected_reading, selected_reading = measure_supply_readings(device)
    if deselected_reading < _MIN_SUPPLY_READING <= selected_reading:
        return next(board for board in BOARDS if board.chip == image_board.chip and board.has_radio)
    return None


def get_image_board(device: DeviceClient) -> BoardSpec | None:
    """Return the board for which the MicroPython of `device` was built, if it is supported."""
    return next((board for board in BOARDS if board.machine_name == device.machine_name), None)


def measure_supply_readings(device: DeviceClient) -> tuple[int, int]:
    """Return the readings of GP29 with GP25 low and with GP25 high."""
    call_agent = device.connection.call_agent
    return call_agent("read_supply_input", 0), call_agent("read_supply_input", 1)

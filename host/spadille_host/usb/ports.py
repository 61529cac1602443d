"""Selection of a Pico's serial port, and diagnosis of a port that cannot be opened."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from serial.tools import list_ports

from spadille_host.errors import UserError
from spadille_host.i18n.message import Message

MICROPYTHON_PICO_USB_ID = (0x2E8A, 0x0005)  # vendor id, product id
_PSEUDO_TERMINAL_PATTERN = re.compile(r"/dev/pts/\d+|/dev/ttys\d{3}")  # Linux, macOS

type ChoosePortCallback = Callable[[list[str]], str]


class NoDeviceError(UserError):
    """No Pico is connected."""

    def __init__(self) -> None:
        super().__init__(
            "No device found. Plug it in with a USB cable that carries data, not only power."
        )


def list_pico_ports() -> list[str]:
    """Return the serial port of each connected Pico that runs MicroPython."""
    return sorted(
        port.device
        for port in list_ports.comports()
        if (port.vid, port.pid) == MICROPYTHON_PICO_USB_ID
    )


def resolve_port(requested_port: str | None, choose_port: ChoosePortCallback | None = None) -> str:
    """Validate `requested_port`, or else find a Pico. `choose_port` selects one of several."""
    if requested_port is not None:
        return _validate_port(requested_port)
    pico_ports = list_pico_ports()
    if not pico_ports:
        raise NoDeviceError
    if len(pico_ports) == 1:
        return pico_ports[0]
    if choose_port is None:
        raise UserError(Message("usb.several", ", ".join(pico_ports)))
    return choose_port(pico_ports)


def diagnose_open_failure(port: str) -> UserError:
    """Return the error that explains why `port` could not be opened."""
    if os.name == "posix" and not os.path.exists(port):
        return NoDeviceError()
    if os.name == "posix" and not os.access(port, os.R_OK | os.W_OK):
        group = Path(port).group()
        if group == "root":
            group = "dialout"
        return UserError(Message("usb.no-permission", port, group))
    return UserError(Message("usb.busy", port))


def _validate_port(port: str) -> str:
    """Return the canonical name of `port`, which must be a Pico's or a simulator's.

    Other ports are rejected because opening a port can reset the hardware attached to it.
    """
    real_path = port
    if os.name == "posix" and os.path.exists(port):
        real_path = os.path.realpath(port)
    if _PSEUDO_TERMINAL_PATTERN.fullmatch(real_path) and os.path.exists(real_path):
        return real_path  # the simulator's port is a pseudo-terminal

    # macOS has two names for each port, and pyserial lists the /dev/cu. name.
    normalized_name = real_path.replace("/dev/tty.", "/dev/cu.").casefold()
    for pico_port in list_pico_ports():
        if pico_port.casefold() == normalized_name:
            return pico_port

    all_names = [other_port.device.casefold() for other_port in list_ports.comports()]
    if os.path.exists(port) or normalized_name in all_names:
        raise UserError(Message("usb.not-a-pico", port))
    raise UserError(Message("usb.no-port", port))

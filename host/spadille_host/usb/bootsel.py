"""Installation of MicroPython through the Pico's bootloader drive.

A Pico appears as a USB drive if its flash is empty, or if BOOTSEL is held while it is plugged in.
"""

import contextlib
import os
import re
import time
from pathlib import Path

import psutil

from spadille.board.board_specs import BOARDS, BoardSpec
from spadille_host.errors import UserError
from spadille_host.firmware_build.uf2 import MicroPythonImage
from spadille_host.usb import ports
from spadille_host.usb.device_client import DeviceClient, ProgressCallback
from spadille_host.usb.transport import DeviceDisconnectedError

RESTART_TIMEOUT_SECONDS = 30.0
DRIVE_TIMEOUT_SECONDS = 120.0  # long enough to mount the drive by hand

_POLL_INTERVAL_SECONDS = 0.5
_COPY_CHUNK_BYTES = 65536
_CHIPS_BY_BOARD_ID = {b"RPI-RP2": "RP2040", b"RP2350": "RP2350"}


def list_bootloader_drives() -> list[Path]:
    """Return the mount point of each Pico that is in its bootloader."""
    mount_points = (Path(partition.mountpoint) for partition in psutil.disk_partitions())
    return [mount_point for mount_point in mount_points if list_candidate_boards(mount_point)]


def list_candidate_boards(drive: Path) -> list[BoardSpec]:
    """Return the boards that have the chip of `drive`. The drive does not identify the board."""
    try:
        drive_info = (drive / "INFO_UF2.TXT").read_bytes()
    except OSError:
        return []
    board_id_match = re.search(rb"Board-ID: *(\S+)", drive_info)
    if board_id_match is None:
        return []
    chip = _CHIPS_BY_BOARD_ID.get(board_id_match[1])
    return [board for board in BOARDS if board.chip == chip]


def install_micropython(
    drive: Path,
    image: MicroPythonImage,
    port: str | None = None,
    on_progress: ProgressCallback | None = None,
) -> str:
    """Copy `image` to `drive`, which keeps the Pico's files, and return the Pico's serial port.

    If `port` is None, wait for a new port to appear.
    """
    previous_ports = set(ports.list_pico_ports())
    _copy_image(image.installable_data, drive / "micropython.uf2", on_progress)
    return _wait_for_port(port, previous_ports)


def enter_bootloader(device: DeviceClient) -> None:
    """Restart `device` as a drive, which ends the connection."""
    with contextlib.suppress(DeviceDisconnectedError):
        device.connection.call_agent("enter_bootloader")


def wait_for_drive(expected_drive: Path | None, other_drives: set[Path]) -> Path:
    """Return `expected_drive`, or a drive that is not in `other_drives`, once it is mounted."""
    deadline = time.monotonic() + DRIVE_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        time.sleep(_POLL_INTERVAL_SECONDS)
        if expected_drive and list_candidate_boards(expected_drive):
            return expected_drive
        if new_drives := set(list_bootloader_drives()) - other_drives:
            return min(new_drives)
    raise UserError(
        "The Pico's drive did not appear again. Its sessions are saved. Unplug it, plug it in, "
        "run `spadille flash` again, and open the drive when the command waits for it."
    )


def _copy_image(data: bytes, target_path: Path, on_progress: ProgressCallback | None) -> None:
    written_bytes = 0
    try:
        with target_path.open("wb") as file:
            while written_bytes < len(data):
                chunk = data[written_bytes : written_bytes + _COPY_CHUNK_BYTES]
                written_bytes += file.write(chunk)
                file.flush()
                os.fsync(file.fileno())
                if on_progress:
                    on_progress(written_bytes, len(data))
    except OSError as error:
        # An error after the last block is expected: the Pico restarts and its drive disappears.
        if written_bytes < len(data):
            raise UserError(
                f"MicroPython could not be copied to {target_path.parent} ({error.strerror}). "
                "Plug the Pico in again with BOOTSEL held, and try again."
            ) from error


def _wait_for_port(requested_port: str | None, previous_ports: set[str]) -> str:
    deadline = time.monotonic() + RESTART_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        port = _find_port(requested_port, previous_ports)
        # Sleep before returning too: the system sets a port's permissions after listing it.
        time.sleep(_POLL_INTERVAL_SECONDS)
        if port:
            return port
    raise UserError(
        "MicroPython was copied, but the Pico did not come back. "
        "Unplug it, plug it in without holding BOOTSEL, and run `spadille flash` again."
    )


def _find_port(requested_port: str | None, previous_ports: set[str]) -> str | None:
    if requested_port is None:
        return min(set(ports.list_pico_ports()) - previous_ports, default=None)
    with contextlib.suppress(UserError):
        return ports.resolve_port(requested_port)
    return None

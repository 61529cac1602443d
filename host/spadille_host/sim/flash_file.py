"""The file that holds the simulated board's flash: a littlefs image."""

import fcntl
import os
from collections.abc import Callable
from pathlib import Path

from littlefs import LittleFSError

from spadille.board.board_specs import BoardSpec
from spadille_host.errors import UserError
from spadille_host.filesystem import write_atomically
from spadille_host.firmware_build import bundle
from spadille_host.firmware_build.littlefs_image import build_image, read_image_files
from spadille_host.sim.guest.shared_memory import BLOCK_BYTES
from spadille_host.sim.micropython_install import get_native_architecture


def build_firmware_files(use_viper: bool = True) -> dict[str, bytes]:
    """Return the firmware for this computer's MicroPython, by device path."""
    return bundle.build_device_files(get_native_architecture() if use_viper else None)


def open_exclusively(
    path: Path, board: BoardSpec, get_initial_files: Callable[[], dict[str, bytes]]
) -> int:
    """Lock the flash file and return its descriptor. A new file gets `get_initial_files()`."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o644)
    try:
        _lock_file(descriptor, path)
        size_bytes = path.stat().st_size
        if size_bytes == 0:
            path.write_bytes(build_image(get_initial_files(), board.flash_blocks))
        elif size_bytes != board.flash_blocks * BLOCK_BYTES:
            raise UserError(
                f"{path} is not the flash of a simulated {board.name}. "
                "Name another file with --flash, or another board with --board."
            )
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor


def upgrade_firmware(path: Path, board: BoardSpec) -> None:
    """Install this version's firmware in the flash file at `path`, and keep every other file."""
    firmware_files = build_firmware_files()
    descriptor = open_exclusively(path, board, lambda: firmware_files)
    try:
        current_files = read_image_files(path.read_bytes())
        upgraded_files = current_files | firmware_files
        if upgraded_files != current_files:
            write_atomically(path, build_image(upgraded_files, board.flash_blocks))
    except LittleFSError as error:
        raise UserError(
            f"{path} is damaged, full or not a simulator's flash ({error.name}). "
            "It is unchanged: name another file with --flash."
        ) from error
    finally:
        os.close(descriptor)


def _lock_file(descriptor: int, path: Path) -> None:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        raise UserError(
            f"Another simulator is using {path}. Close it, or name another file with --flash."
        ) from error

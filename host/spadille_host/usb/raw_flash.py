"""Reading of a device's flash by address, which needs no intact file system and writes nothing."""

import base64
import contextlib
import zlib
from pathlib import Path

from spadille.board.board_specs import BOARDS
from spadille.storage.device_paths import BLOCK_BYTES
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.recovery.data_block import ERASED_BYTE
from spadille_host.recovery.directory_index import FLASH_START_ADDRESS
from spadille_host.recovery.scan import scan_image
from spadille_host.recovery.store import RecoveryResult, store_scan
from spadille_host.usb.device_client import DeviceClient, ProgressCallback


def read_flash(
    device: DeviceClient,
    start_address: int,
    size_bytes: int,
    on_progress: ProgressCallback | None = None,
) -> bytes:
    """Return `size_bytes` of flash from `start_address`, which is in the chip's address space."""
    data = bytearray()
    while len(data) < size_bytes:
        chunk_size = min(BLOCK_BYTES, size_bytes - len(data))
        data += _read_chunk(device, start_address + len(data), chunk_size)
        if on_progress:
            on_progress(len(data), size_bytes)
    return bytes(data)


def read_flash_image(device: DeviceClient, on_progress: ProgressCallback | None = None) -> bytes:
    """Return the whole flash, with erased bytes in place of those below every file system.

    That covers each board with this chip, since the installed MicroPython may be another board's.
    """
    boards = [board for board in BOARDS if board.chip in device.machine_name]
    if not boards:
        raise UserError(Message("usb.unknown-flash", device.port))
    start_address = min(board.flash_start for board in boards)
    end_address = max(board.flash_start + board.flash_blocks * BLOCK_BYTES for board in boards)
    data = read_flash(device, start_address, end_address - start_address, on_progress)
    return ERASED_BYTE * (start_address - FLASH_START_ADDRESS) + data


def recover_device(
    device: DeviceClient, ledger_directory: Path, on_progress: ProgressCallback | None = None
) -> RecoveryResult:
    """Store every ledger that the flash of `device` holds in `ledger_directory`."""
    return store_scan(ledger_directory, scan_image(read_flash_image(device, on_progress)))


def _read_chunk(device: DeviceClient, address: int, size_bytes: int) -> bytes:
    encoded_chunk, expected_crc = device.connection.call_agent(
        "read_flash_chunk", address, size_bytes
    )
    with contextlib.suppress(ValueError):  # invalid base64
        chunk = base64.b64decode(encoded_chunk).ljust(size_bytes, ERASED_BYTE)
        if zlib.crc32(chunk) == expected_crc:
            return chunk
    raise UserError(Message("usb.corrupt-flash-download"))

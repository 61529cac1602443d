"""Adds the firmware to a MicroPython image, in a staging file system below the board's own.

`uf2_installer.py` describes how it is installed from there.
"""

import json
import math
import re
import struct
from pathlib import Path

from spadille.board.board_specs import BoardSpec
from spadille.storage.device_paths import BLOCK_BYTES
from spadille_host.errors import UserError
from spadille_host.firmware_build.bundle import BUNDLE_PATH, MAIN_PATH
from spadille_host.firmware_build.littlefs_image import build_image

FLASH_BASE_ADDRESS = 0x10000000

_INSTALLER_PATH = Path(__file__).with_name("uf2_installer.py")
_SECTOR_PATH = "/original-sector"
# The superblock pair, and a margin for the pointers between a large file's blocks.
_OVERHEAD_BLOCK_COUNT = 4
_RANGE_FORMAT = struct.Struct("<2I")  # the offset and the size in an `rp2.Flash` object


def add_staged_firmware(code: bytes, board: BoardSpec, firmware_files: dict[str, bytes]) -> bytes:
    """Return the patched `code`, followed by a file system that installs `firmware_files`.

    `code` is the content of the flash from `FLASH_BASE_ADDRESS`, in whole sectors.
    """
    file_system_offset = board.flash_start - FLASH_BASE_ADDRESS
    patch_offset = _find_flash_range(code, file_system_offset, board.flash_blocks * BLOCK_BYTES)
    sector_offset = patch_offset - patch_offset % BLOCK_BYTES
    manifest = {
        "bundle_path": BUNDLE_PATH,
        "main_path": MAIN_PATH,
        "sector_path": _SECTOR_PATH,
        "sector_offset": sector_offset,
        "file_system_offset": file_system_offset,
        "block_count": board.flash_blocks,
    }
    files = firmware_files | {
        "/boot.py": _INSTALLER_PATH.read_bytes(),
        "/manifest.json": json.dumps(manifest).encode(),
        _SECTOR_PATH: code[sector_offset : sector_offset + BLOCK_BYTES],
    }
    file_block_count = sum(math.ceil(len(data) / BLOCK_BYTES) for data in files.values())
    staging_image = build_image(files, file_block_count + _OVERHEAD_BLOCK_COUNT)
    if len(code) + len(staging_image) > file_system_offset:
        raise UserError(
            f"This MicroPython leaves no room for Spadille in a UF2 file for a {board.name}. "
            "Name an older one with --uf2, or install with `spadille flash`."
        )
    patched_code = bytearray(code)
    _RANGE_FORMAT.pack_into(patched_code, patch_offset, len(code), len(staging_image))
    return bytes(patched_code) + staging_image


def _find_flash_range(code: bytes, offset: int, size_bytes: int) -> int:
    """Return the index in `code` of the `offset` and `size_bytes` of the default `rp2.Flash`."""
    # The object starts with a pointer to its type, which is in flash.
    pattern = rb"(?<=\x10)" + re.escape(_RANGE_FORMAT.pack(offset, size_bytes))
    indexes = [match.start() for match in re.finditer(pattern, code) if match.start() % 4 == 0]
    # The installer restores one sector, so the two fields must be in the same one.
    if len(indexes) != 1 or indexes[0] % BLOCK_BYTES > BLOCK_BYTES - _RANGE_FORMAT.size:
        raise UserError(
            "This build of MicroPython cannot carry Spadille in one UF2 file. "
            "Name another release with --uf2, or install with `spadille flash`."
        )
    return indexes[0]

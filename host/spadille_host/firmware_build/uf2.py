"""Validates and writes UF2 files, which a Pico accepts by drag and drop.

The format is specified at https://github.com/microsoft/uf2.
"""

import re
import struct
from typing import NamedTuple

from spadille.board.board_specs import BoardSpec
from spadille_host.errors import UserError
from spadille_host.firmware_build.bundle import build_device_files
from spadille_host.firmware_build.uf2_staging import FLASH_BASE_ADDRESS, add_staged_firmware

MIN_MICROPYTHON_VERSION = (1, 26)
MAX_UF2_BYTES = 16 * 2**20

_BLOCK_FORMAT = struct.Struct("<8s6I476s4s")
_START_MAGIC = struct.pack("<2I", 0x0A324655, 0x9E5D5157)
_END_MAGIC = struct.pack("<I", 0x0AB16F30)
_FLAG_HAS_FAMILY_ID = 0x2000
_PAGE_BYTES = 256
_SECTOR_BYTES = 4096
_ERASED_BYTE = b"\xff"

_CHIP_AND_ARCH_BY_FAMILY_ID = {
    0xE48BFF56: ("RP2040", "armv6m"),
    0xE48BFF59: ("RP2350", "armv7emsp"),
    0xE48BFF5A: ("RP2350", "rv32imc"),
}
# An RP2350 image may start with one block of this family, outside the numbering (erratum E10).
# Only a flash with a partition table needs it, and it overwrites the file system's last sector.
_ABSOLUTE_FAMILY_ID = 0xE48BFF57


class _Uf2Block(NamedTuple):
    """Holds the fields of `_BLOCK_FORMAT`."""

    start_magic: bytes
    flags: int
    address: int
    payload_size: int
    block_number: int
    block_count: int
    family_id: int
    payload: bytes
    end_magic: bytes


class MicroPythonImage:
    """Holds a UF2 file that is complete and contains a supported MicroPython for `board`."""

    def __init__(self, data: bytes, board: BoardSpec, source_name: str) -> None:
        """Validate `data`, or raise a UserError that refers to the file as `source_name`."""
        self.data = data
        self.board = board
        blocks = _parse_blocks(data, source_name)
        if blocks[0].family_id == _ABSOLUTE_FAMILY_ID:
            blocks = blocks[1:]
        if not _is_complete_sequence(blocks):
            raise UserError(f"{source_name} is not whole. Download it again.")
        # The file to copy to the Pico, which is `data` without the erratum block.
        self.installable_data = data[-len(blocks) * _BLOCK_FORMAT.size :]
        self._family_id = blocks[0].family_id
        chip, self.arch = _CHIP_AND_ARCH_BY_FAMILY_ID.get(self._family_id, ("another chip", ""))
        if chip != board.chip:
            raise UserError(f"{source_name} is for {chip}, but a {board.name} has an {board.chip}.")
        self._pages = {block.address: block.payload[:_PAGE_BYTES] for block in blocks}
        self._validate_contents(source_name)

    def build_uf2_with_firmware(self) -> bytes:
        """Return a UF2 file with MicroPython and Spadille. It ends below the file system."""
        end_address = max(self._pages) // _SECTOR_BYTES * _SECTOR_BYTES + _SECTOR_BYTES
        code = b"".join(
            self._pages.get(address, _ERASED_BYTE * _PAGE_BYTES)
            for address in range(FLASH_BASE_ADDRESS, end_address, _PAGE_BYTES)
        )
        flash_data = add_staged_firmware(code, self.board, build_device_files(self.arch))
        pages = {
            FLASH_BASE_ADDRESS + offset: flash_data[offset : offset + _PAGE_BYTES]
            for offset in range(0, len(flash_data), _PAGE_BYTES)
        }
        return encode_uf2(pages, self._family_id)

    def _validate_contents(self, source_name: str) -> None:
        code = b"".join(page for _, page in sorted(self._pages.items()))
        # Boards with the same chip have their file systems at different addresses.
        if self.board.machine_name.encode() not in code:
            raise UserError(
                f"{source_name} is not MicroPython for a {self.board.name}. "
                f"Take the file for {self.board.image_name} from micropython.org."
            )
        if max(self._pages) >= self.board.flash_start or b"spadille_bundle" in code:
            raise UserError(
                f"{source_name} holds files as well. Take MicroPython's own UF2 instead."
            )
        version_match = re.search(rb"MicroPython v(\d+)\.(\d+)", code)
        if version_match and tuple(map(int, version_match.groups())) < MIN_MICROPYTHON_VERSION:
            min_version = ".".join(map(str, MIN_MICROPYTHON_VERSION))
            raise UserError(
                f"{source_name} holds {version_match[0].decode()}. "
                f"Spadille needs {min_version} or later."
            )


def encode_uf2(pages: dict[int, bytes], family_id: int) -> bytes:
    """Encode `pages`, given by flash address, as a UF2 file.

    The file covers whole sectors in one sequence, since otherwise the RP2040's boot ROM erases the
    wrong sectors (erratum E14).
    """
    sector_addresses = sorted({address - address % _SECTOR_BYTES for address in pages})
    page_addresses = [
        sector_address + offset
        for sector_address in sector_addresses
        for offset in range(0, _SECTOR_BYTES, _PAGE_BYTES)
    ]
    uf2_data = bytearray()
    for block_number, address in enumerate(page_addresses):
        block = _Uf2Block(
            start_magic=_START_MAGIC,
            flags=_FLAG_HAS_FAMILY_ID,
            address=address,
            payload_size=_PAGE_BYTES,
            block_number=block_number,
            block_count=len(page_addresses),
            family_id=family_id,
            payload=pages.get(address, _ERASED_BYTE * _PAGE_BYTES),
            end_magic=_END_MAGIC,
        )
        uf2_data += _BLOCK_FORMAT.pack(*block)
    return bytes(uf2_data)


def _parse_blocks(data: bytes, source_name: str) -> list[_Uf2Block]:
    """Split `data` into one or more blocks, or raise UserError."""
    if data.startswith(_START_MAGIC) and len(data) <= MAX_UF2_BYTES:
        if len(data) % _BLOCK_FORMAT.size:
            raise UserError(f"{source_name} is not whole. Download it again.")
        blocks = [_Uf2Block(*fields) for fields in _BLOCK_FORMAT.iter_unpack(data)]
        if all(map(_is_pico_block, blocks)):
            return blocks
    raise UserError(f"{source_name} is not a UF2 file for a Pico. Take one from micropython.org.")


def _is_pico_block(block: _Uf2Block) -> bool:
    has_magic = block.start_magic == _START_MAGIC and block.end_magic == _END_MAGIC
    return has_magic and block.payload_size == _PAGE_BYTES


def _is_complete_sequence(blocks: list[_Uf2Block]) -> bool:
    return bool(blocks) and all(
        block.block_number == index and block.block_count == len(blocks)
        for index, block in enumerate(blocks)
    )

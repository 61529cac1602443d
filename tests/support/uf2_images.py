"""Builds fake MicroPython UF2 files, and reads UF2 files as the specification describes."""

import struct

FAMILY_IDS = {"RP2040": 0xE48BFF56, "RP2350": 0xE48BFF59}
FLASH_BASE_ADDRESS = 0x10000000


def build_micropython_uf2(board, version="1.28.0"):
    """Return a UF2 file with just the data that identifies MicroPython `version` for `board`."""
    flash_object = struct.pack(  # the default `rp2.Flash`: its type, offset and size
        "<3I", FLASH_BASE_ADDRESS, board.flash_start - FLASH_BASE_ADDRESS, 4096 * board.flash_blocks
    )
    version_text = f"MicroPython v{version} on a day".encode()
    pages = [b"code", version_text, board.machine_name.encode(), flash_object]
    blocks = [
        _encode_block(
            FLASH_BASE_ADDRESS + 256 * number, page, number, len(pages), FAMILY_IDS[board.chip]
        )
        for number, page in enumerate(pages)
    ]
    if board.chip == "RP2350":  # the extra block for erratum E10
        blocks.insert(0, _encode_block(0x10FFFF00, b"\xef" * 256, 0, 2, 0xE48BFF57))
    return b"".join(blocks)


def write_uf2_to_flash(uf2, flash):
    """Write the blocks of `uf2` into `flash`, and return each one's address, number and count."""
    written_blocks = []
    for start in range(0, len(uf2), 512):
        address, size, number, count, family_id = struct.unpack_from("<5I", uf2, start + 12)
        if family_id in FAMILY_IDS.values():
            offset = address - FLASH_BASE_ADDRESS
            flash[offset : offset + size] = uf2[start + 32 : start + 32 + size]
            written_blocks.append((address, number, count))
    return written_blocks


def _encode_block(address, data, number, count, family_id):
    header = struct.pack(
        "<8I", 0x0A324655, 0x9E5D5157, 0x2000, address, 256, number, count, family_id
    )
    return header + data.ljust(476, b"\0") + struct.pack("<I", 0x0AB16F30)

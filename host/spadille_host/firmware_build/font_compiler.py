"""Builds the font assets of the bundle, in the format that `spadille.graphics.fonts` describes."""

import string
import struct
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from spadille.graphics import box, rasterizer
from spadille.graphics.box import FONT_BODY, FONT_QUESTION, FONT_SMALL, FONT_TOTAL
from spadille.graphics.fonts import Fonts
from spadille.graphics.rasterizer import (
    FIRST_PAGE_ADDRESS,
    PAGE_BYTES,
    SLOT_BYTES,
    SLOTS_END,
    SLOTS_PER_FONT,
    SYMBOL_COUNT,
)
from spadille_host.firmware_build.build_cache import compute_cache_key, load_or_build_files

if TYPE_CHECKING:
    from PIL.Image import Image

# "\0" in slot 0 is the box for an unknown character. In later slots it marks an unused slot.
_SYMBOLS = "\0−♠♣♥♦†…–—’‘“”„→←‹›•€".ljust(SYMBOL_COUNT, "\0")
_CHARACTERS_BY_SLOT = _SYMBOLS + "".join(map(chr, range(SYMBOL_COUNT, SLOTS_PER_FONT)))
_TOTAL_FONT_CHARACTERS = " 0123456789+−-,."

# The bitmaps of these characters stay in RAM. Any other is read from flash when it is drawn.
_COMMON_CHARACTERS = string.ascii_letters + string.digits + " ,.:;?-'’æøåäöüß"
_RESIDENT_CHARACTERS_BY_FONT = {
    FONT_SMALL: set(_COMMON_CHARACTERS + "+−×…♠♣♥♦()–éÅØÜ†/"),
    FONT_BODY: set(_COMMON_CHARACTERS + "+−×…♠♣♥♦()–éÅØÜ/"),
    FONT_QUESTION: set(_COMMON_CHARACTERS) - set("XYZ;"),
    FONT_TOTAL: set(_TOTAL_FONT_CHARACTERS),
}


@cache
def build_font_assets() -> dict[str, bytes]:
    """Return the font table and the bitmap pages, by asset name. The result is cached."""
    source_paths = (
        Path(__file__),
        Path(__file__).with_name("glyph_renderer.py"),
        Path(rasterizer.__file__),
        Path(box.__file__),
    )
    cache_key = compute_cache_key(
        version("pillow"),
        version("fontpkg-roboto-condensed"),
        *(path.read_bytes() for path in source_paths),
    )
    return load_or_build_files("fonts", cache_key, _render_font_assets)


@cache
def load_fonts() -> Fonts:
    """Return the device's fonts, for measuring and rendering text on the host."""
    return Fonts(build_font_assets().__getitem__)


def _render_font_assets() -> dict[str, bytes]:
    # Pillow is slow to import, and is needed only when the cache is empty.
    from spadille_host.firmware_build.glyph_renderer import render_glyph

    slot_table = bytearray(struct.pack(f"<{SYMBOL_COUNT}H", *map(ord, _SYMBOLS)))
    resident_bitmaps = bytearray()
    paged_bitmaps = bytearray()
    for font, resident_characters in _RESIDENT_CHARACTERS_BY_FONT.items():
        for slot, character in enumerate(_CHARACTERS_BY_SLOT):
            if slot > 0 and not _is_in_font(font, character):
                slot_table += bytes(SLOT_BYTES)
                continue
            glyph = render_glyph(font, character)
            bitmap = _encode_bitmap(glyph)
            if character in resident_characters:
                address = SLOTS_END + len(resident_bitmaps)
                resident_bitmaps += bitmap
            else:
                address = FIRST_PAGE_ADDRESS + _append_to_pages(paged_bitmaps, bitmap)
            slot_table += struct.pack("<BH", glyph.width, address)

    assets = {"fonts": bytes(slot_table[:SLOTS_END] + resident_bitmaps)}
    for offset in range(0, len(paged_bitmaps), PAGE_BYTES):
        page = bytes(paged_bitmaps[offset : offset + PAGE_BYTES])
        assets[f"fonts-{FIRST_PAGE_ADDRESS + offset:x}"] = page
    return assets


def _is_in_font(font: int, character: str) -> bool:
    if font == FONT_TOTAL:
        return character in _TOTAL_FONT_CHARACTERS
    is_control_character = character < " " or "\x7f" <= character < "\xa0"
    return not is_control_character


def _encode_bitmap(glyph: Image) -> bytes:
    left, top, right, bottom = glyph.getbbox() or (0, 0, 0, 0)
    strips = [glyph.crop((x, top, x + 8, bottom)).tobytes() for x in range(left, right, 8)]
    header = bytes((left << 4 | len(strips), top, bottom - top))
    return header + b"".join(strips)


def _append_to_pages(pages: bytearray, bitmap: bytes) -> int:
    """Append `bitmap` to `pages` without crossing a page boundary, and return its offset."""
    free_bytes_in_page = -len(pages) % PAGE_BYTES
    if len(bitmap) > free_bytes_in_page:
        pages += bytes(free_bytes_in_page)
    pages += bitmap
    return len(pages) - len(bitmap)

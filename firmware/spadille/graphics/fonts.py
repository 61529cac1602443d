"""Gives access to the four fonts: metrics and common glyphs in RAM, rare glyphs in flash pages.

The asset "fonts" is the font table. It stays in RAM and has three parts:

1. SYMBOL_COUNT code points, 16 bits each. These symbols use the slots of the control characters.
2. SLOTS_PER_FONT slots for each font (the last font has fewer), indexed by code point. A slot holds
   the glyph's advance width (8 bits) and its bitmap's address (16 bits). An advance of 0 means that
   the font lacks the glyph. Slot 0 is the box that is drawn for an unknown character.
3. The bitmaps of the common glyphs. Their address is their offset in the table.

The other bitmaps have addresses from FIRST_PAGE_ADDRESS. They stay on flash in pages of PAGE_BYTES,
each an asset named "fonts-<address in hex>". No bitmap crosses a page boundary.

A bitmap starts with three bytes: left bearing * 16 + strip count, top row, and height. Its strips
follow from left to right. A strip is 8 pixels wide and has one byte for each row.

All 16-bit values are little-endian. The constants are in `rasterizer`, since viper can only use
constants of its own module.
"""

from spadille.graphics.rasterizer import has_unknown_glyph, measure_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_MAX_CACHED_PAGES = 4


class Fonts:
    """Measures text and supplies glyph bitmaps.

    The constructor allocates about 12 KB in one block, so create the instance during start-up.
    """

    def __init__(self, read_asset: Callable[[str], bytes]) -> None:
        """Load the font table. `read_asset` returns the contents of an asset, given its name."""
        self.font_table = read_asset("fonts")
        self._read_asset = read_asset
        self._cached_pages: dict[int, bytes] = {}

    def measure_width(self, font: int, text: str) -> int:
        """Return the width of `text` in `font`, in pixels."""
        return measure_text(self.font_table, font, text)

    def has_glyphs(self, font: int, text: str) -> bool:
        """Return whether `font` has a glyph for every character of `text`."""
        return not has_unknown_glyph(self.font_table, font, text)

    def load_page(self, address: int) -> bytes:
        """Return the page of glyph bitmaps that starts at `address`."""
        cached_pages = self._cached_pages
        if address not in cached_pages:
            if len(cached_pages) == _MAX_CACHED_PAGES:
                cached_pages.popitem()
            cached_pages[address] = self._read_asset("fonts-%x" % address)
        return cached_pages[address]

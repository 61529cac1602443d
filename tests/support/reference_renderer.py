"""Generates views that cover every alignment, clip and edge, and renders them with Pillow."""

import random
import zlib
from functools import cache

from PIL import Image

from spadille.graphics.box import (
    FONT_TOTAL,
    LINE_HEIGHTS,
    SCREEN_HEIGHT,
    SCREEN_WIDTH,
    STYLE_INVERSE,
    Box,
)
from spadille_host.firmware_build.glyph_renderer import UNKNOWN_CHARACTER, render_glyph

SYMBOLS = "♠♣♥♦−×†…–’→←‹›•€"
LATIN_CHARACTERS = "".join(chr(code) for code in [*range(0x20, 0x7F), *range(0xA0, 0x180)])
NUMERALS = "0123456789+−-,. "
UNSUPPORTED_CHARACTERS = "\0\n\x7f\x85ƀΩ中🂡"
BUNDLE_ASSET_READER = "from spadille.bundle_assets import read_asset"

render_cached_glyph = cache(render_glyph)

# This runs on CPython and on MicroPython. `display_view` updates `frame` as the panel driver would.
_SCRIPT_HEADER = """
from binascii import crc32
from spadille.graphics.box import Box
from spadille.graphics.fonts import Fonts
from spadille.graphics.renderer import Renderer

renderer = Renderer(Fonts(read_asset))
frame = bytearray(b"\\xff" * 15000)

def display_view(box_tuples):
    for left, right, top, bottom in renderer.update_view([Box(*box) for box in box_tuples]):
        row_bytes = right + 1 - left
        while top <= bottom:
            rows = renderer.render_rows(left, right, top, bottom)
            for start in range(0, len(rows), row_bytes):
                frame[50 * top + left : 50 * top + right + 1] = rows[start : start + row_bytes]
                top += 1
    print(crc32(frame))
"""


def generate_views(seed, count):
    """Yield `count` views. Every fourth has a new layout; the others change some boxes."""
    rng = random.Random(seed)
    view = []
    for view_index in range(count):
        if view_index % 4 == 0:
            view = [_create_random_box(rng, *bounds) for bounds in _generate_rectangles(rng)]
        change_rate = rng.choice([0.05, 0.3])
        view = [
            _create_random_box(rng, box.x, box.y, box.width, box.height)
            if rng.random() < change_rate
            else box
            for box in view
        ]
        yield [box for box in view if rng.random() < 0.95]


def render_reference_image(view):
    """Return the panel's bytes for `view`, drawn by Pillow and not by the firmware."""
    frame = Image.new("1", (SCREEN_WIDTH, SCREEN_HEIGHT), 1)
    for x, y, width, height, font, text, style in view:
        left = max(x, 0)
        right = min(x + width, SCREEN_WIDTH)
        if left >= right:
            continue
        supported_characters = NUMERALS if font == FONT_TOTAL else LATIN_CHARACTERS + SYMBOLS
        glyphs = [
            render_cached_glyph(font, char if char in supported_characters else UNKNOWN_CHARACTER)
            for char in text
        ]
        spare_width = max(right - left - sum(glyph.width for glyph in glyphs), 0)
        cursor_x = (0, spare_width // 2, spare_width)[style & 3]
        ink_color = 1 if style & STYLE_INVERSE else 0
        box_image = Image.new("1", (right - left, height), 1 - ink_color)
        for glyph in glyphs:
            box_image.paste(ink_color, (cursor_x, (height - LINE_HEIGHTS[font]) // 2), glyph)
            cursor_x += glyph.width
        frame.paste(box_image, (left, y))
    return frame.tobytes()


def build_render_script(views, asset_reader_code=BUNDLE_ASSET_READER):
    """Return a script that displays `views` region by region, and prints each frame's checksum.

    `asset_reader_code` defines `read_asset`.
    """
    calls = [f"display_view({[tuple(box) for box in view]!r})" for view in views]
    return "\n".join([asset_reader_code, _SCRIPT_HEADER, *calls])


def compute_checksums(views):
    """Return the lines that the script of `build_render_script` must print."""
    return [str(zlib.crc32(render_reference_image(view))) for view in views]


def _create_random_box(rng, x, y, width, height):
    font = rng.randrange(4)
    ascii_characters = LATIN_CHARACTERS[:95]
    alphabet = rng.choice(
        [ascii_characters, LATIN_CHARACTERS + SYMBOLS, NUMERALS, NUMERALS + UNSUPPORTED_CHARACTERS]
    )
    text = "".join(rng.choices(alphabet, k=rng.choice([0, 1, 3, 8, 20, 300])))
    style = rng.randrange(3) + rng.choice([0, 0, STYLE_INVERSE])
    return Box(x, y, width, height, font, text, style)


def _generate_rectangles(rng):
    """Yield rectangles that tile the screen and extend beyond its edges."""
    y = rng.randint(-12, 2)
    while y < SCREEN_HEIGHT + 10:
        height = rng.choice([1, 13, 20, 25, 32, 40, 47])
        x = rng.randint(-12, 2)
        while x < SCREEN_WIDTH + 10:
            width = rng.choice([0, 3, 76, 80, 93, 201, 400])
            yield x, y, width, height
            x += width
        y += height

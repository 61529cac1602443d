"""Measures text and draws boxes into a band of pixel rows. `fonts` describes the font data.

On the device, MicroPython's viper emitter compiles these functions to machine code. Elsewhere they
run as plain Python. Viper restricts the style: it has no min, max or default arguments, it rejects
`-> None`, it checks no index, it uses only constants of the same module, and `int(...)` converts an
object to a machine word. No value here exceeds 31 bits.
"""

# pyright: reportIndexIssue=false, reportArgumentType=false, reportInvalidTypeForm=false
# pyright: reportGeneralTypeIssues=false, reportAssignmentType=false, reportCallIssue=false
# pyright: reportAttributeAccessIssue=false, reportPossiblyUnboundVariable=false
import sys
from array import array

from spadille.graphics.box import LINE_HEIGHTS

if sys.implementation.name == "micropython":
    import micropython
    from micropython import const
else:
    from spadille.viper_fallback import const, micropython


@micropython.viper
def _probe_viper():  # noqa: ANN202
    """Raise NameError unless this function was compiled by viper, which provides `ptr8`."""
    ptr8(b"")


try:
    _probe_viper()
    has_viper = True
except NameError:
    from spadille.viper_fallback import ptr8, ptr16, ptr32

    has_viper = False

SYMBOL_COUNT = const(32)
SLOTS_PER_FONT = const(384)
SLOT_BYTES = const(3)
_LAST_FONT_SLOT_COUNT = const(58)  # up to the digit 9
_SLOTS_START = const(2 * SYMBOL_COUNT)
SLOTS_END = const(_SLOTS_START + SLOT_BYTES * (3 * SLOTS_PER_FONT + _LAST_FONT_SLOT_COUNT))
FIRST_PAGE_ADDRESS = const(0x8000)
PAGE_BYTES = const(512)
_BITMAP_HEADER_BYTES = const(3)

# A band has this many spare bytes before and after its rows, for glyphs that cross its edges.
BAND_PADDING_BYTES = const(4)

# These four repeat values of `box`.
_SCREEN_WIDTH = const(400)
_SCREEN_HEIGHT = const(300)
_ALIGNMENT_MASK = const(3)
_STYLE_INVERSE = const(4)
_ROW_BYTES = const(_SCREEN_WIDTH // 8)

# `measure_text` and `_position_text` store their results for the latest line of text in
# `_line_metrics`, at the following indexes. Returning them as objects would allocate.
_INK_LEFT = const(0)  # the rectangle that is drawn on, clipped to the box
_INK_RIGHT = const(1)  # exclusive
_INK_TOP = const(2)
_INK_BOTTOM = const(3)  # exclusive
_HAS_UNKNOWN_GLYPH = const(4)
_TEXT_X = const(5)
_TEXT_Y = const(6)  # plus _SCREEN_HEIGHT, since the array is unsigned
_GLYPHS_END = const(7)  # the index after the last glyph
_GLYPHS_START = const(8)  # from here on, the offset of each glyph's slot in the font table
_METRICS_LENGTH = const(210)  # enough for more glyphs than fit across the screen
_line_metrics = array("H", bytes(2 * _METRICS_LENGTH))


@micropython.viper
def measure_text(font_table: object, font: int, text: object) -> int:
    """Return the width of `text`, and store its glyphs and vertical extent in `_line_metrics`."""
    utf8 = ptr8(text)
    table = ptr8(font_table)
    metrics = ptr16(_line_metrics)
    unknown_slot = _SLOTS_START + SLOT_BYTES * SLOTS_PER_FONT * font  # the font's first slot
    remaining_characters = int(len(text))
    byte_index = 0
    width = 0
    is_glyph_missing = 0
    ink_top = 255
    ink_bottom = 0
    glyphs_end = _GLYPHS_START
    while remaining_characters:
        remaining_characters -= 1

        # Decode one character, and convert it to a slot number.
        code = utf8[byte_index]
        byte_index += 1
        if code >= 0x80:
            code &= 0x1F
            while utf8[byte_index] & 0xC0 == 0x80:
                code = ((code & 0xFFFF) << 6) | (utf8[byte_index] & 0x3F)
                byte_index += 1
            if code >= SLOTS_PER_FONT:
                symbols = ptr16(font_table)
                symbol_index = SYMBOL_COUNT - 1
                while symbol_index and symbols[symbol_index] != code:
                    symbol_index -= 1
                code = symbol_index
        elif code < SYMBOL_COUNT:
            code = 0

        slot = unknown_slot + SLOT_BYTES * code
        if slot >= SLOTS_END or table[slot] == 0:
            slot = unknown_slot
        if slot == unknown_slot:
            is_glyph_missing = 1
        width += table[slot]

        if glyphs_end < _METRICS_LENGTH:
            metrics[glyphs_end] = slot
            glyphs_end += 1
            address = table[slot + 1] | (table[slot + 2] << 8)
            if address >= FIRST_PAGE_ADDRESS:  # the bitmap is on flash, so assume the full height
                ink_top = 0
                ink_bottom = 255
            elif table[address]:  # a space has no strips
                y = table[address + 1]
                if y < ink_top:
                    ink_top = y
                y += table[address + 2]
                if y > ink_bottom:
                    ink_bottom = y
    metrics[_HAS_UNKNOWN_GLYPH] = is_glyph_missing
    metrics[_INK_TOP] = ink_top
    metrics[_INK_BOTTOM] = ink_bottom
    metrics[_GLYPHS_END] = glyphs_end
    return width


def has_unknown_glyph(font_table: bytes, font: int, text: str) -> bool:
    """Return whether `font` lacks a glyph for some character of `text`."""
    measure_text(font_table, font, text)
    return bool(_line_metrics[_HAS_UNKNOWN_GLYPH])


@micropython.viper
def _position_text(font_table: object, box: object) -> int:
    """Store the text origin and ink rectangle of `box` in `_line_metrics`.

    Return 1, or 0 if the box draws nothing on the screen.
    """
    left = int(box.x)
    top = int(box.y)
    right = left + int(box.width)
    height = int(box.height)
    bottom = top + height
    font = box.font
    style = int(box.style)
    text_y = top + ((height - int(LINE_HEIGHTS[font])) >> 1)
    text_width = int(measure_text(font_table, font, box.text))
    metrics = ptr16(_line_metrics)
    if left < 0:
        left = 0
    if right > _SCREEN_WIDTH:
        right = _SCREEN_WIDTH
    if top < 0:
        top = 0
    if bottom > _SCREEN_HEIGHT:
        bottom = _SCREEN_HEIGHT
    text_x = left
    if text_width < right - left:
        # The alignments are 0, 1 and 2: so many halves of the spare width precede the text.
        text_x += ((right - left - text_width) * (style & _ALIGNMENT_MASK)) >> 1
    if style & _STYLE_INVERSE == 0:  # only the glyphs are drawn, not the whole box
        left = text_x
        if text_x + text_width < right:
            right = text_x + text_width
        if text_y + metrics[_INK_TOP] > top:
            top = text_y + metrics[_INK_TOP]
        if text_y + metrics[_INK_BOTTOM] < bottom:
            bottom = text_y + metrics[_INK_BOTTOM]
    if left >= right or top >= bottom:
        return 0
    if text_y < -_SCREEN_HEIGHT or text_y > _SCREEN_HEIGHT:
        text_y = _SCREEN_HEIGHT
    metrics[_INK_LEFT] = left
    metrics[_INK_RIGHT] = right
    metrics[_INK_TOP] = top
    metrics[_INK_BOTTOM] = bottom
    metrics[_TEXT_X] = text_x
    metrics[_TEXT_Y] = text_y + _SCREEN_HEIGHT
    return 1


@micropython.viper
def fill_words(words: ptr32, word_count: int, value: int):  # noqa: ANN201
    """Set the first `word_count` words to `value`.

    This is a separate function so that all three of its variables are held in registers.
    """
    while word_count:
        word_count -= 1
        words[word_count] = value


@micropython.viper
def render_band(band: object, region: object, view: object, font_table: object, load_page: object):  # noqa: ANN201
    """Draw the part of `view` that lies in `region` into `band`, with no gap between rows.

    `load_page` returns the page of glyph bitmaps at an address.
    """
    left = int(region.left)
    row_bytes = int(region.right) + 1 - left
    top = int(region.top)
    bottom = int(region.bottom) + 1
    fill_words(ptr32(band), (2 * BAND_PADDING_BYTES + row_bytes * (bottom - top)) >> 2, -1)
    pixels = ptr8(band)
    metrics = ptr16(_line_metrics)
    origin = BAND_PADDING_BYTES - top * row_bytes - left  # the offset of screen position (0, 0)
    left <<= 3  # from bytes to pixels
    right = left + 8 * row_bytes
    for box in view:
        y = int(box.y)
        if y >= bottom or y + int(box.height) <= top or int(box.x) >= right:
            continue
        if not int(_position_text(font_table, box)):
            continue

        # Clip the ink rectangle to the region.
        if metrics[_INK_LEFT] < left:
            metrics[_INK_LEFT] = left
        if metrics[_INK_RIGHT] > right:
            metrics[_INK_RIGHT] = right
        if metrics[_INK_TOP] < top:
            metrics[_INK_TOP] = top
        if metrics[_INK_BOTTOM] > bottom:
            metrics[_INK_BOTTOM] = bottom
        x = metrics[_INK_LEFT]
        ink_right = metrics[_INK_RIGHT]
        if x >= ink_right or metrics[_INK_TOP] >= metrics[_INK_BOTTOM]:
            continue

        # Invert the background of an inverse box, one byte column at a time.
        is_inverse = int(box.style) & _STYLE_INVERSE
        while is_inverse and x < ink_right:
            mask = 0xFF >> (x & 7)
            x &= 0xFF8
            if ink_right - x < 8:
                mask &= 0xFF00 >> (ink_right - x)
            offset = origin + metrics[_INK_TOP] * row_bytes + (x >> 3)
            for _ in range(metrics[_INK_BOTTOM] - metrics[_INK_TOP]):
                pixels[offset] ^= mask
                offset += row_bytes
            x += 8

        # Draw the glyphs that are in RAM, then those of each flash page that the text needs.
        if metrics[_GLYPHS_END] == _GLYPHS_START:
            continue
        address = _draw_glyphs(band, origin, row_bytes, font_table, font_table, 0)
        while address:
            address = _draw_glyphs(band, origin, row_bytes, font_table, load_page(address), address)


@micropython.viper
def _draw_glyphs(
    pixels: ptr8, target: int, source: int, font_table: object, page: object, page_address: int
) -> int:
    """Invert the pixels of those glyphs in `_line_metrics` whose bitmaps are in `page`.

    Return the address of the next page that the text needs, or 0.

    Only the first three parameters are held in registers, so the inner loop reuses `target` and
    `source` as its offsets. The caller passes the band's origin and row length in them.
    """
    origin = target
    row_bytes = source
    bytes_to_next_row = row_bytes - 1
    table = ptr8(font_table)
    bitmaps = ptr8(page)
    metrics = ptr16(_line_metrics)
    page_end = page_address + int(len(page))
    next_page_address = 0
    cursor_x = metrics[_TEXT_X]
    clip_left = metrics[_INK_LEFT]
    clip_right = metrics[_INK_RIGHT]
    glyph_index = _GLYPHS_START
    while glyph_index < metrics[_GLYPHS_END] and cursor_x < clip_right:
        slot = metrics[glyph_index]
        glyph_index += 1
        x = cursor_x
        cursor_x += table[slot]
        address = table[slot + 1] | (table[slot + 2] << 8)
        if cursor_x <= clip_left or address < page_address:
            continue
        if address >= page_end:
            if next_page_address == 0 or address < next_page_address:
                next_page_address = address & (0x10000 - PAGE_BYTES)
            continue

        # Read the bitmap's header, and clip its rows.
        bitmap_offset = address - page_address
        x += bitmaps[bitmap_offset] >> 4
        strip_count = bitmaps[bitmap_offset] & 15
        top = metrics[_TEXT_Y] - _SCREEN_HEIGHT + bitmaps[bitmap_offset + 1]
        height = bitmaps[bitmap_offset + 2]
        bottom = top + height
        bitmap_offset += _BITMAP_HEADER_BYTES
        if top < metrics[_INK_TOP]:
            bitmap_offset += metrics[_INK_TOP] - top
            top = metrics[_INK_TOP]
        if bottom > metrics[_INK_BOTTOM]:
            bottom = metrics[_INK_BOTTOM]

        # Each row of a strip covers parts of two adjacent bytes of the band.
        shift = 8 - (x & 7)
        while strip_count and x < clip_right:
            if x + 8 > clip_left:
                mask = 0xFF
                if x < clip_left:
                    mask >>= clip_left - x
                if clip_right - x < 8:
                    mask &= 0xFF00 >> (clip_right - x)
                target = origin + top * row_bytes + (x >> 3)
                source = bitmap_offset
                source_end = bitmap_offset + bottom - top
                while source < source_end:
                    bits = (bitmaps[source] & mask) << shift
                    pixels[target] = (bits >> 8) ^ pixels[target]
                    target += 1
                    pixels[target] = (bits & 0xFF) ^ pixels[target]
                    target += bytes_to_next_row
                    source += 1
            bitmap_offset += height
            strip_count -= 1
            x += 8
    return next_page_address


@micropython.viper
def extend_row_spans(row_spans: ptr8, font_table: object, box: object):  # noqa: ANN201
    """Extend the span of each screen row so that it covers what `box` draws in that row.

    A span is two bytes: the distance of its start from the right edge of the screen, and its
    exclusive end, both in byte columns. Thus both only grow, and two zeros mean an empty span.
    """
    if int(_position_text(font_table, box)):
        metrics = ptr16(_line_metrics)
        start_from_right = _ROW_BYTES - (metrics[_INK_LEFT] >> 3)
        end = (metrics[_INK_RIGHT] + 7) >> 3
        for offset in range(2 * metrics[_INK_TOP], 2 * metrics[_INK_BOTTOM], 2):
            if row_spans[offset] < start_from_right:
                row_spans[offset] = start_from_right
            if row_spans[offset + 1] < end:
                row_spans[offset + 1] = end

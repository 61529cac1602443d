"""Renders the device's glyphs as one-bit images, one line high and one advance wide.

The typeface is Roboto Condensed, copyright 2011 The Roboto Project Authors, under the SIL Open
Font License 1.1. It has no suits or arrows, so this module draws those from polygons.
"""

import math
from functools import cache
from typing import NamedTuple

from fontpkg_roboto_condensed import ROOT
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from spadille.graphics.box import FONT_BODY, FONT_QUESTION, FONT_SMALL, FONT_TOTAL, LINE_HEIGHTS

type Polygon = list[tuple[float, float]]  # x and y, as fractions of the symbol's width and height

UNKNOWN_CHARACTER = "\0"


class _FontDesign(NamedTuple):
    """Holds the parameters of one font. Lengths are in pixels."""

    em_size: int
    weight: int
    capital_height: int
    baseline: int  # measured from the top of the line
    stroke_width: float


_FONT_DESIGNS = {
    FONT_SMALL: _FontDesign(17, 600, capital_height=12, baseline=16, stroke_width=1.3),
    FONT_BODY: _FontDesign(21, 600, capital_height=15, baseline=20, stroke_width=1.7),
    FONT_QUESTION: _FontDesign(34, 560, capital_height=24, baseline=32, stroke_width=2.6),
    FONT_TOTAL: _FontDesign(41, 600, capital_height=29, baseline=30, stroke_width=3),
}
_TYPEFACE_PATH = ROOT / "files" / "RobotoCondensed[wght].ttf"
# A total of a sign and four digits must fit in 92 pixels.
_TOTAL_DIGIT_ADVANCE = 19
_TOTAL_SIGN_ADVANCE = 16
# Pillow would drop a soft hyphen, and the typeface lacks the deprecated ŉ.
_SUBSTITUTIONS = {"\xad": "-", "ŉ": "’n"}
# Red suits are outlined, to distinguish them from the solid black suits.
_OUTLINED_SYMBOLS = "♥♦" + UNKNOWN_CHARACTER
_OVERSAMPLING = 8


def render_glyph(font: int, character: str) -> Image.Image:
    """Return the image of `character` in `font`. Its width is the advance, and set bits are ink."""
    if character in _POLYGONS_BY_SYMBOL:
        return _draw_symbol(font, character)
    text = _SUBSTITUTIONS.get(character, character)
    line_height = LINE_HEIGHTS[font]
    advance = round(_load_typeface(font).getlength(text, "1"))
    canvas = _draw_text_with_margins(font, text)
    ink_bounds = canvas.getbbox()
    if not ink_bounds:
        return Image.new("1", (advance, line_height))
    ink = canvas.crop(ink_bounds)
    ink_left, ink_top, _, _ = ink_bounds
    top = min(max(ink_top - line_height, 0), line_height - ink.height)
    if font == FONT_TOTAL and character not in ",.":
        advance = _TOTAL_DIGIT_ADVANCE if character.isdigit() else _TOTAL_SIGN_ADVANCE
        ink = ink.resize((min(ink.width, advance - 2), ink.height))
        left = (advance - ink.width) // 2
    else:
        # Letters that touch are hard to read at one bit, so each has a blank column on its right.
        advance = max(advance, ink.width + 1)
        left = min(max(ink_left - _FONT_DESIGNS[font].em_size, 0), advance - ink.width - 1)
    return _create_glyph_image(font, ink, left, top, advance)


def _draw_text_with_margins(font: int, text: str) -> Image.Image:
    """Draw `text` with a margin of one em on its left, and of one line above and below."""
    typeface = _load_typeface(font)
    em_size = _FONT_DESIGNS[font].em_size
    line_height = LINE_HEIGHTS[font]
    # At one bit, Pillow can place a lone letter one row too high. So the text follows a reference
    # prefix, and the foot of the prefix's H gives the true baseline.
    prefix = "H" + 8 * " " + "Å|" + 8 * " "
    canvas = Image.new("1", (12 * em_size, 3 * line_height))
    ImageDraw.Draw(canvas).text(
        (0, 2 * line_height), prefix + text + " ", fill=1, font=typeface, anchor="ls"
    )
    reference_bounds = canvas.crop((0, 0, em_size, canvas.height)).getbbox()
    assert reference_bounds, "the reference letter H was not drawn"
    _, _, _, baseline_y = reference_bounds
    left = round(typeface.getlength(prefix, "1")) - em_size
    top = baseline_y - _FONT_DESIGNS[font].baseline - line_height
    return canvas.crop((left, top, left + 4 * em_size, top + 3 * line_height))


@cache
def _load_typeface(font: int) -> ImageFont.FreeTypeFont:
    design = _FONT_DESIGNS[font]
    typeface = ImageFont.truetype(
        _TYPEFACE_PATH, design.em_size, layout_engine=ImageFont.Layout.BASIC
    )
    typeface.set_variation_by_axes([design.weight])
    return typeface


def _create_glyph_image(
    font: int, ink: Image.Image, left: int, top: int, advance: int
) -> Image.Image:
    glyph = Image.new("1", (advance, LINE_HEIGHTS[font]))
    glyph.paste(ink, (left, top))
    return glyph


def _draw_symbol(font: int, symbol: str) -> Image.Image:
    """Draw the polygons of `symbol` at a higher resolution, and reduce them to a glyph."""
    design = _FONT_DESIGNS[font]
    height = design.capital_height + 1
    aspect_ratio = 0.6 if symbol == UNKNOWN_CHARACTER else 0.95
    width = round(height * aspect_ratio) | 1  # odd, so that there is a center column
    scaled_width = width * _OVERSAMPLING
    scaled_height = height * _OVERSAMPLING
    margin = 4 * _OVERSAMPLING
    canvas = Image.new("L", (scaled_width + 2 * margin, scaled_height + 2 * margin))
    for polygon in _POLYGONS_BY_SYMBOL[symbol]:
        points = [(margin + x * scaled_width, margin + y * scaled_height) for x, y in polygon]
        ImageDraw.Draw(canvas).polygon(points, fill=255)
    if symbol in _OUTLINED_SYMBOLS:
        interior = canvas
        for _ in range(round(design.stroke_width * _OVERSAMPLING * 0.85)):
            interior = interior.filter(ImageFilter.MinFilter(3))  # erodes by one pixel
        canvas = ImageChops.subtract(canvas, interior)
    canvas = canvas.crop((margin, margin, margin + scaled_width, margin + scaled_height))
    ink = canvas.reduce(_OVERSAMPLING).convert("1", dither=Image.Dither.NONE)
    return _create_glyph_image(font, ink, 1, design.baseline - height + 1, width + 2)


def _create_circle(x: float, y: float, radius: float) -> Polygon:
    angles = [math.tau * step / 48 for step in range(48)]
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


_HEART: list[Polygon] = [
    _create_circle(0.26, 0.28, 0.26),
    _create_circle(0.74, 0.28, 0.26),
    [(0.05, 0.44), (0.5, 0.25), (0.95, 0.44), (0.5, 1.03)],
]
_INVERTED_HEART = [[(x, 0.8 - 0.82 * y) for x, y in polygon] for polygon in _HEART]
_STEM: Polygon = [(0.5, 0.4), (0.58, 0.85), (0.74, 1), (0.26, 1), (0.42, 0.85)]
_RIGHT_ARROW: list[Polygon] = [
    [(0, 0.42), (0.6, 0.42), (0.6, 0.58), (0, 0.58)],
    [(0.5, 0.1), (1.03, 0.5), (0.5, 0.9)],
]
_POLYGONS_BY_SYMBOL: dict[str, list[Polygon]] = {
    UNKNOWN_CHARACTER: [[(0, 0), (1, 0), (1, 1), (0, 1)]],
    "♥": _HEART,
    "♦": [[(0.5, -0.04), (0.98, 0.5), (0.5, 1.04), (0.02, 0.5)]],
    "♠": [*_INVERTED_HEART, _STEM],
    "♣": [
        _create_circle(0.5, 0.21, 0.21),
        _create_circle(0.2, 0.59, 0.21),
        _create_circle(0.8, 0.59, 0.21),
        _create_circle(0.5, 0.5, 0.13),
        _STEM,
    ],
    "→": _RIGHT_ARROW,
    "←": [[(1 - x, y) for x, y in polygon] for polygon in _RIGHT_ARROW],
}

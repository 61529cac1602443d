"""Defines `Box`, the unit of drawing, with the screen size, font ids and style flags.

A view is a list of boxes that do not overlap. Each box holds one line of text, centered
vertically. An empty box with STYLE_INVERSE is a filled rectangle, which serves as a rule.
"""

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    class Box(NamedTuple):
        """Holds one line of text and its rectangle on the screen, in pixels."""

        x: int
        y: int
        width: int
        height: int
        font: int
        text: str
        style: int

    View = list[Box]
else:
    Box = namedtuple("Box", ("x", "y", "width", "height", "font", "text", "style"))

SCREEN_WIDTH = 400
SCREEN_HEIGHT = 300

# Capitals are at least 2.5, 3 and 5 mm tall in the first three fonts. FONT_TOTAL has only digits
# and signs, and its digits are at least 6 mm tall.
FONT_SMALL = 0
FONT_BODY = 1
FONT_QUESTION = 2
FONT_TOTAL = 3
LINE_HEIGHTS = (20, 25, 40, 32)  # in pixels, indexed by font

# A style is one alignment, optionally combined with STYLE_INVERSE (white on black).
ALIGN_LEFT = 0
ALIGN_CENTER = 1
ALIGN_RIGHT = 2
STYLE_INVERSE = 4

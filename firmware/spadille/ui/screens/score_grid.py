"""Lays out the players' totals in a grid of two columns.

Each cell has the name at the top left, a badge and a note below it, and the total on the right.
"""

from collections import namedtuple

from spadille.graphics.box import (
    ALIGN_CENTER,
    ALIGN_LEFT,
    ALIGN_RIGHT,
    FONT_BODY,
    FONT_SMALL,
    FONT_TOTAL,
    LINE_HEIGHTS,
    SCREEN_WIDTH,
    STYLE_INVERSE,
    Box,
)
from spadille.graphics.text_layout import CONTENT_WIDTH, MARGIN, TEXT_FONTS, fit_text_box
from spadille.i18n.hand_text import format_signed_amount
from spadille.ui.screen_layout import BODY_TOP, HEADER_BOTTOM, build_rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    from spadille.graphics.box import View
    from spadille.graphics.fonts import Fonts

    class ScoreCell(NamedTuple):
        """Holds one player's cell."""

        name: str
        badge: str  # shown white on black, such as "deals" or a rank; may be empty
        notes: list[str]  # in order of importance
        total: int
else:
    ScoreCell = namedtuple("ScoreCell", ("name", "badge", "notes", "total"))

MAX_GRID_CELLS = 6
_MAX_CELLS_IN_LARGE_FONT = 4
_GRID_TOP = HEADER_BOTTOM + 1  # this leaves four lines of FONT_BODY below a grid of four cells
_CELL_WIDTH = 188
_COLUMN_LEFTS = (MARGIN, MARGIN + CONTENT_WIDTH - _CELL_WIDTH)
_MAX_SHORT_TOTAL_WIDTH = 60  # a sign and two digits
_MAX_LARGE_TOTAL_WIDTH = 100
_TOTAL_HEIGHT = LINE_HEIGHTS[FONT_TOTAL]
_NOTE_HEIGHT = LINE_HEIGHTS[FONT_SMALL]
_BADGE_PADDING = 5
_GAP_WIDTH = 3


def build_score_grid(fonts: Fonts, cells: list[ScoreCell]) -> tuple[View, int]:
    """Return the boxes for up to MAX_GRID_CELLS `cells`, and the first pixel row below the grid."""
    name_fonts = TEXT_FONTS if len(cells) <= _MAX_CELLS_IN_LARGE_FONT else (FONT_SMALL,)
    row_height = LINE_HEIGHTS[name_fonts[0]] + _NOTE_HEIGHT + 1  # the last pixel row is a rule
    boxes = []
    for cell_index, cell in enumerate(cells):
        x = _COLUMN_LEFTS[cell_index % 2]
        y = _GRID_TOP + cell_index // 2 * row_height
        badge_width = 0
        if cell.badge:
            badge_width = fonts.measure_width(FONT_SMALL, cell.badge) + _BADGE_PADDING
        total_box = _build_total_box(fonts, cell, badge_width, x + _CELL_WIDTH, y, row_height - 1)
        text_width = _CELL_WIDTH - total_box.width
        boxes.append(total_box)
        boxes.append(fit_text_box(fonts, x, y, text_width - _GAP_WIDTH, name_fonts, cell.name))
        y += LINE_HEIGHTS[name_fonts[0]]
        if cell.badge:
            style = ALIGN_CENTER | STYLE_INVERSE
            boxes.append(Box(x, y, badge_width, _NOTE_HEIGHT, FONT_SMALL, cell.badge, style))
            x += badge_width + _GAP_WIDTH
            text_width -= badge_width + _GAP_WIDTH
        if cell.notes:
            note = _fit_notes(fonts, cell.notes, text_width)
            boxes.append(Box(x, y, text_width, _NOTE_HEIGHT, FONT_SMALL, note, ALIGN_LEFT))
    bottom = _GRID_TOP + (len(cells) + 1) // 2 * row_height
    for y in range(bottom - 1, BODY_TOP, -row_height):
        boxes.append(build_rule(0, y, SCREEN_WIDTH, 1))
        boxes.append(build_rule(SCREEN_WIDTH // 2, y + 1 - row_height, 1, row_height - 1))
    return boxes, bottom


def _build_total_box(
    fonts: Fonts, cell: ScoreCell, badge_width: int, right: int, top: int, cell_height: int
) -> Box:
    """Return a box that is just wide enough for the total, centered vertically in `cell`.

    A long total takes a smaller font if the name or the first note needs the space.
    """
    text = format_signed_amount(cell.total)
    font = FONT_TOTAL
    width = fonts.measure_width(font, text)
    if width > _MAX_SHORT_TOTAL_WIDTH:
        text_width = fonts.measure_width(FONT_SMALL, cell.name)
        if cell.notes:
            note_width = fonts.measure_width(FONT_SMALL, cell.notes[0])
            text_width = max(text_width, badge_width + note_width)
        if width > min(_MAX_LARGE_TOTAL_WIDTH, _CELL_WIDTH - _GAP_WIDTH - text_width):
            font = FONT_BODY
            width = fonts.measure_width(font, text)
    y = top + (cell_height - _TOTAL_HEIGHT) // 2
    return Box(right - width, y, width, _TOTAL_HEIGHT, font, text, ALIGN_RIGHT)


def _fit_notes(fonts: Fonts, notes: list[str], max_width: int) -> str:
    """Return the first that fits of: all `notes`, the first note, that note's number, and "".

    Truncation is avoided, since a truncated number would be misread.
    """
    for text in ("  ".join(notes), notes[0]):
        if fonts.measure_width(FONT_SMALL, text) <= max_width:
            return text
    number = max(notes[0].split(), key=lambda word: word[-1].isdigit())
    return number if fonts.measure_width(FONT_SMALL, number) <= max_width else ""

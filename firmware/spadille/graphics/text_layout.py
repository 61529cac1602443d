"""Fits, truncates and wraps text, so that no line is wider than its box.

In every function, `fonts` is the `Fonts` instance that measures the text, and `font` is a font id.
"""

from spadille.graphics.box import ALIGN_LEFT, FONT_BODY, FONT_SMALL, LINE_HEIGHTS, SCREEN_WIDTH, Box

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spadille.graphics.box import View
    from spadille.graphics.fonts import Fonts

MARGIN = 4
CONTENT_WIDTH = SCREEN_WIDTH - 2 * MARGIN
TEXT_FONTS = (FONT_BODY, FONT_SMALL)  # for running text, in order of preference

# Estimates, in pixels, that shorten the search in `count_fitting_characters`.
_NARROW_GLYPH_WIDTH = 3
_WIDE_GLYPH_WIDTH = 20


def fit_text_box(
    fonts: Fonts,
    x: int,
    y: int,
    max_width: int,
    font_choices: Sequence[int],
    text: str,
    style: int = ALIGN_LEFT,
) -> Box:
    """Return a box with `text` in the first of `font_choices` that fits, or truncated in the last.

    The box always has the line height of the first choice.
    """
    height = LINE_HEIGHTS[font_choices[0]]
    for font in font_choices:
        if fonts.measure_width(font, text) <= max_width:
            return Box(x, y, max_width, height, font, text, style)
    font = font_choices[-1]
    return Box(x, y, max_width, height, font, truncate_text(fonts, font, text, max_width), style)


def truncate_text(fonts: Fonts, font: int, text: str, max_width: int) -> str:
    """Return `text` if it fits in `max_width`, or else its beginning followed by an ellipsis."""
    if fonts.measure_width(font, text) <= max_width:
        return text
    prefix_width = max_width - fonts.measure_width(font, "…")
    prefix_length = count_fitting_characters(fonts, font, text, prefix_width)
    return text[:prefix_length].rstrip() + "…"


def count_fitting_characters(fonts: Fonts, font: int, text: str, max_width: int) -> int:
    """Return how many leading characters of `text` fit in `max_width`."""
    character_count = min(len(text), max_width // _NARROW_GLYPH_WIDTH)
    while character_count > 0:
        excess_width = fonts.measure_width(font, text[:character_count]) - max_width
        if excess_width <= 0:
            break
        character_count -= max(1, excess_width // _WIDE_GLYPH_WIDTH)
    return max(character_count, 0)


def wrap_text(fonts: Fonts, font: int, text: str) -> list[str]:
    """Split `text` into lines of at most CONTENT_WIDTH.

    A short comma-separated clause, such as "3 matadors", is never split.
    """
    if fonts.measure_width(font, text) <= CONTENT_WIDTH:
        return [text]
    space_width = fonts.measure_width(font, " ")
    lines = []
    line_segments = []
    line_width = -space_width  # the first segment of a line has no space before it
    for clause in text.replace(", ", ",\n").split("\n"):
        is_short_clause = fonts.measure_width(font, clause) < CONTENT_WIDTH // 2
        segments = (clause,) if is_short_clause else clause.split(" ")
        for segment in segments:
            segment_width = space_width + fonts.measure_width(font, segment)
            if line_segments and line_width + segment_width > CONTENT_WIDTH:
                lines.append(" ".join(line_segments))
                line_segments = []
                line_width = -space_width
            if segment_width > CONTENT_WIDTH:
                segment = truncate_text(fonts, font, segment, CONTENT_WIDTH)
            line_segments.append(segment)
            line_width += segment_width
    lines.append(" ".join(line_segments))
    return lines


def stack_lines(font: int, lines: list[str], top: int) -> View:
    """Return a full-width, left-aligned box for each of `lines`, downwards from `top`."""
    height = LINE_HEIGHTS[font]
    return [
        Box(MARGIN, top + line_index * height, CONTENT_WIDTH, height, font, line, ALIGN_LEFT)
        for line_index, line in enumerate(lines)
    ]


def layout_paragraphs(
    fonts: Fonts, paragraphs: list[str], top: int, bottom: int, *shorter_versions: list[str]
) -> View:
    """Wrap `paragraphs` into the rows from `top` to `bottom`, skipping empty paragraphs.

    Try FONT_BODY, then FONT_SMALL, then each of `shorter_versions` in FONT_SMALL. If nothing fits,
    truncate the last attempt.
    """
    attempts = [(FONT_BODY, paragraphs), (FONT_SMALL, paragraphs)]
    for version in shorter_versions:
        attempts.append((FONT_SMALL, version))
    lines: list[str] = []
    for font, version in attempts:
        lines = []
        for paragraph in version:
            if paragraph:
                lines += wrap_text(fonts, font, paragraph)
        if len(lines) * LINE_HEIGHTS[font] <= bottom - top:
            return stack_lines(font, lines, top)
    last_index = (bottom - top) // LINE_HEIGHTS[FONT_SMALL] - 1
    last_line = truncate_text(fonts, FONT_SMALL, " ".join(lines[last_index:]), CONTENT_WIDTH)
    return stack_lines(FONT_SMALL, lines[:last_index] + [last_line], top)


def layout_flow(fonts: Fonts, parts: Sequence[str], top: int, bottom: int) -> View:
    """Lay `parts` out like words in a paragraph, in the rows from `top` to `bottom`.

    Each part has its own box, so appending a part redraws no other. If the parts do not fit in the
    smaller font, the earliest are dropped, about a quarter at a time.
    """
    while True:
        for font in TEXT_FONTS:
            height = LINE_HEIGHTS[font]
            gap_width = fonts.measure_width(font, "   ")
            boxes = []
            x = MARGIN
            y = top
            for part in parts:
                part_width = fonts.measure_width(font, part)
                if part_width > CONTENT_WIDTH:
                    part = truncate_text(fonts, font, part, CONTENT_WIDTH)
                    part_width = fonts.measure_width(font, part)
                if x + part_width > MARGIN + CONTENT_WIDTH:
                    x = MARGIN
                    y += height
                boxes.append(Box(x, y, part_width, height, font, part, ALIGN_LEFT))
                x += part_width + gap_width
            if y + height <= bottom or not parts:
                return boxes
        parts = parts[len(parts) // 4 + 1 :]

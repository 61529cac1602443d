"""Lays out the parts that screens share: frame, header, prompt, banner and key labels.

From top to bottom, a screen has a header, a body, an optional prompt and the key labels.
"""

from spadille.graphics.box import (
    ALIGN_CENTER,
    ALIGN_RIGHT,
    FONT_BODY,
    FONT_QUESTION,
    FONT_SMALL,
    LINE_HEIGHTS,
    SCREEN_HEIGHT,
    SCREEN_WIDTH,
    STYLE_INVERSE,
    Box,
)
from spadille.graphics.text_layout import (
    CONTENT_WIDTH,
    MARGIN,
    count_fitting_characters,
    fit_text_box,
    truncate_text,
)
from spadille.i18n.translator import SOFT_HYPHEN
from spadille.ui.key_codes import ANSWER_KEY_COUNT, KEY_WIDTH, KEYS_TOP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.graphics.box import View
    from spadille.graphics.fonts import Fonts

# Pixel rows.
HEADER_BOTTOM = 20
BODY_TOP = 25
TEXT_TOP = BODY_TOP + 4  # of the running text on menu screens
TEXT_BOTTOM = KEYS_TOP - 2  # of that text, on a screen without a prompt
PROMPT_TOP = KEYS_TOP - 1 - LINE_HEIGHTS[FONT_QUESTION]

LABEL_WIDTH = KEY_WIDTH - 3
_PADDED_LABEL_WIDTH = LABEL_WIDTH - 6
_MIN_TITLE_WIDTH = 70
_HEADER_GAP_WIDTH = 6
_MIN_SECOND_LINE_LENGTH = 3
_COMMON_CHARACTER_COUNT = 3  # shown before the first character in which two labels differ

# Where a key label may be split, in order of preference, and what then ends its first line.
_LABEL_BREAKS = ((" ", ""), ("-", "-"), (SOFT_HYPHEN, "-"))


def build_rule(x: int, y: int, width: int, height: int) -> Box:
    """Return a black rectangle, for use as a horizontal or vertical line."""
    return Box(x, y, width, height, FONT_SMALL, "", STYLE_INVERSE)


FRAME_BOXES = [
    build_rule(0, HEADER_BOTTOM, SCREEN_WIDTH, 1),
    build_rule(0, KEYS_TOP - 1, SCREEN_WIDTH, 1),
] + [
    build_rule(key_code * KEY_WIDTH - 1, KEYS_TOP, 1, SCREEN_HEIGHT - KEYS_TOP)
    for key_code in range(1, ANSWER_KEY_COUNT)
]


def build_header(fonts: Fonts, title: str, status: str = "") -> View:
    """Return the top line: `title` on the left, and `status`, which has priority, on the right."""
    status_width = min(fonts.measure_width(FONT_SMALL, status), CONTENT_WIDTH - _MIN_TITLE_WIDTH)
    title_width = CONTENT_WIDTH - status_width - _HEADER_GAP_WIDTH
    boxes = [fit_text_box(fonts, MARGIN, 0, title_width, (FONT_SMALL,), title)]
    if status:
        x = MARGIN + CONTENT_WIDTH - status_width
        boxes.append(fit_text_box(fonts, x, 0, status_width, (FONT_SMALL,), status, ALIGN_RIGHT))
    return boxes


def build_prompt(fonts: Fonts, text: str, top: int = PROMPT_TOP) -> Box:
    """Return the screen's question, in the largest font that fits."""
    return fit_text_box(fonts, MARGIN, top, CONTENT_WIDTH, (FONT_QUESTION, FONT_BODY), text)


def build_banner(fonts: Fonts, text: str, top: int) -> Box:
    """Return a full-width line of white `text` on black, for a warning."""
    style = ALIGN_CENTER | STYLE_INVERSE
    return fit_text_box(fonts, 0, top, SCREEN_WIDTH, (FONT_SMALL,), text, style)


def build_key_labels(fonts: Fonts, labels: list[str]) -> View:
    """Return the boxes for `labels`, which is indexed by key code. A blank key has "".

    All labels share one font: FONT_BODY if each fits on one line in it, or else FONT_SMALL.
    """
    # The test avoids a copy of each label, which is slow on MicroPython.
    plain_labels = [
        label.replace(SOFT_HYPHEN, "") if SOFT_HYPHEN in label else label for label in labels
    ]
    font = FONT_BODY
    for label in plain_labels:
        if label and fonts.measure_width(FONT_BODY, label) > _PADDED_LABEL_WIDTH:
            font = FONT_SMALL
            break
    height = LINE_HEIGHTS[font]
    boxes = []
    for key_code, label in enumerate(plain_labels):
        if not label:
            continue
        max_width = _PADDED_LABEL_WIDTH if " " in label else LABEL_WIDTH
        lines = (label,)
        if font == FONT_SMALL and fonts.measure_width(font, label) > max_width:
            lines = split_label(fonts, labels[key_code])
            if lines[1].endswith("…"):
                lines = _distinguish_label(fonts, label, lines, plain_labels)
        y = (KEYS_TOP + SCREEN_HEIGHT - height * len(lines)) // 2
        for line in lines:
            x = key_code * KEY_WIDTH + 1
            boxes.append(Box(x, y, LABEL_WIDTH, height, font, line, ALIGN_CENTER))
            y += height
    return boxes


def split_label(fonts: Fonts, label: str) -> tuple[str, str]:
    """Split `label` into two lines of FONT_SMALL, at the first break where both lines fit.

    If there is no such break, truncate the second line after the last break where the first line
    fits. If there is none of those either, as in a long name, hyphenate in mid-word.
    """
    fallback_lines = None
    for separator, line_ending in _LABEL_BREAKS:
        segments = label.split(separator)
        for split_index in range(1, len(segments)):
            first_line = separator.join(segments[:split_index]).replace(SOFT_HYPHEN, "")
            first_line += line_ending
            second_line = separator.join(segments[split_index:]).replace(SOFT_HYPHEN, "")
            if fonts.measure_width(FONT_SMALL, first_line) <= LABEL_WIDTH:
                if fonts.measure_width(FONT_SMALL, second_line) <= LABEL_WIDTH:
                    return first_line, second_line
                fallback_lines = (first_line, second_line)
    first_line, second_line = fallback_lines or _hyphenate_word(fonts, label)
    return first_line, truncate_text(fonts, FONT_SMALL, second_line, LABEL_WIDTH)


def _distinguish_label(
    fonts: Fonts, label: str, lines: tuple[str, str], labels: list[str]
) -> tuple[str, str]:
    """Return the truncated `lines`, or if another label has the same, where `label` differs."""
    similar_labels = [
        other for other in labels if other[:1] == label[0] and split_label(fonts, other) == lines
    ]
    for index in range(len(label) + 1):
        if len({other[index : index + 1] for other in similar_labels}) > 1:
            start = max(label.rfind(" ", 0, index) + 1, index - _COMMON_CHARACTER_COUNT)
            return lines[0], truncate_text(fonts, FONT_SMALL, "…" + label[start:], LABEL_WIDTH)
    return lines


def _hyphenate_word(fonts: Fonts, label: str) -> tuple[str, str]:
    word = label.replace(SOFT_HYPHEN, "")
    max_width = LABEL_WIDTH - fonts.measure_width(FONT_SMALL, "-")
    fitting_count = count_fitting_characters(fonts, FONT_SMALL, word, max_width)
    split_index = min(fitting_count, len(word) - _MIN_SECOND_LINE_LENGTH)
    return word[:split_index] + "-", word[split_index:]

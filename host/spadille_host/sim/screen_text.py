"""Convert a view, the firmware's list of text boxes, to lines of text and a label for each key."""

import re
import unicodedata
from itertools import groupby

from spadille.graphics.box import Box
from spadille.ui.key_codes import ANSWER_KEY_COUNT, KEY_WIDTH, KEYS_TOP

ASCII_PUNCTUATION = str.maketrans("−–—‘’", "---''")
HYPHEN_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")


def get_key_labels(view: list[Box]) -> list[str]:
    """Return the label above each answer key, or "" for a blank key."""
    labels = [""] * ANSWER_KEY_COUNT
    for box in sorted(view, key=lambda box: box.y):
        if box.y >= KEYS_TOP and box.text:
            key_index = (box.x + box.width // 2) // KEY_WIDTH
            labels[key_index] = _join_label_lines(labels[key_index], box.text)
    return labels


def format_screen_text(view: list[Box]) -> str:
    """Return one line for each row of boxes, and a last line with the key labels in brackets."""
    body_boxes = [box for box in view if box.text and box.y < KEYS_TOP]
    rows = groupby(sorted(body_boxes, key=_get_vertical_center), key=_get_vertical_center)
    lines = ["  ".join(box.text for box in sorted(row)) for _, row in rows]
    lines.append(format_key_labels(get_key_labels(view)))
    return "\n".join(lines)


def format_key_labels(labels: list[str]) -> str:
    return " ".join(f"[{label}]" for label in labels)


def find_keys_by_label(label: str, labels: list[str]) -> list[int]:
    """Return the indexes of `label` in `labels`. Without an exact match, compare normalized."""
    labeled_keys = [(index, key_label) for index, key_label in enumerate(labels) if key_label]
    exact_matches = [index for index, key_label in labeled_keys if key_label == label]
    if exact_matches:
        return exact_matches
    normalized = normalize_label(label)
    return [index for index, key_label in labeled_keys if normalize_label(key_label) == normalized]


def normalize_label(label: str) -> str:
    """Remove case, spaces, and the hyphens at which `label` may have been split over two lines."""
    folded_label = unicodedata.normalize("NFKC", label).translate(ASCII_PUNCTUATION).casefold()
    return HYPHEN_BETWEEN_LETTERS.sub("", "".join(folded_label.split()))


def _get_vertical_center(box: Box) -> float:
    return box.y + box.height / 2


def _join_label_lines(upper_line: str, lower_line: str) -> str:
    if len(upper_line) > 1 and upper_line.endswith("-"):
        return upper_line[:-1] + lower_line
    return f"{upper_line} {lower_line}" if upper_line else lower_line

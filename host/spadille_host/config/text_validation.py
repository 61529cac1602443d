"""Checks that text can be displayed on the device, using the firmware's own fonts and layout."""

import re
from typing import TYPE_CHECKING, NoReturn

from spadille.graphics.box import FONT_QUESTION, FONT_SMALL
from spadille.ui.screen_layout import build_key_labels, build_prompt
from spadille_host.config.field_validation import ConfigField
from spadille_host.i18n.message import Message

if TYPE_CHECKING:
    from spadille.graphics.fonts import Fonts

MAX_PLAYER_NAME_LENGTH = 20
_LAST_LATIN_CHARACTER = "\u017f"  # the end of Unicode's Latin Extended-A block


def parse_player_name(field: ConfigField) -> str:
    """Return `field` as a player's name, with curly apostrophes straightened.

    The fonts cover the Latin blocks, so a range check replaces the slow glyph lookup.
    """
    name = re.sub("[‘’]", "'", field.parse_text(MAX_PLAYER_NAME_LENGTH))
    for character in name:
        if character > _LAST_LATIN_CHARACTER or not character.isprintable():
            _reject_character(field, character)
    return name


def parse_display_text(field: ConfigField, max_length: int) -> str:
    """Return `field` as at most `max_length` characters, all of which have a glyph."""
    fonts = _load_fonts()
    text = field.parse_text(max_length)
    for character in text:
        if not (character.isprintable() and fonts.has_glyphs(FONT_SMALL, character)):
            _reject_character(field, character)
    return text


def can_fit_key_label(label: str) -> bool:
    """Return whether `label` fits above an answer key without being truncated."""
    displayed_text = "".join(box.text for box in build_key_labels(_load_fonts(), [label]))
    # Truncation appends an ellipsis, but `label` may also contain its own.
    return displayed_text.count("…") == label.count("…")


def can_fit_prompt(prompt: str) -> bool:
    """Return whether `prompt` fits on its line without falling back to a smaller font."""
    return build_prompt(_load_fonts(), prompt).font == FONT_QUESTION


def _load_fonts() -> Fonts:
    # The import is slow, and most configurations have no text that needs font metrics.
    from spadille_host.firmware_build.font_compiler import load_fonts

    return load_fonts()


def _reject_character(field: ConfigField, character: str) -> NoReturn:
    field.raise_error(Message("config.no-glyph", repr(character), f"{ord(character):04X}"))

"""Validation and comparison of player names that users type."""

import difflib
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache

from spadille.i18n.translator import LANGUAGES
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.i18n.translator import get_translator
from spadille_host.input_matching import describe_value, normalize_name

_MAX_NAME_LENGTH = 60
_FORBIDDEN_CATEGORIES = ("Cc", "Cs")  # Unicode control characters and surrogates.
_MIN_SIMILARITY = 0.7


def clean_name(raw_name: str) -> str:
    """Return `raw_name` with composed accents and single spaces."""
    return " ".join(unicodedata.normalize("NFC", raw_name).split())


def validate_name(raw_name: str) -> str:
    """Return `raw_name` cleaned. Raise UserError if it is empty, too long or unprintable."""
    name = clean_name(raw_name)
    has_forbidden_character = any(
        unicodedata.category(character) in _FORBIDDEN_CATEGORIES for character in name
    )
    if not name or len(name) > _MAX_NAME_LENGTH or has_forbidden_character:
        raise UserError(Message("bad.name", describe_value(name), _MAX_NAME_LENGTH))
    return name


@lru_cache(maxsize=4096)
def get_name_key(name: str) -> str:
    """Return the key by which `name` is compared and sorted.

    It ignores letter case, spacing and the style of apostrophe. Names that differ in any other way
    are different people until the user merges them.
    """
    return clean_name(name).casefold().replace("’", "'")


@lru_cache(maxsize=4096)
def is_placeholder_name(name: str) -> bool:
    """Return whether `name` is one that the device gives an unnamed player, such as "Player 3"."""
    prefix, _, number = get_name_key(name).rpartition(" ")
    return number.isdecimal() and prefix in _get_placeholder_prefixes()


@cache
def _get_placeholder_prefixes() -> set[str]:
    translators = [get_translator(language) for language in LANGUAGES]
    return {get_name_key(translator.translate("player", "")) for translator in translators}


def find_closest_name(name: str, known_names: Mapping[str, str]) -> str | None:
    """Return the known name most like `name`, or else the only one with the same first name.

    `known_names` maps `normalize_name(known_name)` to `known_name`.
    """
    normalized_name = normalize_name(name)
    matches = difflib.get_close_matches(normalized_name, known_names, n=1, cutoff=_MIN_SIMILARITY)
    if not matches:
        first_name = _get_first_name(normalized_name)
        matches = [key for key in known_names if _get_first_name(key) == first_name]
    return known_names[matches[0]] if len(matches) == 1 else None


def _get_first_name(normalized_name: str) -> str:
    return normalized_name.partition("-")[0]  # normalize_name joins words with hyphens.

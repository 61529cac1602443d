"""Matching of user input against valid names, and descriptions of values for error messages."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence

BOOLEAN_WORDS: dict[str, bool] = {
    **dict.fromkeys(("yes", "true", "1", "ja"), True),
    **dict.fromkeys(("no", "false", "0", "nej", "nein"), False),
}
_ASCII_SPELLINGS = str.maketrans(
    {"æ": "ae", "ø": "oe", "å": "aa", "ä": "ae", "ö": "oe", "ü": "ue", "_": "-", " ": "-"}
)
_MAX_ECHO_LENGTH = 40  # characters of user input that an error message repeats


def normalize_name(name: str) -> str:
    """Return the form in which names are compared: "Skærvindsel" becomes "skaervindsel"."""
    return unicodedata.normalize("NFC", name).strip().casefold().translate(_ASCII_SPELLINGS)


def resolve_name(user_input: str, valid_names: Iterable[str]) -> str:
    """Return the valid name with the same normalized form as `user_input`, or else `user_input`."""
    normalized_input = normalize_name(user_input)
    for name in valid_names:
        if normalize_name(name) == normalized_input:
            return name
    return user_input


def find_close_match(user_input: str, valid_names: Iterable[str]) -> str | None:
    """Return the valid name closest to `user_input`, or None if none is similar."""
    names_by_normalized = {normalize_name(name): name for name in valid_names}
    normalized_input = normalize_name(user_input[:_MAX_ECHO_LENGTH])
    close_matches = difflib.get_close_matches(normalized_input, names_by_normalized, n=1)
    return names_by_normalized[close_matches[0]] if close_matches else None


def format_suggestion(user_input: str, valid_names: Iterable[str]) -> str:
    """Return a sentence with the valid name closest to `user_input`, or with all valid names."""
    names = list_distinct_names(valid_names)
    if close_match := find_close_match(user_input, names):
        return f"Did you mean {close_match}?"
    return f"Choose from {', '.join(names)}."


def list_distinct_names(names: Iterable[str]) -> list[str]:
    """Return one of `names` for each normalized form."""
    return list({normalize_name(name): name for name in names}.values())


def describe_value(value: object) -> str:
    """Describe any `value` from user input briefly and on one line."""
    match value:
        case bool():
            return "yes" if value else "no"
        case str() if value.isdecimal():
            return f"the text {value[:_MAX_ECHO_LENGTH]!r}"
        case list():
            return "a list"
        case dict():
            return "a table"
    text = str(value)
    if len(text) > _MAX_ECHO_LENGTH:
        text = text[:_MAX_ECHO_LENGTH] + "…"
    is_single_word = text.replace("-", "_").isidentifier()
    if isinstance(value, str) and not is_single_word:
        return repr(text)
    return text


def format_input_value(value: object) -> str:
    """Format a valid `value` as the user would enter it."""
    return value if isinstance(value, str) else describe_value(value)


def describe_allowed_values(allowed_values: Sequence[object]) -> str:
    """Describe `allowed_values` as in "0 to 3" or "won, lost or jan"."""
    if isinstance(allowed_values, range) and len(allowed_values) > 2 and allowed_values.step == 1:
        return f"{allowed_values[0]} to {allowed_values[-1]}"
    *leading_values, last_value = map(format_input_value, allowed_values)
    if not leading_values:
        return last_value
    return f"{', '.join(leading_values)} or {last_value}"

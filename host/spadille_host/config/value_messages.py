"""Translatable descriptions of values, for the errors that the club's page can show."""

from collections.abc import Iterable, Sequence

from spadille_host.i18n.message import Message
from spadille_host.input_matching import (
    describe_value,
    find_close_match,
    format_input_value,
    list_distinct_names,
)


def build_value_message(value: object) -> Message:
    """Describe any `value` from the configuration file briefly and on one line."""
    description = describe_value(value)
    match value:
        case bool():
            return Message("config.value-true" if value else "config.value-false")
        case str() if value.isdecimal():
            return Message("config.value-text", description.removeprefix("the text "))
        case list():
            return Message("config.value-list")
        case dict():
            return Message("config.value-table")
    return Message("plain", description)


def build_suggestion_message(user_input: str, valid_names: Iterable[str]) -> Message:
    """Suggest the valid name closest to `user_input`, or else list all `valid_names`."""
    names = list_distinct_names(valid_names)
    if close_match := find_close_match(user_input, names):
        return Message("config.suggestion", close_match)
    return Message("config.choices", ", ".join(names))


def build_allowed_values_message(allowed_values: Sequence[object]) -> Message:
    """Describe `allowed_values` as in "0 to 3" or "20 or 24"."""
    if isinstance(allowed_values, range) and len(allowed_values) > 2 and allowed_values.step == 1:
        return Message("config.range", allowed_values[0], allowed_values[-1])
    *leading_values, last_value = map(format_input_value, allowed_values)
    if not leading_values:
        return Message("plain", last_value)
    return Message("config.alternatives", ", ".join(leading_values), last_value)

"""Type checks and conversions for a single value of the configuration file."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, NoReturn, cast

from spadille.scoring.facts import YES_NO
from spadille_host.config.toml_locations import KeyPath
from spadille_host.config.toml_normalizer import MAX_KEY_ECHO_LENGTH
from spadille_host.config.value_messages import (
    build_allowed_values_message,
    build_suggestion_message,
    build_value_message,
)
from spadille_host.i18n.message import Message
from spadille_host.input_matching import BOOLEAN_WORDS, normalize_name

type FieldsByKey = dict[str, ConfigField]

_NUMBER_PATTERN = re.compile(r"[+-]?[0-9]{0,12}\.?[0-9]{1,12}")
# In 1.500, the point may be a decimal separator or a thousands separator.
_AMBIGUOUS_NUMBER_PATTERN = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


class ConfigValidationError(Exception):
    """An invalid value at `key_path`. `reason` tells the user what is wrong and what to do."""

    def __init__(self, key_path: KeyPath, reason: Message) -> None:
        super().__init__(key_path, reason.translate("en"))
        self.key_path = key_path
        self.reason = reason

    def format_key(self) -> str:
        """Return `key_path` as a printable dotted key, without array indexes."""
        keys = [key for key in self.key_path if isinstance(key, str)]
        return ".".join(map(_format_printable_key, keys))


class ConfigField:
    """An unvalidated TOML `value` and its `key_path`.

    Each `parse_` method returns the value as one type, or raises ConfigValidationError.
    """

    def __init__(self, value: Any, key_path: KeyPath = ()) -> None:
        self.value = value
        self.key_path = key_path

    def raise_error(self, reason: Message) -> NoReturn:
        raise ConfigValidationError(self.key_path, reason)

    def raise_unexpected_value(self, expected_description: Message) -> NoReturn:
        self.raise_error(
            Message(
                "config.unexpected-value", build_value_message(self.value), expected_description
            )
        )

    def list_children(self) -> list[ConfigField]:
        """Return the items of an array, the values of a table, or nothing for a scalar."""
        if isinstance(self.value, dict):
            return list(self.parse_mapping().values())
        if isinstance(self.value, list):
            return [
                ConfigField(value, (*self.key_path, index))
                for index, value in enumerate(self.value)
            ]
        return []

    def parse_mapping(self) -> FieldsByKey:
        """Return the fields of a table that may have any keys, spelled as in the file."""
        if not isinstance(self.value, dict):
            self.raise_error(Message("config.not-a-section"))
        return {key: ConfigField(value, (*self.key_path, key)) for key, value in self.value.items()}

    def parse_table(
        self, valid_keys: Iterable[str], required_keys: Iterable[str] = ()
    ) -> FieldsByKey:
        """Return the fields of a table by their spelling in `valid_keys`, ignoring case."""
        keys_by_normalized = {normalize_name(key): key for key in valid_keys}
        fields: FieldsByKey = {}
        for raw_key, field in self.parse_mapping().items():
            key = keys_by_normalized.get(normalize_name(raw_key))
            if key is None:
                suggestion = build_suggestion_message(raw_key, keys_by_normalized.values())
                field.raise_error(Message("config.unknown-key", suggestion))
            if key in fields:
                field.raise_error(Message("config.duplicate-key", key))
            fields[key] = field
        for key in required_keys:
            if key not in fields:
                self.raise_error(Message("config.missing-key", key))
        return fields

    def parse_list(self, max_length: int) -> list[ConfigField]:
        """Return the fields of an array of at most `max_length` items."""
        if isinstance(self.value, dict):
            self.raise_error(Message("config.double-brackets"))
        if not isinstance(self.value, list):
            self.raise_unexpected_value(Message("config.expected-list"))
        items = self.list_children()
        if len(items) > max_length:
            items[max_length].raise_error(Message("config.list-too-long", max_length, len(items)))
        return items

    def parse_text(self, max_length: int) -> str:
        """Return a string of 1 to `max_length` characters, in NFC, with whitespace collapsed."""
        if not isinstance(self.value, str):
            self.raise_unexpected_value(Message("config.expected-text"))
        text = " ".join(unicodedata.normalize("NFC", self.value).split())
        if not 0 < len(text) <= max_length:
            self.raise_error(Message("config.text-length", len(text), max_length))
        return text

    def parse_number(self) -> Decimal:
        """Return a number, which may be quoted and may have a decimal comma."""
        number_text = str(self.value).strip().replace(",", ".")
        if not _NUMBER_PATTERN.fullmatch(number_text):
            self.raise_unexpected_value(Message("config.expected-number"))
        if _AMBIGUOUS_NUMBER_PATTERN.fullmatch(number_text):
            as_integer = number_text.replace(".", "")
            as_fraction = number_text.rstrip("0").rstrip(".")
            if as_fraction == number_text:
                as_fraction += "0"  # four decimals are unambiguous
            self.raise_error(Message("config.ambiguous-number", as_integer, as_fraction))
        return Decimal(number_text)

    def parse_boolean(self) -> bool:
        """Return a boolean, which may be spelled as any of `BOOLEAN_WORDS`."""
        boolean = BOOLEAN_WORDS.get(str(self.value).strip().lower())
        if boolean is None:
            self.raise_unexpected_value(Message("config.expected-boolean"))
        return boolean

    def parse_choice[Value](self, allowed_values: Sequence[Value]) -> Value:
        """Return the one of `allowed_values` that the field spells."""
        if allowed_values is YES_NO:
            return cast("Value", self.parse_boolean())
        if isinstance(allowed_values, range) or all(type(value) is int for value in allowed_values):
            return cast("Value", self._parse_integer(allowed_values))
        for value in allowed_values:
            if normalize_name(str(value)) == normalize_name(str(self.value)):
                return value
        suggestion = build_suggestion_message(str(self.value), map(str, allowed_values))
        reason = Message("config.unknown-choice", build_value_message(self.value), suggestion)
        raise ConfigValidationError(self.key_path, reason)

    def _parse_integer(self, allowed_values: Sequence[object]) -> int:
        number = self.parse_number()
        if number % 1 != 0:
            self.raise_unexpected_value(
                Message("config.expected-integer", build_allowed_values_message(allowed_values))
            )
        if int(number) not in allowed_values:
            self.raise_unexpected_value(build_allowed_values_message(allowed_values))
        return int(number)


def _format_printable_key(key: str) -> str:
    shortened_key = key[:MAX_KEY_ECHO_LENGTH]
    return shortened_key if key.isprintable() else repr(shortened_key)

"""Reads and writes /settings.json, and checks the fields that it shares with /config.json."""

import json
import os

from spadille.storage.device_paths import (
    ERRNO_NO_SUCH_FILE,
    MAX_SETTINGS_FILE_BYTES,
    SETTINGS_PATH,
)
from spadille.storage.settings import DeviceSettings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_STAT_SIZE_INDEX = 6

# For each key, the type of its value and the type of that value's members (None: not checked).
_EXPECTED_TYPES = {
    "language": (str, None),
    "entry": (int, None),
    "club": (list, str),
    "games": (list, str),
    "options": (dict, dict),
    "money": (dict, None),
    "open": (str, None),
    "aside": (list, str),
    "last": (list, str),
    "date": (str, None),
    "drafts": (dict, str),
    "new": (list, str),
    "spelling": (str, None),
}


def load_settings() -> DeviceSettings | None:
    """Return the settings, which are empty if there is no file, or None if they are invalid."""
    try:
        if os.stat(SETTINGS_PATH)[_STAT_SIZE_INDEX] > MAX_SETTINGS_FILE_BYTES:
            return None
        with open(SETTINGS_PATH) as file:
            stored_fields = validate_fields(json.load(file))
    except OSError as error:
        return DeviceSettings({}) if error.errno == ERRNO_NO_SUCH_FILE else None
    except (ValueError, RuntimeError):  # fmt: skip
        return None  # RuntimeError means that the JSON is nested too deeply for the stack.
    return None if stored_fields is None else DeviceSettings(stored_fields)


def save_settings(settings: DeviceSettings) -> None:
    from spadille.ledger.journal import replace_file  # Power-up only reads, and does not load it.

    replace_file(SETTINGS_PATH, (json.dumps(settings.stored_fields).encode(),))


def validate_fields(content: Any) -> Any:
    """Return the JSON object `content` without its nulls, or None if a value has the wrong type."""
    if not isinstance(content, dict):
        return None
    stored_fields = {key: value for key, value in content.items() if value is not None}
    for key, value in stored_fields.items():
        if key in _EXPECTED_TYPES and not _has_expected_type(key, value):
            return None
    return stored_fields


def _has_expected_type(key: str, value: Any) -> bool:
    value_type, member_type = _EXPECTED_TYPES[key]
    if not isinstance(value, value_type):
        return False
    if member_type is None:
        return True
    members = value.values() if isinstance(value, dict) else value
    return all(isinstance(member, member_type) for member in members)

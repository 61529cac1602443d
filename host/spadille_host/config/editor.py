"""Creation and editing of a configuration file. Comments are kept, and invalid text is never saved.

A `changes` argument has the keys and nesting of the TOML file. A value of None removes its key.
"""

import codecs
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import tomlkit

from spadille_host.config.examples import EXAMPLE_PATHS
from spadille_host.config.field_validation import ConfigValidationError
from spadille_host.config.loader import parse_config
from spadille_host.config.model import Config, TomlTable
from spadille_host.config.template import render_template
from spadille_host.config.toml_normalizer import normalize_toml, parse_toml, read_toml_text
from spadille_host.config.validation import validate_config
from spadille_host.errors import UserError
from spadille_host.filesystem import write_atomically
from spadille_host.i18n.message import Message
from spadille_host.input_matching import format_suggestion, resolve_name

_MAX_SINGLE_LINE_ITEMS = 4  # a longer array is written with one item per line


def create_config_file(
    path: Path, language: str = "en", changes: TomlTable | None = None
) -> Config:
    """Write the template for `language` to `path`, with `changes`. An existing file is replaced."""
    text = _edit_text(render_template(language), changes or {}, str(path))
    return _save_text(path, text, previous_data=b"")


def update_config_file(path: Path, changes: TomlTable) -> Config:
    """Apply `changes` to the file at `path`, and return the resulting configuration."""
    text = _edit_text(_read_normalized_text(path), changes, str(path))
    return _save_text(path, text, path.read_bytes())


def add_example_game(path: Path, user_input: str) -> Config:
    """Append the example that `user_input` names to the file at `path`, and offer that game."""
    example_name = resolve_name(user_input, EXAMPLE_PATHS)
    if example_name not in EXAMPLE_PATHS:
        raise UserError(f"There is no such example. {format_suggestion(user_input, EXAMPLE_PATHS)}")
    text = _read_normalized_text(path)
    config = parse_config(text, str(path))
    if example_name in config.get_custom_games():
        raise UserError(f"{path} has {example_name} already.")

    text = f"{text.rstrip()}\n\n{read_toml_text(EXAMPLE_PATHS[example_name])}"
    if config.offered_games is not None:
        text = _edit_text(text, {"games": [*config.offered_games, example_name]}, str(path))
    return _save_text(path, text, path.read_bytes())


def _read_normalized_text(path: Path) -> str:
    return normalize_toml(read_toml_text(path), str(path))


def _save_text(path: Path, normalized_text: str, previous_data: bytes) -> Config:
    """Validate and write the text, with the line endings and byte order mark of `previous_data`."""
    config = parse_config(normalized_text, str(path))
    data = normalized_text.encode()
    if b"\r\n" in previous_data:
        data = data.replace(b"\n", b"\r\n")
    if previous_data.startswith(codecs.BOM_UTF8):
        data = codecs.BOM_UTF8 + data
    write_atomically(path, data)
    return config


def _edit_text(normalized_text: str, changes: TomlTable, source_name: str) -> str:
    """Return `normalized_text` with `changes` applied, or raise UserError.

    tomlkit keeps comments, but can misplace keys in unusual layouts. So the changes are also
    applied to plain dicts, and both results must give the same configuration.
    """
    if not changes:
        return normalized_text
    plain_table = parse_toml(normalized_text, source_name)
    _apply_changes(plain_table, changes, convert_value=lambda value: value)
    try:
        expected_config = validate_config(plain_table)
    except ConfigValidationError as error:
        raise UserError(error.reason) from None

    document = tomlkit.parse(normalized_text)
    _apply_changes(document, changes, convert_value=_convert_to_tomlkit)
    edited_text = tomlkit.dumps(document)
    if parse_config(edited_text, source_name) != expected_config:
        raise UserError(Message("config.not-editable", source_name))
    return edited_text


def _apply_changes(
    table: TomlTable, changes: TomlTable, convert_value: Callable[[Any], Any]
) -> None:
    """Apply `changes` to `table` in place. Unchanged values are not reassigned."""
    for requested_key, new_value in changes.items():
        key = resolve_name(requested_key, table)  # the file may spell the key differently
        old_value: Any = table.get(key)
        if new_value is None:
            table.pop(key, None)
        elif _is_list_of(str, old_value) and _is_list_of(str, new_value):
            _update_string_list(old_value, new_value)
        elif _can_update_tables_pairwise(old_value, new_value):
            for old_table, new_table in zip(old_value, new_value, strict=True):
                _replace_table_content(old_table, new_table, convert_value)
        elif isinstance(old_value, dict) and isinstance(new_value, dict):
            _apply_changes(old_value, new_value, convert_value)
        elif not _is_same_value(old_value, new_value):
            table[key] = convert_value(new_value)


def _replace_table_content(
    table: TomlTable, new_content: TomlTable, convert_value: Callable[[Any], Any]
) -> None:
    removals = {key: None for key in table if resolve_name(key, new_content) not in new_content}
    _apply_changes(table, removals | new_content, convert_value)


def _update_string_list(items: list[str], new_items: list[str]) -> None:
    """Make `items` equal `new_items` in place, so items that do not move keep their comments."""
    for index in reversed(range(len(items))):
        if items[index] not in new_items:
            del items[index]
    for index, new_item in enumerate(new_items):
        if index < len(items) and items[index] == new_item:
            continue
        if new_item in items[index + 1 :]:
            del items[items.index(new_item, index)]
        items.insert(index, new_item)
    del items[len(new_items) :]


def _is_list_of(item_type: type, value: object) -> bool:
    """Return whether `value` is a non-empty list whose items all have `item_type`."""
    if not isinstance(value, list) or not value:
        return False
    return all(isinstance(item, item_type) for item in value)


def _can_update_tables_pairwise(old_value: Any, new_value: Any) -> bool:
    are_table_arrays = _is_list_of(dict, old_value) and _is_list_of(dict, new_value)
    return are_table_arrays and len(old_value) == len(new_value)


def _is_same_value(old_value: object, new_value: object) -> bool:
    """Compare as TOML does, where true differs from 1."""
    return old_value == new_value and isinstance(old_value, bool) == isinstance(new_value, bool)


def _convert_to_tomlkit(value: Any) -> Any:
    if isinstance(value, Decimal):
        return tomlkit.value(str(value))
    if isinstance(value, dict):
        return {key: _convert_to_tomlkit(item) for key, item in value.items() if item is not None}
    if isinstance(value, list) and not _is_list_of(dict, value):
        array = tomlkit.array()
        array.extend(value)
        return array.multiline(len(value) > _MAX_SINGLE_LINE_ITEMS)
    return value

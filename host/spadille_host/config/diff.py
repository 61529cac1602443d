"""Differences between configurations, as changes for `editor` and as lines for the user."""

from collections.abc import Iterator
from typing import Any

from spadille.board.board_specs import REFRESH_SEQUENCES
from spadille.scoring.custom_game import DEFINITION_FORMAT
from spadille.session.money import MONEY_SETTINGS
from spadille_host.config.custom_game import convert_definition_to_toml
from spadille_host.config.field_validation import ConfigValidationError
from spadille_host.config.model import DEFAULT_PINS, Config, JsonObject, TomlTable, omit_defaults
from spadille_host.config.toml_locations import KeyPath, format_key_path
from spadille_host.config.validation import ENTRY_MODE_BITS, to_currency_units, validate_config


def convert_json_to_toml(data: JsonObject) -> TomlTable:
    """Convert `data`, which has any subset of config.json's keys, to the format of the file."""
    table = dict(data)
    if "entry" in data:
        table["entry"] = _convert_entry_mode(data["entry"])
    if "money" in data:
        table["money"] = {key: _convert_money_value(value) for key, value in data["money"].items()}
    if "own_games" in data:
        table["own_games"] = dict(data["own_games"].items())
        for game_name, definition in data["own_games"].items():
            # A definition in an unknown format stays unconverted, and then fails validation.
            if definition["format"] == DEFINITION_FORMAT:
                table["own_games"][game_name] = convert_definition_to_toml(definition)
    return table


def try_parse_json(data: JsonObject) -> Config | None:
    """Return the Config for `data`, in the format of config.json, or None if it is invalid."""
    try:
        return validate_config(convert_json_to_toml(data))
    # The conversion assumes a valid structure, but `data` can hold any JSON values.
    except ConfigValidationError, LookupError, TypeError, AttributeError:
        return None


def compute_changes(old_config: Config, new_config: Config) -> TomlTable:
    """Return the changes that turn a file with `old_config` into one with `new_config`.

    The changes never remove a custom game or its options.
    """
    old_table = _convert_with_defaults(old_config)
    new_table = _convert_with_defaults(new_config)
    new_table["own_games"] = old_table["own_games"] | new_table["own_games"]
    new_table["options"] = dict(old_table["options"])
    for game_name in new_config.get_game_names():
        # Write the options that the file already lists, and those that differ from the default.
        new_rules = new_config.resolve_rules(game_name)
        old_options = old_config.get_game_options(game_name)
        new_options = {name: new_rules[name] for name in old_options if name in new_rules}
        new_options |= omit_defaults(new_rules, new_config.load_game(game_name).resolve_rules())
        if new_options or old_options:
            new_table["options"][game_name] = new_options
    return _diff_tables(old_table, new_table)


def describe_changes(old_config: Config, changes: TomlTable) -> list[str]:
    """Return one line for each value of `old_config` that `changes` would alter."""
    return list(_describe_change((), _convert_with_defaults(old_config), changes))


def describe_non_default_settings(config: Config) -> list[str]:
    """Return one line for each value of `config` that differs from its default."""
    return list(_describe_setting((), compute_changes(Config(), config)))


def describe_conflict(key_path: KeyPath, device_value: object, file_value: object) -> str:
    """Describe a setting that has two different values, both in the format of config.json."""
    device_text = _format_json_value(key_path, device_value)
    file_text = _format_json_value(key_path, file_value)
    return f"{format_key_path(key_path)} is {device_text} on the device and {file_text} in the file"


def _convert_entry_mode(value: object) -> object:
    """Convert a bit mask to a table of booleans. Any other `value` is returned unchanged."""
    if not isinstance(value, int):
        return value
    return {key: bool(value & bit) for key, bit in ENTRY_MODE_BITS.items()}


def _convert_money_value(value: object) -> object:
    """Convert an amount to currency units. Any other `value` is returned unchanged."""
    return to_currency_units(value) if isinstance(value, int) else value


def _convert_with_defaults(config: Config) -> TomlTable:
    """Return `config` in the format of the file, with all defaults except the game options."""
    data: JsonObject = {
        "language": config.get_language(),
        "club": [],
        "entry": 0,
        "options": {},
        "own_games": {},
    }
    data |= config.to_json_data()

    money_defaults = {setting.name: setting.default for setting in MONEY_SETTINGS}
    data["money"] = {"currency": "", **money_defaults, **config.get_money_options()}

    board = {"refresh": REFRESH_SEQUENCES[0], **data.get("board", {})}
    data["board"] = {**board, "pins": DEFAULT_PINS | board.get("pins", {})}
    return convert_json_to_toml(data)


def _diff_tables(old_table: TomlTable, new_table: TomlTable) -> TomlTable:
    changes: TomlTable = {key: None for key in old_table if key not in new_table}
    for key, new_value in new_table.items():
        old_value = old_table.get(key)
        if new_value == old_value:
            continue
        if isinstance(old_value, dict) and isinstance(new_value, dict):
            changes[key] = _diff_tables(old_value, new_value)
        else:
            changes[key] = new_value
    return changes


def _describe_change(key_path: KeyPath, old_value: Any, new_value: Any) -> Iterator[str]:
    dotted_key = format_key_path(key_path)
    if _is_custom_game_path(key_path):
        yield f"{dotted_key}: {'is changed' if old_value else 'is added'}"
    elif isinstance(new_value, dict):
        old_table = old_value or {}
        for key, value in new_value.items():
            yield from _describe_change((*key_path, key), old_table.get(key), value)
    elif key_path == ("club",) and set(old_value) != set(new_value):
        yield from (f"club: {name} is added" for name in new_value if name not in old_value)
        yield from (f"club: {name} is taken out" for name in old_value if name not in new_value)
    else:
        old_text = _format_toml_value(old_value)
        yield f"{dotted_key}: {old_text} becomes {_format_toml_value(new_value)}"


def _describe_setting(key_path: KeyPath, value: Any) -> Iterator[str]:
    if _is_custom_game_path(key_path):
        contract_names = [contract["name"] for contract in value["contracts"]]
        yield f"{format_key_path(key_path)}: {_format_toml_value(contract_names)}"
    elif isinstance(value, dict):
        for key in sorted(value):
            yield from _describe_setting((*key_path, key), value[key])
    else:
        yield f"{format_key_path(key_path)}: {_format_toml_value(value)}"


def _is_custom_game_path(key_path: KeyPath) -> bool:
    return len(key_path) == 2 and key_path[0] == "own_games"


def _format_json_value(key_path: KeyPath, value: object) -> str:
    match key_path[0]:
        case "money":
            return _format_toml_value(_convert_money_value(value))
        case "entry":
            return _format_toml_value(_convert_entry_mode(value))
        case _:
            return _format_toml_value(value)


def _format_toml_value(value: object) -> str:
    match value:
        case dict():  # a table of booleans: list the enabled keys
            return _format_toml_value([key for key, is_enabled in value.items() if is_enabled])
        case list():
            return ", ".join(map(str, value)) or "none"
        case None | "":
            return "unset"
        case bool():
            return str(value).lower()
        case _:
            return str(value)

"""Push and pull of the configuration.

The host writes config.json. The firmware writes settings.json, which holds what was entered on the
device's keys. A setting in settings.json is an "override": it takes precedence over config.json.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spadille.board.board_specs import get_board_spec
from spadille.storage.device_paths import CONFIG_PATH, SETTINGS_PATH
from spadille_host.config import diff, editor
from spadille_host.config.loader import load_config
from spadille_host.config.model import Config, JsonObject, encode_compact_json
from spadille_host.config.toml_locations import KeyPath, format_key_path
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.usb.active_sessions import read_settings
from spadille_host.usb.config_retention import (
    ConfirmChangesCallback,
    ConfirmGameRemovalCallback,
    retain_custom_games,
    retain_wiring,
)
from spadille_host.usb.device_client import DeviceClient
from spadille_host.usb.json_files import read_json_object

# The keys of settings.json that hold overrides, each with the number of nested objects around a
# setting, as in options -> game -> name. Its other keys are the device's own state.
_OVERRIDE_DEPTHS = {"language": 0, "games": 0, "entry": 0, "money": 1, "options": 2}
_PAY_KEY_PATH = ("money", "pay")


class _Override(NamedTuple):
    key_path: KeyPath
    value: object


def push_config(
    device: DeviceClient,
    config: Config,
    confirm_replace: ConfirmChangesCallback,
    forget_names: bool = False,
    confirm_game_removal: ConfirmGameRemovalCallback = lambda _game_names: False,
) -> list[str]:
    """Write `config` to `device`, and return notes for the user.

    `confirm_replace` decides whether pins and overrides that conflict with `config` are replaced.
    With `forget_names`, the player names that were entered on the device are removed too.
    `confirm_game_removal` decides whether custom games that `config` lacks are removed.

    Each file is replaced atomically, settings.json last. An interruption between the two has the
    same result as declining `confirm_replace`.
    """
    device.require_firmware()
    _validate_board(device, config)
    settings = read_settings(device)
    original_settings_data = encode_compact_json(settings)

    config, kept_pins = retain_wiring(device, config, confirm_replace)
    config, kept_game_names = retain_custom_games(device, config, confirm_game_removal)
    kept_conflicts = kept_pins + _remove_overrides(settings, config, confirm_replace)
    kept_names = [] if forget_names else _find_device_only_names(settings, config)
    if "club" in settings:
        settings["club"] = kept_names

    config_data = config.encode_for_device()
    if not device.has_file_content(CONFIG_PATH, config_data):
        device.write_file(CONFIG_PATH, config_data)
    settings_data = encode_compact_json(settings)
    if settings_data != original_settings_data:
        device.write_file(SETTINGS_PATH, settings_data)

    notes = [f"Kept as on the device: {conflict}" for conflict in kept_conflicts]
    if kept_game_names:
        notes.append(f"Kept the own games that only the device has: {', '.join(kept_game_names)}")
    if kept_names:
        notes.append(f"Kept the names spelled on the device: {', '.join(kept_names)}")
    for game_name in _find_hidden_games(settings, config):
        notes.append(f"{game_name} is hidden until it is put on offer in the device's menu.")
    return notes


def fetch_config(device: DeviceClient) -> tuple[Config, list[str]]:
    """Return the effective configuration of `device`, and a note for each invalid value omitted."""
    device.require_firmware()
    config, pushed_overrides = _read_pushed_config(device)
    notes: list[str] = []
    settings = read_json_object(device, SETTINGS_PATH)
    if settings is None:
        settings = {}
        notes.append("What was entered on the device could not be read.")

    # Whether the payment time is valid depends on the other money settings, so it is applied last.
    overrides = dict(pushed_overrides + _list_overrides(settings))
    for key_path, value in sorted(overrides.items(), key=lambda item: item[0] == _PAY_KEY_PATH):
        if merged_config := _try_override(config, key_path, value):
            config = merged_config
        else:
            notes.append(f"Left out {format_key_path(key_path)}, which no longer applies.")
    for name in _find_device_only_names(settings, config):
        if merged_config := _try_override(config, ("club",), [*config.get_members(), name]):
            config = merged_config
        else:
            notes.append(f"Left out the name {name!r}, for which the list has no place.")
    return config, notes


def save_pulled_config(
    config: Config, path: Path, confirm_overwrite: ConfirmChangesCallback
) -> list[str]:
    """Create or edit the file at `path` to match `config`, and return notes for the user.

    `confirm_overwrite` is called before an existing file is changed.
    """
    if not path.exists():
        changes = diff.compute_changes(Config(), config)
        editor.create_config_file(path, config.get_language(), changes)
        return [f"Wrote {path}."]
    old_config = load_config(path)
    changes = diff.compute_changes(old_config, config)
    if not changes:
        return [f"{path} already says what the device has."]
    if not confirm_overwrite(diff.describe_changes(old_config, changes)):
        raise UserError(f"{path} is unchanged. Pull with --yes, or into another file.")
    editor.update_config_file(path, changes)
    return [f"Updated {path}."]


def _validate_board(device: DeviceClient, config: Config) -> None:
    if config.board is None or config.board.name is None:
        return
    if get_board_spec(config.board.name).machine_name != device.machine_name:
        raise UserError(Message("usb.wrong-board", config.board.name, device.machine_name))


def _remove_overrides(
    settings: JsonObject, config: Config, confirm_replace: ConfirmChangesCallback
) -> list[str]:
    """Remove from `settings` the overrides of values that `config` sets.

    Overrides with a different value are removed only if `confirm_replace` returns True. Return a
    description of each one that is kept.
    """
    config_data = config.to_json_data()
    paths_to_remove: list[KeyPath] = []
    conflicts: dict[KeyPath, str] = {}
    for key_path, device_value in _list_overrides(settings):
        file_value = _get_nested_value(config_data, key_path)
        if file_value is None:
            continue
        if file_value == device_value:
            paths_to_remove.append(key_path)
        else:
            conflicts[key_path] = diff.describe_conflict(key_path, device_value, file_value)

    if conflicts and confirm_replace(list(conflicts.values())):
        paths_to_remove.extend(conflicts)
        conflicts.clear()
    for key_path in paths_to_remove:
        parent = _get_nested_value(settings, key_path[:-1])
        del parent[key_path[-1]]
    return list(conflicts.values())


def _find_device_only_names(settings: JsonObject, config: Config) -> list[str]:
    """Return the player names in `settings` that are not members in `config`."""
    entered_names = settings.get("club")
    if not isinstance(entered_names, list):
        return []
    members = {name.casefold() for name in config.get_members()}
    return [
        name for name in entered_names if isinstance(name, str) and name.casefold() not in members
    ]


def _find_hidden_games(settings: JsonObject, config: Config) -> list[str]:
    """Return the custom games that the device's own list of offered games leaves out."""
    offered_games = settings.get("games")
    if config.offered_games is not None or not isinstance(offered_games, list):
        return []
    return [name for name in config.get_custom_games() if name not in offered_games]


def _read_pushed_config(device: DeviceClient) -> tuple[Config, list[_Override]]:
    """Return config.json without its payment time, and that payment time as an override."""
    data = read_json_object(device, CONFIG_PATH)
    overrides: list[_Override] = []
    if data is not None and _get_nested_value(data, _PAY_KEY_PATH) is not None:
        overrides.append(_Override(_PAY_KEY_PATH, data["money"].pop("pay")))
    if data is not None and (config := diff.try_parse_json(data)):
        return config, overrides
    raise UserError(Message("usb.corrupt-config"))


def _try_override(config: Config, key_path: KeyPath, value: object) -> Config | None:
    """Return `config` with `value` at `key_path`, or None if the result is invalid."""
    return diff.try_parse_json(_replace_nested_value(config.to_json_data(), key_path, value))


def _list_overrides(settings: JsonObject) -> list[_Override]:
    overrides: list[_Override] = []
    for key, depth in _OVERRIDE_DEPTHS.items():
        overrides.extend(_iterate_overrides((key,), settings.get(key), depth))
    return overrides


def _iterate_overrides(key_path: KeyPath, value: object, depth: int) -> Iterator[_Override]:
    """Yield the non-null values that are `depth` levels of objects below `value`."""
    if depth == 0:
        if value is not None:
            yield _Override(key_path, value)
    elif isinstance(value, dict):
        for key, child in value.items():
            yield from _iterate_overrides((*key_path, key), child, depth - 1)


def _get_nested_value(data: JsonObject, key_path: KeyPath) -> Any:
    """Return the value at `key_path` in `data`, or None if there is none."""
    value: Any = data
    for key in key_path:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def _replace_nested_value(data: JsonObject, key_path: KeyPath, value: object) -> JsonObject:
    """Return a copy of `data` with `value` at `key_path`."""
    key = str(key_path[0])
    if len(key_path) > 1:
        value = _replace_nested_value(data.get(key, {}), key_path[1:], value)
    return data | {key: value}

"""Sending the club's configuration to a device, without silently overwriting other settings."""

import hashlib
from dataclasses import replace
from enum import StrEnum

from spadille.storage.device_paths import CONFIG_PATH
from spadille_host.club.app_context import AppContext
from spadille_host.club.config_differences import SettingDifference, SettingPath, find_differences
from spadille_host.config import Config
from spadille_host.config.model import JsonObject
from spadille_host.season.player_names import get_name_key
from spadille_host.usb import DeviceClient
from spadille_host.usb.active_sessions import read_settings
from spadille_host.usb.config_sync import fetch_config, push_config, save_pulled_config

_DIGEST_LENGTH = 16


class ConfigSource(StrEnum):
    """A source of settings. The values appear in the page's URLs, forms and message keys."""

    CLUB_FILE = "ours"  # club.toml.
    DEVICE_FILE = "theirs"  # A configuration that was sent to the device from elsewhere.
    DEVICE_KEYPAD = "keys"  # Settings that were entered on the device itself.


class ConfigConflictError(Exception):
    """The settings from `conflicting_source` differ from the club's, so the user must choose."""

    def __init__(
        self, conflicting_source: ConfigSource, differences: list[SettingDifference]
    ) -> None:
        super().__init__(f"club.toml conflicts with {conflicting_source.name}: {differences}")
        self.conflicting_source = conflicting_source
        self.differences = differences


def push_club_config(
    context: AppContext, device: DeviceClient, preferred_source: str | None
) -> None:
    """Make the settings in effect on `device` those of club.toml. The device keeps its wiring.

    `preferred_source` is the `ConfigSource` that the user chose to win a conflict, or None at the
    first attempt. Raise ConfigConflictError for a conflict that it does not resolve.
    """
    device_config, _ = fetch_config(device)
    if preferred_source == ConfigSource.DEVICE_FILE:
        _pull_device_config(context, device_config)
    language = context.load_language()
    config = replace(context.load_config(), language=language, board=device_config.board)
    differences = find_differences(device_config, config, language)

    is_file_chosen = preferred_source in (ConfigSource.CLUB_FILE, ConfigSource.DEVICE_FILE)
    if differences and not is_file_chosen:
        has_extra_game = device_config.get_custom_games().keys() - config.get_custom_games().keys()
        if has_extra_game or _has_foreign_config(context, device):
            raise ConfigConflictError(ConfigSource.DEVICE_FILE, differences)

    keypad_differences = _select_keypad_differences(differences, read_settings(device), config)
    if keypad_differences and not preferred_source:
        raise ConfigConflictError(ConfigSource.DEVICE_KEYPAD, keypad_differences)

    config = _add_explicit_defaults(config, keypad_differences)
    digest = _compute_digest(config.encode_for_device())
    with context.edit_annotations() as annotations:
        if digest not in annotations.sent_config_digests:
            annotations.sent_config_digests.append(digest)
    push_config(
        device,
        config,
        confirm_replace=lambda _: preferred_source != ConfigSource.DEVICE_KEYPAD,
        forget_names=preferred_source == ConfigSource.CLUB_FILE,
        confirm_game_removal=lambda _: is_file_chosen,
    )


def _has_foreign_config(context: AppContext, device: DeviceClient) -> bool:
    """Return whether `device` has a configuration that is neither the club's nor was sent by it."""
    stored_bytes = device.read_file(CONFIG_PATH)
    if not stored_bytes or stored_bytes == context.load_config().encode_for_device():
        return False
    return _compute_digest(stored_bytes) not in context.load_annotations().sent_config_digests


def _select_keypad_differences(
    differences: list[SettingDifference], settings: JsonObject, config: Config
) -> list[SettingDifference]:
    """Return the `differences` that the device's settings.json, `settings`, causes."""

    def is_keypad_setting(setting_path: SettingPath) -> bool:
        match setting_path:
            case ("club", name_key):
                is_member = name_key in map(str.casefold, config.get_members())
                entered_names = settings.get("club") or []
                return not is_member and name_key in [
                    str(name).casefold() for name in entered_names
                ]
            case ("entry", _):  # The page does not show it, so only an explicit value conflicts.
                return config.entry_mode is not None and settings.get("entry") is not None
            case ("games", _):
                return settings.get("games") is not None
        value: object = settings
        for key in setting_path:
            value = value.get(key) if isinstance(value, dict) else None
        return value is not None

    return [difference for difference in differences if is_keypad_setting(difference.setting_path)]


def _add_explicit_defaults(config: Config, differences: list[SettingDifference]) -> Config:
    """Set each of `differences` in `config`, since a push overrides only the values that it has."""
    for difference in differences:
        match difference.setting_path:
            case ("games", _):
                config = replace(config, offered_games=config.get_offered_games())
            case ("money", key):
                option = {key: config.get_money_settings().get_value(key)}
                config = replace(config, money_options={**config.get_money_options(), **option})
            case ("options", game_name, _):
                rules = {game_name: dict(config.resolve_rules(game_name))}
                config = replace(config, game_options=(config.game_options or {}) | rules)
    return config


def _pull_device_config(context: AppContext, device_config: Config) -> None:
    """Overwrite club.toml with `device_config`, keeping the members of both lists."""
    with context.lock_directory():
        all_members = device_config.get_members() + context.load_config().get_members()
        members_by_key = {get_name_key(name): name for name in all_members}
        merged_config = replace(
            device_config,
            language=device_config.language or context.load_language(),
            members=sorted(members_by_key.values()),
        )
        save_pulled_config(merged_config, context.config_path, confirm_overwrite=lambda _: True)


def _compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGEST_LENGTH]

"""The defaults for a new session: the host's configuration, overridden by the device's settings."""

from spadille.scoring.facts import merge_dicts
from spadille.scoring.hand_draft import MODE_AFTER_HAND
from spadille.scoring.validation import is_allowed_value
from spadille.session.money import MONEY_SETTINGS, MoneySettings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from spadille.scoring.game import Game
    from spadille.scoring.game_definition import GameDefinition
    from spadille.scoring.rules import Options, Rules, Setting
    from spadille.session.session import Session
    from spadille.storage.config_file import DeviceConfig
    from spadille.storage.settings import DeviceSettings

MAX_SPELLED_NAMES = 100  # the settings keep the most recent ones


class Preferences:
    """Looks each value up in `settings`, then in `config`, and then uses its default."""

    def __init__(self, config: DeviceConfig, settings: DeviceSettings) -> None:
        self._config = config
        self._settings = settings

    def get_entry_mode(self) -> int:
        if self._settings.entry_mode is not None:
            return self._settings.entry_mode
        if self._config.entry_mode is not None:
            return self._config.entry_mode
        return MODE_AFTER_HAND

    def get_club_names(self) -> list[str]:
        """Return the member names from both files, sorted."""
        return sorted(set(self._config.read_club_names() + self._settings.club_names))

    def add_spelled_names(self, names: list[str]) -> DeviceSettings:
        """Return the settings with those of `names` that are new added to the club's list."""
        club_names = self.get_club_names() if names else []
        new_names = [name for name in names if name not in club_names]
        if not new_names:
            return self._settings
        spelled_names = (self._settings.club_names + new_names)[-MAX_SPELLED_NAMES:]
        return self._settings.with_changes({"club": spelled_names})

    def get_game_definition(self, game_name: str) -> GameDefinition | None:
        """Return the definition of a custom game, or None for any other `game_name`."""
        return self._config.read_game_definition(game_name)

    def get_all_game_names(self, built_in_names: list[str]) -> list[str]:
        return built_in_names + self._config.custom_game_names

    def get_offered_game_names(self, built_in_names: list[str]) -> list[str]:
        """Return the selected games that exist. If there are none, return all games."""
        all_names = self.get_all_game_names(built_in_names)
        selected_names = self._settings.game_names
        if selected_names is None:
            selected_names = self._config.game_names or []
        return [name for name in selected_names if name in all_names] or all_names

    def get_rules(self, game: Game) -> Rules:
        config_options = self._config.options_by_game.get(game.name, {})
        device_options = self._settings.options_by_game.get(game.name, {})
        return _resolve_layers(game.get_settings(), (config_options, device_options))

    def get_money_settings(self) -> MoneySettings:
        config_fields = self._config.money_fields
        device_fields = self._settings.money_fields
        fields = _resolve_layers(MONEY_SETTINGS, (config_fields, device_fields))
        fields["currency"] = str(device_fields.get("currency", config_fields.get("currency", "")))
        return MoneySettings(fields)


def apply_game_options(
    settings: DeviceSettings, game_name: str, options: Options
) -> DeviceSettings:
    """Return `settings` with `options` merged into those stored for `game_name`."""
    game_options = merge_dicts(settings.options_by_game.get(game_name, {}), options)
    options_by_game = merge_dicts(settings.options_by_game, {game_name: game_options})
    return settings.with_changes({"options": options_by_game})


def apply_money_fields(
    settings: DeviceSettings, money_fields: Mapping[str, object]
) -> DeviceSettings:
    """Return `settings` with `money_fields` merged into the stored ones."""
    merged_fields: Any = settings.money_fields.copy()
    merged_fields.update(money_fields)
    return settings.with_changes({"money": merged_fields})


def remember_session_choices(
    settings: DeviceSettings, previous_session: Session | None, session: Session
) -> DeviceSettings:
    """Return `settings` updated so that what changed in `session` also applies to later sessions.

    `previous_session` is the same session before the latest event, which can be an undo, or None
    if `session` was just opened. If nothing changes, return `settings` itself, to avoid a write.
    """
    table = session.table
    seated_names = [table.player_names[player] for player in table.seats]
    updated = settings.with_changes(
        {"open": session.session_id, "last": [session.game.name] + seated_names}
    )
    if settings.new_table_answers:
        updated = updated.with_changes({"new": None, "spelling": None})
    if previous_session:
        is_date_new = table.date != previous_session.table.date
    else:
        is_date_new = table.line_count == 0  # Resuming an old session must not set the date.
    if table.date and is_date_new:
        updated = updated.with_changes({"date": table.date})

    if previous_session:
        previous_table = previous_session.table
        if table.entry_mode != previous_table.entry_mode:
            updated = updated.with_changes({"entry": table.entry_mode})
        changed_money = _find_changed_values(previous_table.money.to_json(), table.money.to_json())
        if changed_money:
            updated = apply_money_fields(updated, changed_money)
        if session.game.name == previous_session.game.name:
            changed_rules = _find_changed_values(previous_session.deal.rules, session.deal.rules)
            if changed_rules:
                updated = apply_game_options(updated, session.game.name, changed_rules)

    return settings if updated.stored_fields == settings.stored_fields else updated


def _resolve_layers(settings: Sequence[Setting], layers: Sequence[Mapping[str, object]]) -> Rules:
    """Return a value for each of `settings`, from the last of `layers` that has an allowed one.

    Other values are ignored. They can be left over from a release that had different settings.
    """
    values = {}
    for setting in settings:
        values[setting.name] = setting.default
        for layer in layers:
            if is_allowed_value(layer.get(setting.name), setting.allowed):
                values[setting.name] = layer[setting.name]
    return values


def _find_changed_values(previous: Mapping[str, Any], current: Mapping[str, Any]) -> Options:
    if previous == current:
        return {}
    return {key: value for key, value in current.items() if previous.get(key) != value}

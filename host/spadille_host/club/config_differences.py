"""The differences between a device's settings and the club's, worded for the club's page."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from spadille.i18n.rule_text import format_setting_value
from spadille.scoring.game import Game
from spadille_host.config import Config
from spadille_host.config.validation import ENTRY_MODE_BITS, to_currency_units
from spadille_host.i18n.formatting import format_cell
from spadille_host.i18n.translator import CLUB_CATALOGS, get_translator

type SettingPath = tuple[str, ...]  # The keys that lead to a value in config.json.


class SettingDifference(NamedTuple):
    """One setting's label and its two values, as text in the club's language."""

    setting_path: SettingPath
    label: str
    device_text: str
    club_text: str


class _SettingText(NamedTuple):
    value: object
    label: str
    text: str


def find_differences(
    device_config: Config, club_config: Config, language: str
) -> list[SettingDifference]:
    """Compare the values in effect, so an omitted setting equals its default. Ignore the wiring."""
    comparison = _ConfigComparison(device_config, club_config, language)
    device_settings = comparison.describe_settings(device_config)
    club_settings = comparison.describe_settings(club_config)
    return [
        SettingDifference(path, setting.label, setting.text, club_settings[path].text)
        for path, setting in device_settings.items()
        if path in club_settings and setting.value != club_settings[path].value
    ]


def get_game_title(game: Game, language: str) -> str:
    return get_translator(language, game=game).translate("title")


def translate_money_text(key_suffix: str, language: str) -> str:
    """Return a text of the device's own money menu."""
    return get_translator(language, ("menus",)).translate(f"money.{key_suffix}")


def format_money_amount(stored_amount: int, language: str) -> str:
    return format_cell(to_currency_units(stored_amount), language)


@dataclass
class _ConfigComparison:
    """Describes either configuration, with an entry for each member and game that one has."""

    device_config: Config
    club_config: Config
    language: str

    def describe_settings(self, config: Config) -> dict[SettingPath, _SettingText]:
        language_name = get_translator(config.get_language()).translate("language")
        return {
            ("language",): _SettingText(
                config.get_language(), self._translate("setting.language"), language_name
            ),
            **self._describe_members(config),
            **self._describe_games(config),
            **self._describe_entry_mode(config),
            **self._describe_money(config),
            **self._describe_rules(config),
        }

    def _describe_members(self, config: Config) -> dict[SettingPath, _SettingText]:
        all_names = self.device_config.get_members() + self.club_config.get_members()
        member_keys = {name.casefold() for name in config.get_members()}
        return {
            ("club", name.casefold()): self._describe_flag(
                name.casefold() in member_keys, self._translate("setting.member", name)
            )
            for name in all_names
        }

    def _describe_games(self, config: Config) -> dict[SettingPath, _SettingText]:
        settings: dict[SettingPath, _SettingText] = {}
        for source_config in (self.device_config, self.club_config):
            for game_name in source_config.get_game_names():
                title = get_game_title(source_config.load_game(game_name), self.language)
                settings["games", game_name] = self._describe_flag(
                    game_name in config.get_offered_games(),
                    self._translate("setting.offered", title),
                )
                if game_name in source_config.get_custom_games():
                    settings["own_games", game_name] = self._describe_custom_game(
                        config, game_name, title
                    )
        return settings

    def _describe_custom_game(self, config: Config, game_name: str, title: str) -> _SettingText:
        definition = config.get_custom_games().get(game_name)
        club_definition = self.club_config.get_custom_games().get(game_name)
        text_key = "yes" if definition else "no"
        if definition and club_definition and definition != club_definition:
            text_key = "setting.other-definition"
        label = self._translate("setting.own-game", title)
        return _SettingText(definition, label, self._translate(text_key))

    def _describe_entry_mode(self, config: Config) -> dict[SettingPath, _SettingText]:
        menu_translator = get_translator(self.language, ("menus",))
        return {
            ("entry", key): self._describe_flag(
                bool((config.entry_mode or 0) & bit), menu_translator.translate(f"entry.way-{bit}")
            )
            for key, bit in ENTRY_MODE_BITS.items()
        }

    def _describe_money(self, config: Config) -> dict[SettingPath, _SettingText]:
        settings: dict[SettingPath, _SettingText] = {}
        values: dict[str, Any] = dict(config.get_money_settings().to_json())
        for key, value in values.items():
            if isinstance(value, int):
                text = format_money_amount(value, self.language)
            elif key == "currency":
                text = value or translate_money_text("currency.none", self.language)
            else:
                text = translate_money_text(f"{key}.{value}", self.language)
            label = translate_money_text(key, self.language)
            settings["money", key] = _SettingText(value, label, text)
        return settings

    def _describe_rules(self, config: Config) -> dict[SettingPath, _SettingText]:
        settings: dict[SettingPath, _SettingText] = {}
        for game_name in config.get_game_names():
            game = config.load_game(game_name)
            rules = config.resolve_rules(game_name)
            translator = get_translator(self.language, game=game)
            for setting in game.get_settings():
                setting_label = translator.translate(f"setting.{setting.name}")
                settings["options", game_name, setting.name] = _SettingText(
                    rules[setting.name],
                    f"{translator.translate('title')}: {setting_label}",
                    format_setting_value(translator, setting, rules[setting.name]),
                )
        return settings

    def _describe_flag(self, is_set: bool, label: str) -> _SettingText:
        return _SettingText(is_set, label, self._translate("yes" if is_set else "no"))

    def _translate(self, message_key: str, *arguments: str) -> str:
        return get_translator(self.language, CLUB_CATALOGS).translate(message_key, *arguments)

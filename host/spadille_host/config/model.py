"""The validated configuration, and its encoding as the device's config.json."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

from spadille.board.board_specs import KEY_PINS, PANEL_PINS
from spadille.scoring import games
from spadille.session.money import MoneySettings
from spadille_host.config.value_messages import build_suggestion_message, build_value_message
from spadille_host.errors import UserError
from spadille_host.i18n.game_index import is_built_in_game, list_game_names
from spadille_host.i18n.message import Message
from spadille_host.input_matching import resolve_name

if TYPE_CHECKING:
    from spadille.scoring.game import Game
    from spadille.scoring.game_definition import GameDefinition
    from spadille.scoring.rules import Options, Rules
    from spadille.session.money import MoneyFields

# Data in the format of the TOML file: `entry` is a table of booleans, money is in currency units.
type TomlTable = dict[str, Any]
# Data in the format of config.json: `entry` is a bit mask, money is in 1/10,000 currency units.
type JsonObject = dict[str, Any]

DEFAULT_LANGUAGE = "en"
DEFAULT_PINS: dict[str, int] = dict(KEY_PINS + PANEL_PINS)


@dataclass(frozen=True)
class BoardConfig:
    """The [board] section. A field is None if the file omits it."""

    name: str | None = None
    refresh_sequence: str | None = None
    pins: dict[str, int] | None = None

    def to_json_data(self) -> JsonObject:
        """Return the "board" object of config.json."""
        return _omit_none({"name": self.name, "refresh": self.refresh_sequence, "pins": self.pins})


@dataclass(frozen=True)
class Config:
    """A validated configuration. A field is None if the file omits it.

    The fields keep a value that equals its default, because a push compares every value that the
    file sets with the settings entered on the device. The getters apply the defaults.
    """

    language: str | None = None
    members: list[str] | None = None
    entry_mode: int | None = None
    money_options: Options | None = None
    board: BoardConfig | None = None
    custom_games: dict[str, GameDefinition] | None = None
    offered_games: list[str] | None = None
    game_options: dict[str, Options] | None = None

    def get_language(self) -> str:
        return self.language or DEFAULT_LANGUAGE

    def get_members(self) -> list[str]:
        return self.members or []

    def get_money_options(self) -> Options:
        """Return the money settings that the file sets, by stored key."""
        return self.money_options or {}

    def get_money_settings(self) -> MoneySettings:
        """Return all money settings, with defaults for those that the file omits."""
        return MoneySettings(cast("MoneyFields", self.get_money_options()))

    def get_custom_games(self) -> dict[str, GameDefinition]:
        return self.custom_games or {}

    def get_game_names(self) -> list[str]:
        """Return the names of all built-in and custom games, whether offered or not."""
        return list_game_names() + sorted(self.get_custom_games())

    def get_offered_games(self) -> list[str]:
        """Return the names of the games in the device's game picker, in display order."""
        return self.offered_games or self.get_game_names()

    def get_game_options(self, game_name: str) -> Options:
        """Return the tariff entries and house rules that the file sets for `game_name`."""
        return (self.game_options or {}).get(game_name, {})

    def has_game(self, game_name: str) -> bool:
        """Return whether `game_name` is the exact name of a built-in or custom game."""
        return game_name in self.get_custom_games() or is_built_in_game(game_name)

    def load_game(self, user_input: str) -> Game:
        """Load the built-in or custom game that `user_input` names, or raise UserError."""
        game_name = user_input
        if not self.has_game(game_name):
            game_name = resolve_game_name(user_input, self.get_game_names())
        return games.load_game(game_name, self.get_custom_games().get(game_name))

    def resolve_rules(self, game_name: str) -> Rules:
        """Return every tariff entry and house rule of `game_name`, with the file's options."""
        game = self.load_game(game_name)
        return game.resolve_rules(self.get_game_options(game.name))

    def to_json_data(self) -> JsonObject:
        """Return every value that the file sets, in the format of config.json."""
        return _omit_none(
            {
                "language": self.language,
                "club": self.members,
                "entry": self.entry_mode,
                "money": self.money_options,
                "board": self.board and self.board.to_json_data(),
                "own_games": self.custom_games,
                "games": self.offered_games,
                "options": self.game_options,
            }
        )

    def encode_for_device(self) -> bytes:
        """Encode config.json, omitting default game options and pins to save device memory."""
        board = self.board
        if board is not None and board.pins is not None:
            board = replace(board, pins=omit_defaults(board.pins, DEFAULT_PINS))
        reduced = replace(self, board=board, game_options=self._get_non_default_game_options())
        return encode_compact_json(reduced.to_json_data())

    def _get_non_default_game_options(self) -> dict[str, Options] | None:
        if self.game_options is None:
            return None
        options_by_game: dict[str, Options] = {}
        for game_name, options in self.game_options.items():
            default_rules = self.load_game(game_name).resolve_rules()
            if non_default_options := omit_defaults(options, default_rules):
                options_by_game[game_name] = non_default_options
        return options_by_game


def resolve_game_name(user_input: str, game_names: list[str]) -> str:
    """Return the one of `game_names` that `user_input` spells, or raise UserError."""
    game_name = resolve_name(user_input, game_names)
    if game_name not in game_names:
        suggestion = build_suggestion_message(user_input, game_names)
        raise UserError(Message("config.unknown-game", build_value_message(user_input), suggestion))
    return game_name


def encode_compact_json(data: object) -> bytes:
    """Encode `data` as UTF-8 JSON without whitespace."""
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False).encode()


def omit_defaults[Value](
    values: Mapping[str, Value], defaults: Mapping[str, object]
) -> dict[str, Value]:
    """Return the items of `values` that differ from those of `defaults`."""
    return {name: value for name, value in values.items() if value != defaults[name]}


def _omit_none(values: JsonObject) -> JsonObject:
    return {key: value for key, value in values.items() if value is not None}

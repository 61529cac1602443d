"""Validation of a parsed configuration file against the firmware's setting definitions."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING

from spadille.i18n.translator import LANGUAGES
from spadille.scoring.hand_draft import MODE_AUCTION, MODE_CONTRACT_FIRST, MODE_TRICKS
from spadille.session.money import (
    CURRENCY_UNIT,
    MAX_CURRENCY_LENGTH,
    MONEY_SETTINGS,
    format_amount,
)
from spadille_host.config.board_section import parse_board_section
from spadille_host.config.custom_game import (
    MAX_HAND_PRICE,
    calculate_max_hand_price,
    derive_id,
    parse_game_definition,
)
from spadille_host.config.examples import EXAMPLE_PATHS
from spadille_host.config.field_validation import ConfigField
from spadille_host.config.model import Config, TomlTable, encode_compact_json
from spadille_host.config.text_validation import parse_display_text, parse_player_name
from spadille_host.config.value_messages import build_suggestion_message, build_value_message
from spadille_host.i18n.game_index import is_built_in_game
from spadille_host.i18n.message import Message
from spadille_host.input_matching import normalize_name

if TYPE_CHECKING:
    from spadille.scoring.game_definition import GameDefinition
    from spadille.scoring.rules import Options

MAX_DEVICE_CONFIG_BYTES = 8 * 1024
MAX_MEMBER_COUNT = 100
MAX_OFFERED_GAME_COUNT = 100
ENTRY_MODE_BITS = {
    "contract_first": MODE_CONTRACT_FIRST,
    "auction": MODE_AUCTION,
    "tricks": MODE_TRICKS,
}

_TOP_LEVEL_KEYS = ("language", "club", "games")
_SECTION_KEYS = ("entry", "money", "board", "options", "own_games")
_MAX_KEY_PATH_LENGTH = 5  # as in ("own_games", "vores", "contracts", 0, "name")


def validate_config(table: TomlTable) -> Config:
    """Convert the parsed file `table` to a Config, or raise ConfigValidationError."""
    root = ConfigField(table)
    _reject_misplaced_keys(root)
    fields = root.parse_table(_TOP_LEVEL_KEYS + _SECTION_KEYS)

    def parse_optional[Value](key: str, parse: Callable[[ConfigField], Value]) -> Value | None:
        return parse(fields[key]) if key in fields else None

    base_config = Config(
        language=parse_optional("language", lambda field: field.parse_choice(LANGUAGES)),
        members=parse_optional("club", _parse_members),
        entry_mode=parse_optional("entry", _parse_entry_mode),
        money_options=parse_optional("money", _parse_money_options),
        board=parse_optional("board", parse_board_section),
        custom_games=parse_optional("own_games", _parse_custom_games),
    )
    # These two keys can refer to the custom games, so they are parsed last.
    config = replace(
        base_config,
        offered_games=parse_optional(
            "games", lambda field: _parse_offered_games(field, base_config)
        ),
        game_options=parse_optional(
            "options", lambda field: _parse_game_options(field, base_config)
        ),
    )
    _validate_encoded_size(root, config)
    if "own_games" in fields:
        _validate_max_hand_prices(fields["own_games"], config)
    return config


def to_currency_units(amount: int) -> Decimal:
    """Convert `amount` from 1/10,000 currency units, with the decimals that the device shows."""
    return Decimal(format_amount(amount, amount).replace("−", "-"))


def _reject_misplaced_keys(field: ConfigField) -> None:
    """Reject a top-level key inside a section, which is where TOML puts an appended line."""
    if len(field.key_path) >= _MAX_KEY_PATH_LENGTH:
        return
    is_root = not field.key_path
    for child in field.list_children():
        is_section = isinstance(child.value, dict)
        if not is_root and not is_section and child.key_path[-1] in _TOP_LEVEL_KEYS:
            child.raise_error(Message("config.misplaced-key"))
        _reject_misplaced_keys(child)


def _parse_members(field: ConfigField) -> list[str]:
    names_by_casefolded: dict[str, str] = {}
    for item in field.parse_list(MAX_MEMBER_COUNT):
        name = parse_player_name(item)
        if name.casefold() in names_by_casefolded:
            item.raise_error(Message("config.duplicate-member", name))
        names_by_casefolded[name.casefold()] = name
    return list(names_by_casefolded.values())


def _parse_entry_mode(section: ConfigField) -> int:
    fields = section.parse_table(ENTRY_MODE_BITS)
    return sum(ENTRY_MODE_BITS[key] for key, field in fields.items() if field.parse_boolean())


def _parse_money_options(section: ConfigField) -> Options:
    fields = section.parse_table(["currency"] + [setting.name for setting in MONEY_SETTINGS])
    options: Options = {}
    for setting in MONEY_SETTINGS:
        field = fields.get(setting.name)
        if field is None:
            continue
        if isinstance(setting.allowed, range):
            options[setting.name] = _parse_money_amount(field, setting.allowed)
        else:
            options[setting.name] = field.parse_choice(setting.allowed)
    if "currency" in fields:
        options["currency"] = _parse_currency(fields["currency"])
    if not Config(money_options=options).get_money_settings().is_valid():
        fields["pay"].raise_error(Message("config.odd-coins"))
    return options


def _parse_money_amount(field: ConfigField, allowed_amounts: range) -> int:
    """Convert `field` from currency units to one of `allowed_amounts`, in 1/10,000 units."""
    amount = field.parse_number() * CURRENCY_UNIT
    if amount % 1 != 0 or int(amount) not in allowed_amounts:
        minimum = to_currency_units(allowed_amounts[0])
        maximum = to_currency_units(allowed_amounts[-1])
        step = to_currency_units(allowed_amounts.step)
        field.raise_unexpected_value(Message("config.expected-amount", minimum, maximum, step))
    return int(amount)


def _parse_currency(field: ConfigField) -> str:
    if not str(field.value).strip():
        return ""
    return parse_display_text(field, MAX_CURRENCY_LENGTH)


def _parse_custom_games(section: ConfigField) -> dict[str, GameDefinition]:
    definitions: dict[str, GameDefinition] = {}
    for raw_name, game_section in section.parse_mapping().items():
        game_name = derive_id(raw_name)
        if is_built_in_game(game_name) or game_name in definitions:
            game_section.raise_error(Message("config.game-name-taken", game_name))
        definitions[game_name] = parse_game_definition(game_section)
        if len(encode_compact_json(definitions)) > MAX_DEVICE_CONFIG_BYTES:
            game_section.raise_error(Message("config.too-many-games"))
    return definitions


def _parse_offered_games(field: ConfigField, config: Config) -> list[str]:
    game_names: list[str] = []
    for item in field.parse_list(MAX_OFFERED_GAME_COUNT):
        game_name = _parse_game_name(item, str(item.value), config)
        if game_name in game_names:
            item.raise_error(Message("config.duplicate-game", game_name))
        game_names.append(game_name)
    if not game_names:
        field.raise_error(Message("config.no-games"))
    return game_names


def _parse_game_options(section: ConfigField, config: Config) -> dict[str, Options]:
    options_by_game: dict[str, Options] = {}
    for raw_name, game_section in section.parse_mapping().items():
        game = config.load_game(_parse_game_name(game_section, raw_name, config))
        if game.name in options_by_game:
            game_section.raise_error(Message("config.duplicate-section"))
        allowed_values = {setting.name: setting.allowed for setting in game.get_settings()}
        options_by_game[game.name] = {
            name: field.parse_choice(allowed_values[name])
            for name, field in game_section.parse_table(allowed_values).items()
        }
    return options_by_game


def _parse_game_name(field: ConfigField, raw_name: str, config: Config) -> str:
    """Return the game of `config` that `raw_name` spells. An error is reported at `field`."""
    game_name = normalize_name(raw_name)
    known_names = config.get_game_names()
    if game_name not in known_names and game_name in EXAMPLE_PATHS:
        field.raise_error(Message("config.example-missing", game_name))
    if game_name not in known_names:
        suggestion = build_suggestion_message(raw_name, known_names)
        field.raise_error(Message("config.unknown-game", build_value_message(raw_name), suggestion))
    return game_name


def _validate_encoded_size(root: ConfigField, config: Config) -> None:
    size_bytes = len(config.encode_for_device())
    if size_bytes > MAX_DEVICE_CONFIG_BYTES:
        root.raise_error(
            Message("config.too-large-for-device", size_bytes, MAX_DEVICE_CONFIG_BYTES)
        )


def _validate_max_hand_prices(custom_games_section: ConfigField, config: Config) -> None:
    for raw_name, game_section in custom_games_section.parse_mapping().items():
        game_name = derive_id(raw_name)
        definition = config.get_custom_games()[game_name]
        max_price = calculate_max_hand_price(definition, config.resolve_rules(game_name))
        if max_price > MAX_HAND_PRICE:
            game_section.raise_error(Message("config.price-too-high", max_price, MAX_HAND_PRICE))

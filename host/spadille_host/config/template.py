"""The text of a new configuration file: every setting at its default, with comments."""

import json
import textwrap
from typing import TYPE_CHECKING

from spadille.board.board_specs import BOARDS, REFRESH_SEQUENCES
from spadille.i18n.translator import LANGUAGES
from spadille.scoring.facts import YES_NO
from spadille.scoring.rules import AMOUNTS, Setting
from spadille.session.money import MONEY_SETTINGS
from spadille_host.config.examples import EXAMPLE_PATHS
from spadille_host.config.model import DEFAULT_PINS, Config
from spadille_host.config.text_validation import MAX_PLAYER_NAME_LENGTH
from spadille_host.config.validation import MAX_MEMBER_COUNT, to_currency_units
from spadille_host.i18n.translator import get_translator
from spadille_host.input_matching import describe_allowed_values

if TYPE_CHECKING:
    from spadille.scoring.game import Game

_ASSIGNMENT_WIDTH = 26  # columns before the two spaces that precede a comment
_GAME_LIST_WIDTH = 96
_ENTRY_COMMENTS = {
    "contract_first": "Enter the contract before play, and keep it on show",
    "auction": "Follow the bids",
    "tricks": "Count the tricks",
}
_MONEY_COMMENTS = {
    "worth": "Of one counter, as in 0.25. With 0 you play for counters only",
    "coin": "The smallest coin, to which payments are rounded",
    "cap": "The most that one player can lose in an evening. 0 is no limit",
    "pay": "At the end of the evening, or after each hand",
    "box": "What the club's box takes",
    "pool": "Who gets what is left in the pool",
}
_OPTIONS_COMMENT = """\
# Tariffs and house rules, in counters. † marks a house value, which no source gives.
# An evening in progress keeps the rules with which it began."""
_CUSTOM_GAMES_COMMENT = f"""\
# A table's own game goes here. `spadille config add FILE EXAMPLE` adds one to use or to
# start from: {describe_allowed_values(list(EXAMPLE_PATHS))}."""


def render_template(language: str) -> str:
    """Return a new file that selects `language`. Only the game options are described in it."""
    config = Config()
    game_names = config.get_game_names()
    sections = [
        _render_top_level_keys(language, game_names),
        _render_entry_section(),
        _render_money_section(),
        _render_board_section(),
        _OPTIONS_COMMENT,
        *(_render_options_section(config.load_game(name), language) for name in game_names),
        _CUSTOM_GAMES_COMMENT,
    ]
    return "\n\n".join(sections) + "\n"


def _render_top_level_keys(language: str, game_names: list[str]) -> str:
    commented_game_list = textwrap.fill(
        f"games = {json.dumps(game_names)}",
        _GAME_LIST_WIDTH,
        initial_indent="# ",
        subsequent_indent="#   ",
        break_on_hyphens=False,
    )
    return f"""\
# Spadille's configuration. All that follows a # is a comment, and any line may be left out.
# `spadille config check FILE` checks this file, and `spadille config push FILE` sends it.

{_render_line("language", json.dumps(language), describe_allowed_values(LANGUAGES))}

# The players to choose from, as in ["Anna", "Søren"].
# At most {MAX_MEMBER_COUNT} names, of up to {MAX_PLAYER_NAME_LENGTH} letters.
club = []

# The games on offer, in order. Without this line all are offered, your own last.
{commented_game_list}"""


def _render_entry_section() -> str:
    lines = ["[entry]  # With all three false, a hand is entered after play"]
    lines += [_render_line(key, "false", comment) for key, comment in _ENTRY_COMMENTS.items()]
    return "\n".join(lines)


def _render_money_section() -> str:
    lines = ["[money]", _render_line("currency", '""', 'As in "kr" or "€"')]
    for setting in MONEY_SETTINGS:
        comment = _MONEY_COMMENTS[setting.name]
        if isinstance(setting.default, int):
            amount = to_currency_units(setting.default)
            lines.append(_render_line(setting.name, str(amount), comment))
        else:
            lines.append(_render_setting(setting, comment))
    return "\n".join(lines)


def _render_board_section() -> str:
    board_names = describe_allowed_values([board.name for board in BOARDS])
    refresh_comment = f"{describe_allowed_values(REFRESH_SEQUENCES)}, the panel maker's slower way"
    lines = [
        "[board]",
        _render_line("# name", '"pico"', f"Send this file only to a {board_names}"),
        _render_line("refresh", json.dumps(REFRESH_SEQUENCES[0]), refresh_comment),
        "",
        "[board.pins]  # GP numbers. Change them only if you wired the device differently",
    ]
    lines += [f"{name} = {gpio_number}" for name, gpio_number in DEFAULT_PINS.items()]
    return "\n".join(lines)


def _render_options_section(game: Game, language: str) -> str:
    translator = get_translator(language, game=game)
    lines = [f"[options.{game.name}]  # {translator.translate('title')}"]
    for setting in game.get_settings():
        comment = translator.translate("setting." + setting.name)
        if setting.is_house_value:
            comment += " †"
        lines.append(_render_setting(setting, comment))
    return "\n".join(lines)


def _render_setting(setting: Setting, comment: str) -> str:
    """Render `setting` at its default. List its allowed values unless they are obvious."""
    if setting.allowed is not YES_NO and setting.allowed is not AMOUNTS:
        comment += f": {describe_allowed_values(setting.allowed)}"
    return _render_line(setting.name, json.dumps(setting.default), comment)


def _render_line(key: str, toml_value: str, comment: str) -> str:
    assignment = f"{key} = {toml_value}"
    return f"{assignment:<{_ASSIGNMENT_WIDTH}}  # {comment}"

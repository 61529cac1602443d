"""Starts the session that the dialogs of `new_session` have described.

The game is loaded behind a wait screen, so that the app has freed those dialogs first.
"""

import os
from binascii import hexlify

from spadille.scoring.games import load_game
from spadille.scoring.hand_draft import MODE_CONTRACT_FIRST, MODE_LIVE
from spadille.ui.screen import bind_handler
from spadille.ui.screens.play import build_home_placeholder
from spadille.ui.screens.wait_screen import build_wait_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import Screen

_ENTRY_MODE_MASK = MODE_CONTRACT_FIRST | MODE_LIVE


def start_session(
    state: AppState,
    game_name: str,
    names: list[str],
    spelled_names: list[str],
    date: str | None,
    dealer: int,
) -> Screen:
    task = bind_handler(_create_and_open_session, game_name, names, spelled_names, date, dealer)
    return build_wait_screen(state, state.get_game_title(game_name), state.translate("wait"), task)


def _create_and_open_session(
    state: AppState,
    game_name: str,
    names: list[str],
    spelled_names: list[str],
    date: str | None,
    dealer: int,
) -> Screen:
    from spadille.session.create import create_session

    preferences = state.get_preferences()
    game = load_game(game_name, preferences.get_game_definition(game_name))
    session_id = hexlify(os.urandom(6)).decode()
    rules = preferences.get_rules(game)
    entry_mode = preferences.get_entry_mode() & _ENTRY_MODE_MASK
    money = preferences.get_money_settings()
    session = create_session(session_id, game, rules, names, dealer, date, entry_mode, money)
    state = state.with_settings(preferences.add_spelled_names(spelled_names))
    unopened_id = state.get_unopened_session_id()
    if unopened_id:
        suspended_ids = state.settings.suspended_session_ids + [unopened_id]
        state = state.with_setting_changes({"aside": suspended_ids})
    screen = build_home_placeholder(state.with_session(session).with_warning(None))
    screen.blocks_input = True
    return screen

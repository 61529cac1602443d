"""Changes the game of the session in play.

Two games and the menus do not fit in the heap together. The work therefore runs behind a wait
screen, and this module refers to the menus only by name.
"""

from spadille.scoring.games import load_game
from spadille.ui.screen import bind_handler, bind_lazy_handler
from spadille.ui.screens.play import build_home_screen, return_to_play
from spadille.ui.screens.wait_screen import build_wait_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import Screen


def start_game_change(state: AppState, game_name: str) -> Screen:
    if game_name == state.session.game.name:
        return build_home_screen(state)
    task = bind_handler(_change_game, game_name)
    return build_wait_screen(state, state.translate("table.game"), state.translate("wait"), task)


def _change_game(state: AppState, game_name: str) -> Screen:
    from spadille.session.table_events import change_game

    preferences = state.get_preferences()
    game = load_game(game_name, preferences.get_game_definition(game_name))
    if game.seat_count > len(state.session.table.seats):
        from spadille.ui.dialogs import build_message_dialog

        message = state.translate("table.too-few", game.seat_count)
        on_back = bind_lazy_handler("table_settings.build_new_game_picker")
        return build_message_dialog(state, state.translate("table.game"), message, on_back)
    return return_to_play(state, change_game(state.session, game, preferences.get_rules(game)))

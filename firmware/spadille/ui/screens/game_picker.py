"""Builds the dialogs that select a game, and that set which games are on offer."""

from spadille.scoring.games import load_game
from spadille.ui.dialogs import DialogText, build_choice_dialog, build_row_dialog, get_page_index
from spadille.ui.screen import KeyBinding, bind_deferred_handler, bind_handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from spadille.scoring.game import Game
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import KeyHandler, Screen


def load_game_by_name(state: AppState, game_name: str) -> Game:
    """Load a built-in game, or a custom game of the configuration."""
    return load_game(game_name, state.get_preferences().get_game_definition(game_name))


def get_seat_count(state: AppState, game_name: str) -> int:
    """Return how many players hold cards. A built-in game is not loaded for this."""
    if game_name in state.context.get_config().custom_game_names:
        return load_game_by_name(state, game_name).seat_count
    return state.context.catalogs.read_seat_count(game_name)


def get_all_game_names(state: AppState) -> list[str]:
    return state.get_preferences().get_all_game_names(state.context.catalogs.read_game_names())


def get_offered_game_names(state: AppState) -> list[str]:
    return state.get_preferences().get_offered_game_names(state.context.catalogs.read_game_names())


def build_game_picker(
    state: AppState, title: str, on_select: Callable[[AppState, str], Screen], on_back: KeyHandler
) -> Screen:
    """Ask for one of the games on offer, and pass its name to `on_select`.

    The handlers are deferred, since a game is too large to load for every key in advance.
    """
    game_names = get_offered_game_names(state)
    keys = [
        KeyBinding(
            state.get_game_title(name, is_label=True), bind_deferred_handler(on_select, name)
        )
        for name in game_names
    ]
    game_titles = " • ".join([state.get_game_title(name) for name in game_names])
    text = DialogText(title, state.translate("which-game"), game_titles)
    return build_choice_dialog(state, text, keys, on_back)


def build_offered_games_dialog(state: AppState, on_back: KeyHandler, page_index: int = 0) -> Screen:
    """List all games. Selecting one toggles whether it is on offer, unless it is the last one."""
    all_names = get_all_game_names(state)
    offered_names = get_offered_game_names(state)

    def toggle_game(state: AppState, game_name: str) -> Screen:
        if game_name in offered_names:
            new_names = [name for name in offered_names if name != game_name]
        else:
            new_names = offered_names + [game_name]
        state = state.with_setting_changes({"games": new_names or offered_names})
        same_page_index = get_page_index(all_names.index(game_name), len(all_names))
        return build_offered_games_dialog(state, on_back, same_page_index)

    rows = []
    for game_name in all_names:
        status = state.translate("offered" if game_name in offered_names else "hidden")
        label = "%s: %s" % (state.get_game_title(game_name), status)
        rows.append(KeyBinding(label, bind_handler(toggle_game, game_name)))
    return build_row_dialog(state, state.translate("table.games"), rows, on_back, page_index)

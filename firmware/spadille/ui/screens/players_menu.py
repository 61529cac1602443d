"""Builds the Players menu: join, leave, swap seats, skip a hand and rename."""

from spadille.session import table_events
from spadille.session.seating import MAX_SEATED_PLAYERS, MAX_SESSION_PLAYERS
from spadille.ui.dialogs import (
    DialogText,
    build_choice_dialog,
    build_message_dialog,
    build_player_dialog,
)
from spadille.ui.screen import KeyBinding, bind_handler
from spadille.ui.screens.main_menu import build_session_menu
from spadille.ui.screens.name_picker import build_name_picker
from spadille.ui.screens.play import return_to_play

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from spadille.ui.app_state import AppState
    from spadille.ui.screen import KeyHandler, Screen
    from spadille.ui.screens.name_picker import NameCallback

_SEATING_QUESTIONS = ("join", "beside", "swap", "swap-with")


def build_players_menu(state: AppState) -> Screen:
    items = (
        ("join", _ask_joining_name),
        ("leave", _ask_leaving_player),
        ("swap", _ask_first_to_swap),
        ("skip", _ask_skipping_player),
        ("rename", _ask_player_to_rename),
    )
    keys = [KeyBinding(state.translate_label("people." + name), handler) for name, handler in items]
    return build_choice_dialog(state, _build_text(state, "what"), keys, build_session_menu)


def _is_mid_hand(state: AppState) -> bool:
    return bool(state.draft.labels)


def _count_extra_players(state: AppState) -> int:
    return len(state.session.table.seats) - state.session.game.seat_count


def _remember_name(state: AppState, name: str, is_spelled: bool) -> AppState:
    """Add `name` to the club's list if it was spelled on the keys."""
    if is_spelled:
        return state.with_settings(state.get_preferences().add_spelled_names([name]))
    return state


def _build_text(state: AppState, question_name: str) -> DialogText:
    seated_names = ", ".join(state.get_player_names(state.session.table.seats))
    keeps_players = _is_mid_hand(state) and question_name in _SEATING_QUESTIONS
    return DialogText(
        state.translate("people"),
        state.translate("people.ask." + question_name),
        state.translate("people.seated", seated_names),
        state.translate("people.next-hand") if keeps_players else "",
    )


def _ask_seated_player(
    state: AppState,
    question_name: str,
    on_select: Callable[[AppState, int], Screen],
    on_back: KeyHandler,
    excluded_player: int | None = None,
) -> Screen:
    players = [player for player in state.session.table.seats if player != excluded_player]
    text = _build_text(state, question_name)
    return build_player_dialog(state, text, players, on_select, on_back)


def _ask_newcomer_name(
    state: AppState,
    question_name: str,
    on_select: NameCallback,
    on_back: KeyHandler,
    spelling: str | None = None,
) -> Screen:
    """Ask who takes a seat. Those who left earlier are offered too, and keep their totals."""
    all_names = state.session.table.player_names
    seated_names = state.get_player_names(state.session.table.seats)
    former_names = [name for name in all_names if name not in seated_names]

    def select_name(state: AppState, name: str, is_spelled: bool = False) -> Screen:
        if name in former_names or len(all_names) < MAX_SESSION_PLAYERS:
            return on_select(state, name, is_spelled)
        message = state.translate("people.too-many", MAX_SESSION_PLAYERS)
        return build_message_dialog(state, state.translate("people"), message, on_back)

    text = _build_text(state, question_name)
    return build_name_picker(
        state, text, seated_names, former_names, select_name, on_back, None, spelling
    )


def _ask_joining_name(state: AppState, spelling: str | None = None) -> Screen:
    if len(state.session.table.seats) == MAX_SEATED_PLAYERS:
        message = state.translate("people.full", MAX_SEATED_PLAYERS)
        return build_message_dialog(state, state.translate("people"), message, build_players_menu)
    return _ask_newcomer_name(state, "join", _ask_neighbor, build_players_menu, spelling)


def _ask_neighbor(state: AppState, joining_name: str, is_spelled: bool = False) -> Screen:
    def add_player(state: AppState, neighbor: int) -> Screen:
        session = table_events.add_player(
            state.session, joining_name, neighbor, _is_mid_hand(state)
        )
        return return_to_play(_remember_name(state, joining_name, is_spelled), session)

    on_back = bind_handler(_ask_joining_name, joining_name if is_spelled else None)
    return _ask_seated_player(state, "beside", add_player, on_back)


def _ask_leaving_player(state: AppState) -> Screen:
    return _ask_seated_player(state, "leave", _remove_player, build_players_menu)


def _remove_player(state: AppState, player: int) -> Screen:
    """Remove `player`. If the game needs the seat, first ask who takes it."""

    def replace_player(state: AppState, successor_name: str, is_spelled: bool = False) -> Screen:
        session = table_events.remove_player(
            state.session, player, successor_name, _is_mid_hand(state)
        )
        return return_to_play(_remember_name(state, successor_name, is_spelled), session)

    if _count_extra_players(state):
        session = table_events.remove_player(state.session, player, None, _is_mid_hand(state))
        return return_to_play(state, session)
    return _ask_newcomer_name(state, "successor", replace_player, _ask_leaving_player)


def _ask_first_to_swap(state: AppState) -> Screen:
    return _ask_seated_player(state, "swap", _ask_second_to_swap, build_players_menu)


def _ask_second_to_swap(state: AppState, first_player: int) -> Screen:
    def swap_seats(state: AppState, second_player: int) -> Screen:
        session = table_events.swap_seats(
            state.session, first_player, second_player, _is_mid_hand(state)
        )
        return return_to_play(state, session)

    return _ask_seated_player(state, "swap-with", swap_seats, _ask_first_to_swap, first_player)


def _ask_skipping_player(state: AppState) -> Screen:
    if not _count_extra_players(state):
        message = state.translate("people.all-needed")
        return build_message_dialog(state, state.translate("people"), message, build_players_menu)
    return _ask_seated_player(state, "skip", _toggle_skipping, build_players_menu)


def _toggle_skipping(state: AppState, player: int) -> Screen:
    """Toggle whether `player` skips the next hand. If too many would, the earliest plays again."""
    session = state.session
    skipping = session.table.skipping
    if player in skipping:
        skipping = [other_player for other_player in skipping if other_player != player]
    else:
        skipping = (skipping + [player])[-_count_extra_players(state) :]
    return return_to_play(state, table_events.set_skipping(session, skipping))


def _ask_player_to_rename(state: AppState) -> Screen:
    return _ask_seated_player(state, "rename", _ask_new_name, build_players_menu)


def _ask_new_name(state: AppState, player: int) -> Screen:
    def rename_player(state: AppState, name: str, is_spelled: bool = False) -> Screen:
        session = table_events.rename_player(state.session, player, name)
        return return_to_play(_remember_name(state, name, is_spelled), session)

    text = _build_text(state, "name")
    taken_names = state.session.table.player_names
    return build_name_picker(state, text, taken_names, [], rename_player, _ask_player_to_rename)

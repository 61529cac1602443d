"""Builds the Mistakes menu, and its dialogs for the dealer and for misdeals."""

from spadille.session import table_events
from spadille.ui.dialogs import DialogText, build_choice_dialog, build_player_dialog
from spadille.ui.screen import KeyBinding, bind_handler, bind_lazy_handler
from spadille.ui.screens.main_menu import build_session_menu
from spadille.ui.screens.play import return_to_play

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import Screen


def build_corrections_menu(state: AppState) -> Screen:
    session = state.session
    on_back = build_corrections_menu
    on_penalty = bind_lazy_handler("payment_entry.ask_penalty", session, return_to_play, on_back)
    on_adjust = bind_lazy_handler("payment_entry.ask_adjustment", session, return_to_play, on_back)
    items = (
        ("hands", bind_lazy_handler("hand_history.build_hand_history", build_corrections_menu)),
        ("undo", bind_lazy_handler("undo_redo.build_undo_dialog", build_corrections_menu)),
        ("redo", bind_lazy_handler("undo_redo.build_redo_dialog", build_corrections_menu)),
        ("dealer", _ask_dealer),
        ("misdeal", _ask_misdeal),
        ("penalty", on_penalty),
        ("adjustment", on_adjust),
    )
    keys = [
        KeyBinding(state.translate_label("mistakes." + name), handler) for name, handler in items
    ]
    text = _build_text(state, "what", state.translate("mistakes.about"))
    return build_choice_dialog(state, text, keys, build_session_menu)


def _build_text(state: AppState, question_name: str, *paragraphs: str) -> DialogText:
    question = state.translate("mistakes.ask." + question_name)
    return DialogText(state.translate("mistakes"), question, *paragraphs)


def _ask_dealer(state: AppState) -> Screen:
    def set_dealer(state: AppState, dealer: int) -> Screen:
        return return_to_play(state, table_events.set_dealer(state.session, dealer))

    text = _build_text(state, "dealer")
    seats = state.session.table.seats
    return build_player_dialog(state, text, seats, set_dealer, build_corrections_menu)


def _ask_misdeal(state: AppState) -> Screen:
    on_same_dealer = bind_handler(_record_misdeal, False)
    on_next_dealer = bind_handler(_record_misdeal, True)
    keys = [
        KeyBinding(state.translate_label("mistakes.same-dealer"), on_same_dealer),
        KeyBinding(state.translate_label("mistakes.next-dealer"), on_next_dealer),
    ]
    return build_choice_dialog(state, _build_text(state, "misdeal"), keys, build_corrections_menu)


def _record_misdeal(state: AppState, does_deal_move_on: bool) -> Screen:
    state = state.with_replayed_draft(state.session, ())  # discard the answers so far
    return return_to_play(state, table_events.record_misdeal(state.session, does_deal_move_on))

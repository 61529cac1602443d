"""Builds the End menu: settle up, show the result so far, or suspend the session."""

from spadille.ui.dialogs import DialogText, build_choice_dialog, build_confirm_dialog
from spadille.ui.screen import KeyBinding, bind_handler, bind_lazy_handler
from spadille.ui.screens.main_menu import build_session_menu
from spadille.ui.screens.play import return_to_play

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import KeyHandler, Screen


def build_end_menu(state: AppState) -> Screen:
    on_settle_up = bind_handler(build_end_confirmation, build_end_menu)
    on_so_far = bind_lazy_handler("session_result.build_interim_result", build_end_menu)
    on_suspend = bind_lazy_handler("suspended_sessions.suspend_session")
    keys = [
        KeyBinding(state.play_translator.translate_label("settle-up"), on_settle_up),
        KeyBinding(state.translate_label("end.so-far"), on_so_far),
        KeyBinding(state.translate_label("end.aside"), on_suspend),
    ]
    title = state.translate("end")
    text = DialogText(title, state.translate("end.ask"), state.translate("end.about"))
    return build_choice_dialog(state, text, keys, build_session_menu)


def build_end_confirmation(state: AppState, on_back: KeyHandler) -> Screen:
    """Ask whether to end the session."""
    summary = state.translate("end.hands", state.session.state.counted_hand_count)
    text = DialogText(state.translate("end"), state.translate("end.sure"), summary)
    if state.draft.labels:
        text.paragraphs.append(
            state.translate("end.unfinished", state.session.table.hand_count + 1)
        )
    return build_confirm_dialog(state, text, _end_session, on_back)


def _end_session(state: AppState) -> Screen:
    screen = return_to_play(state, state.session.with_changes({"ended": True}))
    screen.blocks_input = True
    return screen

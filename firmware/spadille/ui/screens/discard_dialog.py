"""Builds the dialog that asks before a change to the table discards the current hand's answers."""

from spadille.ui.dialogs import DialogText, build_confirm_dialog
from spadille.ui.screens.play import build_home_screen, return_to_play

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.session.session import Session
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import Screen


def build_discard_dialog(state: AppState, session: Session) -> Screen:
    """Ask whether to switch to `session`, in which the answers so far are not all valid."""

    def discard_answers(state: AppState) -> Screen:
        return return_to_play(state.with_replayed_draft(state.session, ()), session)

    hand_title = state.translate("change.hand", state.session.table.hand_count + 1)
    text = DialogText(hand_title, state.translate("discard.ask"), state.translate("discard.about"))
    screen = build_confirm_dialog(state, text, discard_answers, build_home_screen)
    screen.blocks_input = True  # any key can open this dialog, so a double press must not confirm
    return screen

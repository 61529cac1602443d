"""Leaves live play for the current hand, and offers only the results that its tricks allow."""

from spadille.scoring.trick_limits import find_excluded_values
from spadille.ui.screens.play import apply_draft
from spadille.ui.screens.wait_screen import build_wait_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import Screen


def leave_counted_hand(state: AppState) -> Screen:
    """Show a wait screen, since the search covers each division of the remaining tricks."""
    title = state.play_translator.translate("key.menu.give-result")
    return build_wait_screen(state, title, state.translate("wait"), _ask_possible_results)


def _ask_possible_results(state: AppState) -> Screen:
    screen = apply_draft(state, state.draft.leave_live_play(find_excluded_values(state.draft)))
    screen.blocks_input = True  # a press during the search must not answer the next question
    return screen

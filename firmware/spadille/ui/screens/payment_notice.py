"""Builds the screen that interrupts a hand with a payment, as after a correction in mid-hand."""

from spadille.ui.screen import KeyBinding, Screen
from spadille.ui.screen_layout import build_prompt
from spadille.ui.screens.play import build_home_screen
from spadille.ui.screens.standings import build_standings_body

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.graphics.box import View
    from spadille.ui.app_state import AppState


def build_payment_notice(state: AppState, header: View) -> Screen:
    """Show the standings with the payment, until OK or Back returns to the hand."""
    translator = state.play_translator
    body = header + build_standings_body(state)
    body.append(build_prompt(state.context.fonts, translator.translate("pay-now")))
    ok_key = KeyBinding(translator.translate_label("ok"), _return_to_hand)
    screen = Screen(state, body, [None, None, None, None, ok_key], _return_to_hand)
    screen.is_root = True
    return screen


def _return_to_hand(state: AppState) -> Screen:
    return build_home_screen(state.with_draft(state.draft))

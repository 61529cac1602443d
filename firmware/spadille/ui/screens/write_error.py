"""Builds the screen that reports a failed write to flash."""

from spadille.graphics.text_layout import layout_paragraphs
from spadille.storage.device_paths import ERRNO_NO_SPACE
from spadille.ui.restore_state import restore_state
from spadille.ui.screen import KeyBinding, Screen, bind_deferred_handler
from spadille.ui.screen_layout import BODY_TOP, TEXT_BOTTOM, build_header, build_prompt
from spadille.ui.screens.play import build_home_screen
from spadille.ui.state_writer import ERRNO_BATTERY_EMPTY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState

_EXPLANATION_TOP = BODY_TOP + 44
_MESSAGE_KEYS_BY_ERRNO = {ERRNO_BATTERY_EMPTY: "failure.battery", ERRNO_NO_SPACE: "failure.full"}


def build_write_error_screen(state: AppState, errno: int, retry_screen: Screen | None) -> Screen:
    """Explain `errno`, and offer to go back to the state in flash.

    If `retry_screen` is given, also offer to return to it, which makes the app save its state.
    """
    fonts = state.context.fonts
    cause = state.translate(_MESSAGE_KEYS_BY_ERRNO.get(errno, "failure.other"), errno)
    paragraphs = [cause, state.translate("failure.kept")]
    body = build_header(fonts, state.translate("failure"))
    body.append(build_prompt(fonts, state.translate("failure.not-saved"), BODY_TOP))
    body += layout_paragraphs(fonts, paragraphs, _EXPLANATION_TOP, TEXT_BOTTOM)
    retry_key = None
    if retry_screen:
        retry_key = KeyBinding(state.translate_label("try-again"), lambda _: retry_screen)
    on_discard = bind_deferred_handler(_discard_unsaved_state)
    discard_key = KeyBinding(state.translate_label("go-back"), on_discard)
    screen = Screen(state, body, [retry_key, None, None, None, discard_key], None)
    screen.is_write_error = True
    screen.blocks_input = True
    return screen


def _discard_unsaved_state(state: AppState) -> Screen:
    return build_home_screen(restore_state(state.context))

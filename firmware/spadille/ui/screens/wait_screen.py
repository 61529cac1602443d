"""Builds the screen that is shown during work that takes longer than a refresh."""

from spadille.ui.screen import Screen
from spadille.ui.screen_layout import build_header, build_prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import KeyHandler


def build_wait_screen(state: AppState, title: str, message: str, task: KeyHandler | None) -> Screen:
    """Show `message`. Once the refresh has started, the app frees the menus and runs `task`."""
    fonts = state.context.fonts
    body = build_header(fonts, title) + [build_prompt(fonts, message)]
    screen = Screen(state, body, (), task)
    screen.is_transient = True
    screen.blocks_input = True
    return screen

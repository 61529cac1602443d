"""Builds the welcome screen, and the keys that start or resume a session."""

from spadille import VERSION
from spadille.graphics.box import ALIGN_CENTER, FONT_QUESTION, SCREEN_WIDTH
from spadille.graphics.text_layout import fit_text_box, layout_paragraphs
from spadille.ui.screen import KeyBinding, Screen, bind_handler, bind_lazy_handler
from spadille.ui.screen_layout import build_banner, build_header
from spadille.ui.screens.play import build_home_screen
from spadille.ui.screens.standings import get_warning_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyHandler

# Pixel rows of the welcome screen.
_LOGO_TOP = 45
_HINT_TOP = 105
_HINT_BOTTOM = 225
_WARNING_TOP = 230

_LOGO_TEXT = "♣ ♠  Spadille  ♥ ♦"
_OTHER_LANGUAGE_LABELS = {"en": "Dansk Deutsch", "da": "English Deutsch", "de": "English Dansk"}


def build_welcome_screen(state: AppState) -> Screen:
    """Build the screen of a device that has no open session."""
    fonts = state.context.fonts
    hint = state.translate("start.hint")
    last_game_name = _get_last_game_name(state)
    if last_game_name:
        names = ", ".join(state.settings.last_player_names)
        hint = state.translate("start.last", state.get_game_title(last_game_name), names)
    body = build_header(fonts, "Spadille", VERSION)
    body.append(
        fit_text_box(fonts, 0, _LOGO_TOP, SCREEN_WIDTH, (FONT_QUESTION,), _LOGO_TEXT, ALIGN_CENTER)
    )
    body += layout_paragraphs(fonts, [hint], _HINT_TOP, _HINT_BOTTOM)
    warning = get_warning_text(state)
    if warning:
        body.append(build_banner(fonts, warning, _WARNING_TOP))
    on_language = bind_lazy_handler("table_settings.build_language_dialog", build_home_screen)
    language_key = KeyBinding(_OTHER_LANGUAGE_LABELS[state.language], on_language)
    return Screen(state, body, build_start_keys(state) + [None, language_key], None)


def build_start_keys(state: AppState) -> list[KeyBinding | None]:
    """Return Same table, New table and Continue, for the welcome screen and the final result."""
    same_table_key = None
    last_game_name = _get_last_game_name(state)
    if last_game_name:
        on_same_table = bind_lazy_handler("new_session.start_same_table", last_game_name)
        same_table_key = KeyBinding(
            state.translate_label("start.same"), bind_handler(_start_table, on_same_table)
        )
    continue_key = None
    if state.settings.suspended_session_ids or state.get_unopened_session_id():
        on_continue = bind_lazy_handler("suspended_sessions.build_suspended_session_list")
        continue_key = KeyBinding(state.translate_label("start.continue"), on_continue)
    on_new_table = bind_lazy_handler("new_session.start_new_table")
    new_table_key = KeyBinding(
        state.translate_label("start.new"), bind_handler(_start_table, on_new_table)
    )
    return [same_table_key, new_table_key, continue_key]


def _start_table(state: AppState, on_start: KeyHandler) -> HandlerResult:
    """Call `on_start`. After a session, a wait screen first frees the result screen's modules."""
    if state.session is None:
        return on_start(state)
    from spadille.ui.screens.wait_screen import build_wait_screen

    return build_wait_screen(state, "Spadille", state.translate("wait"), on_start)


def _get_last_game_name(state: AppState) -> str | None:
    """Return the name of the previous session's game, if the device still has that game."""
    game_name = state.settings.last_game_name
    if game_name is None or game_name in state.context.catalogs.read_game_names():
        return game_name
    return game_name if game_name in state.context.get_config().custom_game_names else None

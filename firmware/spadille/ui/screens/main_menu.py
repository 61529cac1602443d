"""Handles the Menu key, and builds the main menu. Each submenu is loaded when it is opened."""

from spadille.graphics.text_layout import layout_paragraphs
from spadille.scoring.hand_draft import MODE_LIVE
from spadille.ui.screen import KeyBinding, Screen, bind_lazy_handler
from spadille.ui.screen_layout import TEXT_BOTTOM, TEXT_TOP, build_header
from spadille.ui.screens.play import apply_draft, build_home_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyBindings

_HELP_ITEM = KeyBinding("help", bind_lazy_handler("help.build_help_screen"))


class MainMenuScreen(Screen):
    """Shows a key and a line of explanation for each item, and the battery state.

    As the class of the current screen, it also keeps this module from being unloaded.
    """

    is_root = True

    def __init__(self, state: AppState, items: KeyBindings) -> None:
        """Build the menu. The label of each of `items` is an untranslated message key."""
        translator = state.play_translator
        fonts = state.context.fonts
        keys = []
        lines = []
        for item in items:
            if item is None:
                keys.append(None)
                continue
            label = translator.translate_phrase(item.label, (), "key.menu.")
            keys.append(KeyBinding(label, item.handler))
            lines.append(translator.translate_phrase(item.label, (), "menu."))
        lines.append(translator.translate("menu.leave"))
        body = build_header(fonts, translator.translate("menu"), _format_battery_state(state))
        body += layout_paragraphs(fonts, lines, TEXT_TOP, TEXT_BOTTOM)
        super().__init__(state, body, keys, close_menu)


def toggle_menu(state: AppState, current_screen: Screen) -> Screen:
    """Close the menu if it is open, or else open it over `current_screen`."""
    if state.is_menu_open:
        return close_menu(state)
    state = state.copy()
    state.is_menu_open = True
    state.screen_under_menu = None if current_screen.is_in_play() else current_screen
    return build_main_menu(state)


def close_menu(state: AppState) -> Screen:
    """Return to the screen under the menu, or to the home screen if that one is out of date."""
    screen = state.screen_under_menu
    if (
        isinstance(screen, Screen)
        and screen.state.session is state.session
        and screen.state.settings is state.settings
    ):
        return screen
    return build_home_screen(state)


def build_main_menu(state: AppState) -> Screen:
    """Build the menu that suits `state`: outside a session, in mid-hand, or between hands."""
    if not state.is_in_session():
        return _build_idle_menu(state)
    if state.draft.labels:
        return _build_mid_hand_menu(state)
    return build_session_menu(state)


def build_session_menu(state: AppState) -> Screen:
    """Build the complete menu of a session in progress."""
    items = [
        _HELP_ITEM,
        KeyBinding("mistakes", bind_lazy_handler("corrections_menu.build_corrections_menu")),
        KeyBinding("players", bind_lazy_handler("players_menu.build_players_menu")),
        KeyBinding("table", bind_lazy_handler("table_settings.build_table_menu")),
        KeyBinding("end", bind_lazy_handler("end_menu.build_end_menu")),
    ]
    return MainMenuScreen(state, items)


def _build_mid_hand_menu(state: AppState) -> Screen:
    is_live = state.draft.entry_mode & MODE_LIVE
    on_totals = bind_lazy_handler("session_result.build_interim_result", build_main_menu)
    items = [
        _HELP_ITEM,
        KeyBinding("give-result", _leave_live_play) if is_live else None,
        KeyBinding("totals", on_totals),
        None,
        KeyBinding("more", build_session_menu),
    ]
    return MainMenuScreen(state, items)


def _build_idle_menu(state: AppState) -> Screen:
    """Build the menu for before the first session, or after the end of one."""
    hands_item = None
    reopen_item = None
    if state.session:
        on_hands = bind_lazy_handler("hand_history.build_hand_history", build_main_menu)
        hands_item = KeyBinding("hands", on_hands)
        on_reopen = bind_lazy_handler("undo_redo.build_reopen_dialog", build_main_menu)
        reopen_item = KeyBinding("reopen", on_reopen)
    on_language = bind_lazy_handler("table_settings.build_language_dialog", build_main_menu)
    items = [
        _HELP_ITEM,
        hands_item,
        reopen_item,
        KeyBinding("table", bind_lazy_handler("table_settings.build_defaults_menu")),
        KeyBinding("language", on_language),
    ]
    return MainMenuScreen(state, items)


def _format_battery_state(state: AppState) -> str:
    translator = state.play_translator
    platform = state.context.platform
    volts, tenths = divmod(platform.get_battery_millivolts() // 100, 10)
    voltage = "%d%s%d" % (volts, translator.translate("decimal-mark"), tenths)
    return translator.translate("supply." + platform.get_battery_state(), voltage)


def _leave_live_play(state: AppState) -> HandlerResult:
    if state.draft.trick_winners:
        return bind_lazy_handler("give_result.leave_counted_hand")(state)
    return apply_draft(state, state.draft.leave_live_play())

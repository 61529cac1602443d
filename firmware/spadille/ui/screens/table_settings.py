"""Builds the Table menu, and its dialogs for the entry mode, the language and a change of game.

During a session the settings apply to that session. Outside one, they apply to later sessions.
"""

from spadille.i18n.translator import LANGUAGES
from spadille.scoring.facts import merge_dicts
from spadille.scoring.hand_draft import (
    MODE_AFTER_HAND,
    MODE_AUCTION,
    MODE_CONTRACT_FIRST,
    MODE_LIVE,
    MODE_TRICKS,
)
from spadille.ui.dialogs import (
    DialogText,
    build_choice_dialog,
    build_row_dialog,
    mark_current_choice,
)
from spadille.ui.module_loader import load_screen_builder
from spadille.ui.screen import KeyBinding, bind_handler, bind_lazy_handler
from spadille.ui.screens.main_menu import build_main_menu, build_session_menu
from spadille.ui.screens.play import build_home_screen, return_to_play

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spadille.scoring.facts import Carry
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import KeyHandler, Screen

_LANGUAGE_NAMES = {"en": "English", "da": "Dansk", "de": "Deutsch"}
_MODES_WITHOUT_TRICKS = (MODE_AFTER_HAND, MODE_CONTRACT_FIRST, MODE_AUCTION)
_ALL_MODES = _MODES_WITHOUT_TRICKS + (MODE_TRICKS, MODE_LIVE)


def build_table_menu(state: AppState) -> Screen:
    """Build the menu of a session. The game's declarations, such as a last round, come first."""
    session = state.session
    declaration_keys = []
    for answer in session.game.get_declarations(session.deal):
        label = state.play_translator.translate_label(answer.label)
        declaration_keys.append(KeyBinding(label, bind_handler(_declare_carry, answer.facts)))
    reopen_menu = build_table_menu
    on_tariff = bind_lazy_handler("tariff_settings.build_tariff_list", session.game, reopen_menu)
    items = (
        ("entry", bind_handler(_ask_entry_mode, reopen_menu)),
        ("tariff", on_tariff),
        ("money", bind_lazy_handler("money_settings.build_money_list", reopen_menu)),
        ("game", build_new_game_picker),
        ("language", bind_handler(build_language_dialog, reopen_menu)),
        ("date", bind_lazy_handler("date_picker.build_date_picker", _set_date, reopen_menu)),
        ("games", bind_lazy_handler("game_picker.build_offered_games_dialog", reopen_menu)),
    )
    return _build_menu(state, declaration_keys, items, build_session_menu)


def build_defaults_menu(state: AppState) -> Screen:
    """Build the menu for when no session is in progress."""
    reopen_menu = build_defaults_menu
    items = (
        ("entry", bind_handler(_ask_entry_mode, reopen_menu)),
        ("tariff", bind_lazy_handler("tariff_settings.build_tariff_game_picker", reopen_menu)),
        ("money", bind_lazy_handler("money_settings.build_money_list", reopen_menu)),
        ("games", bind_lazy_handler("game_picker.build_offered_games_dialog", reopen_menu)),
    )
    return _build_menu(state, [], items, build_main_menu)


def build_language_dialog(state: AppState, on_back: KeyHandler) -> Screen:
    keys = [
        KeyBinding(_LANGUAGE_NAMES[language], bind_handler(_set_language, language))
        for language in LANGUAGES
    ]
    text = DialogText("Spadille", "Language? Sprog? Sprache?")
    return build_choice_dialog(state, text, keys, on_back)


def _build_menu(
    state: AppState,
    first_keys: list[KeyBinding],
    items: Sequence[tuple[str, KeyHandler]],
    on_back: KeyHandler,
) -> Screen:
    """Offer `first_keys`, then `items`, each of which is a name under "table." and a handler."""
    keys = [KeyBinding(state.translate_label("table." + name), handler) for name, handler in items]
    overview = " • ".join([state.translate("table." + name) for name, _ in items])
    text = DialogText(state.translate("table"), state.translate("table.ask"), overview)
    return build_choice_dialog(state, text, first_keys + keys, on_back)


def _declare_carry(state: AppState, carry_changes: Carry) -> Screen:
    carry = merge_dicts(state.session.table.carry, carry_changes)
    return return_to_play(state, state.session.with_changes({"carry": carry}))


def _set_date(state: AppState, date: str | None) -> Screen:
    return return_to_play(state, state.session.with_changes({"date": date}))


def _set_language(state: AppState, language: str) -> Screen:
    game = state.session.game if state.session else None
    state = state.with_setting_changes({"language": language})
    state.language = language
    state.play_translator = state.context.catalogs.get_play_translator(language, game)
    state.last_correction = None  # its description is in the previous language
    return build_home_screen(state)


def _ask_entry_mode(state: AppState, on_back: KeyHandler) -> Screen:
    offered_modes = _ALL_MODES
    if not state.is_in_session():
        current_mode = state.get_preferences().get_entry_mode()
    elif state.session.game.trick_count:
        current_mode = state.session.table.entry_mode
    else:
        offered_modes = _MODES_WITHOUT_TRICKS
        current_mode = _get_mode_without_tricks(state.session.table.entry_mode)
    rows = []
    for mode in offered_modes:
        label = mark_current_choice(state.translate("entry.way-%d" % mode), mode == current_mode)
        rows.append(KeyBinding(label, bind_handler(_set_entry_mode, mode)))
    return build_row_dialog(state, state.translate("table.entry"), rows, on_back)


def _get_mode_without_tricks(entry_mode: int) -> int:
    """Return the mode that `entry_mode` amounts to in a game whose tricks are not counted."""
    return MODE_CONTRACT_FIRST if entry_mode == MODE_TRICKS else entry_mode & ~MODE_TRICKS


def _set_entry_mode(state: AppState, entry_mode: int) -> Screen:
    if state.is_in_session():
        return return_to_play(state, state.session.with_changes({"entry": entry_mode}))
    return build_home_screen(state.with_setting_changes({"entry": entry_mode}))


def build_new_game_picker(state: AppState) -> Screen:
    from spadille.ui.screens.game_picker import build_game_picker

    on_select = load_screen_builder("game_change.start_game_change")
    return build_game_picker(state, state.translate("table.game"), on_select, build_table_menu)

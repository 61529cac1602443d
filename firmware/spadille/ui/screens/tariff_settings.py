"""Builds the dialogs that change a game's tariff entries and house rules."""

from spadille.i18n.rule_text import format_setting, format_setting_value
from spadille.scoring.facts import merge_dicts
from spadille.storage.preferences import apply_game_options
from spadille.ui.dialogs import (
    DialogText,
    build_choice_dialog,
    build_number_dialog,
    build_row_dialog,
    get_page_index,
    mark_current_choice,
)
from spadille.ui.screen import KeyBinding, bind_handler, bind_lazy_handler
from spadille.ui.screens.play import build_home_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.game import Game
    from spadille.scoring.rules import Setting, SettingValue
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyHandler, Screen


def build_tariff_game_picker(state: AppState, on_back: KeyHandler) -> Screen:
    """Ask whose tariff to change, when no session is in progress."""
    from spadille.ui.screens.game_picker import build_game_picker, load_game_by_name

    def select_game(state: AppState, game_name: str) -> Screen:
        reopen_picker = bind_handler(build_tariff_game_picker, on_back)
        return build_tariff_list(state, load_game_by_name(state, game_name), reopen_picker)

    return build_game_picker(state, state.translate("table.tariff"), select_game, on_back)


def build_tariff_list(
    state: AppState, game: Game, on_back: KeyHandler, page_index: int = 0
) -> Screen:
    """List the tariff entries and house rules of `game` with their current values."""
    editor = _TariffEditor(state, game, on_back)
    rows = []
    for setting in game.get_settings():
        label = format_setting(editor.translator, setting, editor.rules[setting.name])
        rows.append(KeyBinding(label, bind_handler(editor.ask_value, setting)))
    return build_row_dialog(state, editor.translator.translate("title"), rows, on_back, page_index)


class _TariffEditor:
    """Asks for a new value of one setting of `game`, and applies it."""

    def __init__(self, state: AppState, game: Game, on_back: KeyHandler) -> None:
        self.translator = state.context.catalogs.get_rules_translator(state.language, game)
        if state.is_in_session():
            self.rules = state.session.deal.rules
        else:
            self.rules = state.get_preferences().get_rules(game)
        self._game = game
        self._on_back = on_back

    def ask_value(self, state: AppState, setting: Setting) -> Screen:
        def select_value(state: AppState, value: SettingValue) -> HandlerResult:
            return self._set_value(state, setting, value)

        translator = self.translator
        title = translator.translate("title")
        current_value = self.rules[setting.name]
        reopen_list = self._bind_list_page(setting)
        if isinstance(setting.allowed, range):
            text = DialogText(title, translator.translate("setting." + setting.name))
            return build_number_dialog(
                state, text, current_value, setting.allowed, select_value, reopen_list
            )
        rows = []
        for value in setting.allowed:
            label = format_setting(translator, setting, value)
            label = mark_current_choice(label, value == current_value)
            rows.append(KeyBinding(label, bind_handler(select_value, value)))
        return build_row_dialog(state, title, rows, reopen_list)

    def _set_value(self, state: AppState, setting: Setting, value: SettingValue) -> HandlerResult:
        reopen_list = self._bind_list_page(setting)
        has_hands = state.is_in_session() and state.session.table.hand_count
        if value == self.rules[setting.name]:
            # Setup 0 is the first, so no hand has been played under another value.
            if not has_hands or state.session.setup.setup_id == 0:
                return reopen_list(state)
            return bind_lazy_handler("tariff_search.start_value_search", setting)(state)
        if not state.is_in_session():
            settings = apply_game_options(state.settings, self._game.name, {setting.name: value})
            return reopen_list(state.with_settings(settings))
        if not has_hands:
            return reopen_list(_apply_from_now(state, setting, value))
        return build_scope_dialog(state, setting, value)

    def _bind_list_page(self, setting: Setting) -> KeyHandler:
        """Return a handler that shows the page of the list that has `setting`."""
        page_index = _get_list_page_index(self._game, setting)
        return bind_handler(build_tariff_list, self._game, self._on_back, page_index)


def _get_list_page_index(game: Game, setting: Setting) -> int:
    settings = game.get_settings()
    return get_page_index(settings.index(setting), len(settings))


def build_session_tariff_list(state: AppState, setting: Setting) -> Screen:
    """Show the page that has `setting`, in the list of the session's game."""
    game = state.session.game
    on_back = bind_lazy_handler("table_settings.build_table_menu")
    return build_tariff_list(state, game, on_back, _get_list_page_index(game, setting))


def build_scope_dialog(
    state: AppState,
    setting: Setting,
    value: SettingValue,
    earlier_value: SettingValue | None = None,
) -> Screen:
    """Ask from which hand on `setting` has `value`.

    Pass `earlier_value` if `value` is already in force, but earlier hands have that other value.
    """

    def select_from_now(state: AppState) -> Screen:
        if earlier_value is None:
            state = _apply_from_now(state, setting, value)
        return build_home_screen(state)

    def preview_from_hand(state: AppState, hand_number: int) -> HandlerResult:
        # The modules of the menus are unloaded during the calculation.
        on_back = bind_lazy_handler(
            "tariff_settings.build_scope_dialog", setting, value, earlier_value
        )
        options = {setting.name: value}
        return bind_lazy_handler(
            "tariff_preview.start_preview", options, hand_number, description, on_back
        )(state)

    def ask_first_hand(state: AppState) -> Screen:
        text = DialogText(title, state.translate("tariff.which-hand"), description)
        hand_numbers = range(1, hand_count + 1)
        on_back = bind_handler(build_scope_dialog, setting, value, earlier_value)
        return build_number_dialog(
            state, text, hand_count, hand_numbers, preview_from_hand, on_back
        )

    translator = state.context.catalogs.get_rules_translator(state.language, state.session.game)
    description = format_setting(translator, setting, value)
    title = state.translate("table.tariff")
    hand_count = state.session.table.hand_count
    from_hand_key = KeyBinding(state.translate_label("tariff.from-hand"), ask_first_hand)
    keys = [
        KeyBinding(state.translate_label("tariff.from-now"), select_from_now),
        None,  # Yes in the preview is on this key
        KeyBinding(state.translate_label("tariff.throughout"), bind_handler(preview_from_hand, 1)),
        from_hand_key if hand_count > 1 else None,
    ]
    if earlier_value is None:
        explanation = state.translate("tariff.about")
    else:
        value_text = format_setting_value(translator, setting, earlier_value)
        explanation = state.translate("tariff.earlier", value_text)
    text = DialogText(title, state.translate("tariff.when"), description, explanation)
    return build_choice_dialog(state, text, keys, bind_handler(build_session_tariff_list, setting))


def _apply_from_now(state: AppState, setting: Setting, value: SettingValue) -> AppState:
    session = state.session
    rules = merge_dicts(session.deal.rules, {setting.name: value})
    setup = session.create_setup(session.game, rules)
    return state.with_session(session.with_changes({}, None, setup))

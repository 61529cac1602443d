"""Builds the dialogs for the money settings: the value of a counter, and how the table pays.

In this module, `field` is the stored key of a money setting. `MoneySettings` explains each key. A
counter is a scoring chip.
"""

from spadille.i18n.hand_text import format_money
from spadille.session.money import CURRENCY_UNIT, MONEY_SETTINGS, format_amount
from spadille.session.payment_accounts import (
    calculate_paid_in_play,
    get_settled_amounts,
    has_same_results,
)
from spadille.session.payments import EVENT_SETTING, EVENT_UNSEEN_RESULT
from spadille.storage.preferences import apply_money_fields
from spadille.ui.dialogs import (
    DialogText,
    build_choice_dialog,
    build_message_dialog,
    build_number_dialog,
    build_row_dialog,
    get_page_index,
)
from spadille.ui.screen import KeyBinding, Screen, bind_handler
from spadille.ui.screens.play import build_home_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spadille.session.money import MoneySettings
    from spadille.session.session import Session
    from spadille.session.table_state import TableFields
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyHandler

_FIELDS = ("worth", "coin", "pay", "currency", "cap", "box", "pool")  # in display order
# Amounts are in ten-thousandths of the currency unit, with the most common ones first.
_SUGGESTED_VALUES = {
    "worth": (0, 1000, 2500, 5000, 10000, 100, 200, 500, 2000, 20000, 50000, 25, 50),
    "coin": (100, 500, 1000, 5000, 10000),
    "currency": ("", "kr", "€", "£", "$"),
}
_ADJUSTABLE_COUNTER_VALUES = range(0, 99 * CURRENCY_UNIT + 1, CURRENCY_UNIT // 100)
_ADJUSTABLE_LOSS_CAPS = range(0, 9999 * CURRENCY_UNIT + 1, CURRENCY_UNIT)


def build_money_list(state: AppState, on_back: KeyHandler) -> Screen:
    """List the money settings of the open session or the displayed result, or the defaults."""
    screen = state.screen_under_menu
    if not (isinstance(screen, Screen) and screen.is_final_result):
        return _build_list(state, state.is_in_session(), on_back, 0)
    if not state.session.table.money.counter_value:
        return _build_list(state, True, on_back, 0)
    reopen_question = bind_handler(build_money_list, on_back)
    keys = []
    for label_key, is_for_session in (("money.which.next", False), ("money.which.ended", True)):
        on_select = bind_handler(_build_list, is_for_session, reopen_question, 0)
        keys.append(KeyBinding(state.translate_label(label_key), on_select))
    title = state.translate("table.money")
    text = DialogText(title, state.translate("money.which"), state.translate("money.which.about"))
    return build_choice_dialog(state, text, keys, on_back)


def _build_list(
    state: AppState, is_for_session: bool, on_back: KeyHandler, page_index: int
) -> Screen:
    """List the settings with their values: those of `state.session`, or else the defaults."""
    if is_for_session:
        money = state.session.table.money
        if _is_result_unseen(state):
            on_back = build_home_screen
    else:
        money = state.get_preferences().get_money_settings()
    rows = []
    for field_index, field in enumerate(_FIELDS):
        value_text = format_money_value(state, money, field, money.get_value(field))
        label = "%s: %s" % (state.translate("money." + field), value_text)
        field_page_index = get_page_index(field_index, len(_FIELDS))
        reopen_list = bind_handler(_build_list, is_for_session, on_back, field_page_index)
        editor = _FieldEditor(money, field, is_for_session, reopen_list)
        rows.append(KeyBinding(label, editor.ask_value))
    return build_row_dialog(state, state.translate("table.money"), rows, on_back, page_index)


def _is_result_unseen(state: AppState) -> bool:
    """Return whether the session has ended, and its result differs from the one last displayed."""
    screen = state.screen_under_menu
    return (
        state.session.table.is_ended
        and isinstance(screen, Screen)
        and not has_same_results(screen.state.session.state, state.session.state)
    )


def _has_money_changed_hands(session: Session) -> bool:
    state = session.state
    is_any_paid = calculate_paid_in_play(state) or get_settled_amounts(state)
    return bool(session.table.money.counter_value and is_any_paid)


def format_money_value(state: AppState, money: MoneySettings, field: str, value: int | str) -> str:
    if not value:
        return state.translate("money.%s.none" % field)
    if isinstance(value, int):
        # With the value as its own step, only the decimals that it needs are shown.
        return format_money(state.play_translator, value, money, step=value)
    if field == "currency":
        return value
    return state.translate("money.%s.%s" % (field, value))


class _FieldEditor:
    """Asks for a new value of one `field` of `money`, and then calls `on_close`."""

    def __init__(
        self, money: MoneySettings, field: str, is_for_session: bool, on_close: KeyHandler
    ) -> None:
        self._is_for_session = is_for_session
        self._money = money
        self._field = field
        self._on_close = on_close

    def ask_value(self, state: AppState) -> Screen:
        field = self._field
        if field == "cap":
            return self._ask_amount(state, self._money.loss_cap, _ADJUSTABLE_LOSS_CAPS)
        text = self._build_text(state)
        if field not in _SUGGESTED_VALUES:
            (setting,) = [setting for setting in MONEY_SETTINGS if setting.name == field]
            rows = self._build_value_keys(state, setting.allowed)
            return build_row_dialog(state, text.question, rows, self._on_close)
        keys = self._build_value_keys(state, _SUGGESTED_VALUES[field])
        if field == "worth":
            counter_value = self._money.counter_value
            on_other = bind_handler(self._ask_amount, counter_value, _ADJUSTABLE_COUNTER_VALUES)
            keys.append(KeyBinding(state.translate_label("name.other"), on_other))
        return build_choice_dialog(state, text, keys, self._on_close)

    def _ask_amount(self, state: AppState, current_amount: int, amounts: range) -> Screen:
        step = amounts.step
        initial_amount = min(current_amount // step * step, amounts[-1])  # rounded down to a step
        decimal_separator = state.play_translator.translate("decimal-mark")
        return build_number_dialog(
            state,
            self._build_text(state),
            initial_amount,
            amounts,
            self._set_value,
            self._on_close,
            lambda amount: format_amount(amount, step, decimal_separator),
        )

    def _set_value(self, state: AppState, value: int | str) -> HandlerResult:
        new_money = self._money.with_value(self._field, value)
        error_key = None
        if not new_money.is_valid():  # paying after each hand would need a fraction of a coin
            error_key = "money.odd-coins"
        elif self._is_for_session and not new_money.counter_value:
            error_key = "money.paid" if _has_money_changed_hands(state.session) else None
        if error_key:
            title = state.translate("table.money")
            return build_message_dialog(state, title, state.translate(error_key), self._on_close)
        if value == self._money.get_value(self._field):
            return self._on_close(state)
        if self._is_for_session:
            event_kind = EVENT_UNSEEN_RESULT if _is_result_unseen(state) else EVENT_SETTING
            changes: TableFields = {"money": new_money.to_json()}
            session = state.session.with_changes(changes, None, None, event_kind)
            return self._on_close(state.with_session(session))
        settings = apply_money_fields(state.settings, {self._field: value})
        return self._on_close(state.with_settings(settings))

    def _build_value_keys(self, state: AppState, values: Sequence[int | str]) -> list[KeyBinding]:
        keys = []
        for value in values:
            label = format_money_value(state, self._money, self._field, value)
            keys.append(KeyBinding(label, bind_handler(self._set_value, value)))
        return keys

    def _build_text(self, state: AppState) -> DialogText:
        return DialogText(state.translate("table.money"), state.translate("money." + self._field))

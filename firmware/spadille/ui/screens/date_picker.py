"""Builds the dialogs that ask for a session's date. A date is offered, but never assumed."""

from spadille.session import dates
from spadille.ui.dialogs import DialogText, build_choice_dialog, build_number_dialog
from spadille.ui.screen import KeyBinding, bind_handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from spadille.ui.app_state import AppState
    from spadille.ui.screen import KeyHandler, Screen

    DateCallback = Callable[[AppState, str | None], Screen]

_FALLBACK_DATE = "2027-01-01"  # where manual entry starts on a device that knows no date
_ALLOWED_YEARS = range(2000, 2100)
_MAX_SUGGESTIONS = 3
# Each suggestion's message key, and its distance in days from the last known date.
_SUGGESTED_OFFSETS = (("date.week", 7), ("date.next", 1), ("date.same", 0))


def format_long_date(state: AppState, date: str) -> str:
    """Format a `date` such as "2027-01-05" for display, as in "5 Jan 2027"."""
    year, month, day = dates.parse_date(date)
    return state.translate("date.written", day, _get_month_names(state)[month - 1], year)


def build_date_picker(state: AppState, on_select: DateCallback, on_back: KeyHandler) -> Screen:
    """Offer likely dates, manual entry and no date. Pass the date, or None, to `on_select`."""
    today = state.context.platform.get_today()
    last_date = state.settings.date
    if today:
        known_date = today
        offsets = (("date.today", 0),)
    elif last_date and dates.is_valid_date(last_date):
        known_date = last_date
        offsets = _SUGGESTED_OFFSETS
    else:
        known_date = _FALLBACK_DATE
        offsets = ()

    keys: list[KeyBinding | None] = [None] * _MAX_SUGGESTIONS
    paragraphs = []
    for key_code, (message_key, day_count) in enumerate(offsets):
        date = dates.add_days(known_date, day_count) if day_count else known_date
        label = format_long_date(state, date)
        keys[key_code] = KeyBinding(label, bind_handler(on_select, date))
        paragraphs.append(state.translate(message_key, label))
    if not paragraphs:
        paragraphs.append(state.translate("date.unknown"))
    reopen_picker = bind_handler(build_date_picker, on_select, on_back)
    manual_entry = _ManualDateEntry(known_date, on_select, reopen_picker)
    keys.append(KeyBinding(state.translate_label("date.other"), manual_entry.ask_year))
    keys.append(KeyBinding(state.translate_label("date.none"), bind_handler(on_select, None)))
    return build_choice_dialog(state, _build_text(state, "date.ask", *paragraphs), keys, on_back)


class _ManualDateEntry:
    """Asks for the year, the month and the day, each starting from that of `initial_date`."""

    def __init__(self, initial_date: str, on_select: DateCallback, on_back: KeyHandler) -> None:
        self._initial_year, self._initial_month, self._initial_day = dates.parse_date(initial_date)
        self._on_select = on_select
        self._on_back = on_back

    def ask_year(self, state: AppState) -> Screen:
        text = _build_text(state, "date.year")
        return build_number_dialog(
            state, text, self._initial_year, _ALLOWED_YEARS, self._ask_month, self._on_back
        )

    def _ask_month(self, state: AppState, year: int) -> Screen:
        month_names = _get_month_names(state)
        keys = []
        for offset in range(len(month_names)):
            month_index = (self._initial_month - 1 + offset) % len(month_names)
            on_month = bind_handler(self._ask_day, year, month_index + 1)
            keys.append(KeyBinding(month_names[month_index], on_month))
        text = _build_text(state, "date.month", str(year))
        return build_choice_dialog(state, text, keys, self.ask_year)

    def _ask_day(self, state: AppState, year: int, month: int) -> Screen:
        def select_day(state: AppState, day: int) -> Screen:
            return self._on_select(state, dates.format_date(year, month, day))

        last_day = dates.get_days_in_month(year, month)
        initial_day = min(self._initial_day, last_day)
        text = _build_text(state, "date.day", "%s %d" % (_get_month_names(state)[month - 1], year))
        on_back = bind_handler(self._ask_month, year)
        return build_number_dialog(
            state, text, initial_day, range(1, last_day + 1), select_day, on_back
        )


def _build_text(state: AppState, question_key: str, *paragraphs: str) -> DialogText:
    return DialogText(state.translate("table.date"), state.translate(question_key), *paragraphs)


def _get_month_names(state: AppState) -> list[str]:
    return state.translate("months").split()

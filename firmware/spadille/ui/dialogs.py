"""Builds the reusable menu screens: choice, confirmation, message, player, number and row list."""

from spadille.graphics.text_layout import layout_paragraphs
from spadille.i18n.hand_text import MINUS_SIGN
from spadille.ui.key_codes import ANSWER_KEY_COUNT
from spadille.ui.screen import KeyBinding, Screen, bind_handler
from spadille.ui.screen_layout import PROMPT_TOP, TEXT_BOTTOM, TEXT_TOP, build_header, build_prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyBindings, KeyHandler

# A list of more than five choices has four on each page, and "More" on the fifth key.
CHOICES_PER_PAGE = ANSWER_KEY_COUNT - 1
_NUMBER_INCREMENTS = (-10, -1, 1, 10)


class DialogText:
    """Holds a dialog's title, its question and its paragraphs of explanation."""

    def __init__(self, title: str, question: str, *paragraphs: str) -> None:
        self.title = title
        self.question = question
        self.paragraphs = list(paragraphs)


def add_fifth_key(keys: KeyBindings, fifth_key: KeyBinding | None) -> KeyBindings:
    """Return up to four `keys`, padded with blank keys, followed by `fifth_key`."""
    return list(keys) + [None] * (CHOICES_PER_PAGE - len(keys)) + [fifth_key]


def build_choice_dialog(
    state: AppState, text: DialogText, keys: KeyBindings, on_back: KeyHandler, page_index: int = 0
) -> Screen:
    """Offer `keys`, in pages if there are more than five. Back returns to the previous page."""
    page_status = ""
    page_count = _count_pages(len(keys))
    if page_count > 1:
        next_page_index = (page_index + 1) % page_count
        on_more = bind_handler(build_choice_dialog, text, keys, on_back, next_page_index)
        if page_index:
            on_back = bind_handler(build_choice_dialog, text, keys, on_back, page_index - 1)
        start = page_index * CHOICES_PER_PAGE
        more_key = KeyBinding(state.translate_label("more"), on_more)
        keys = add_fifth_key(keys[start : start + CHOICES_PER_PAGE], more_key)
        page_status = state.translate("page", page_index + 1, page_count)
    fonts = state.context.fonts
    body = build_header(fonts, text.title, page_status)
    body.append(build_prompt(fonts, text.question))
    body += layout_paragraphs(fonts, text.paragraphs, TEXT_TOP, PROMPT_TOP)
    return Screen(state, body, keys, on_back)


def build_confirm_dialog(
    state: AppState, text: DialogText, on_confirm: KeyHandler, on_back: KeyHandler
) -> Screen:
    """Ask for Yes or No.

    Yes is on the second key. No caller opens this dialog with that key, so a double press cannot
    confirm.
    """
    yes_key = KeyBinding(state.translate_label("yes"), on_confirm)
    no_key = KeyBinding(state.translate_label("no"), on_back)
    return build_choice_dialog(state, text, add_fifth_key([None, yes_key], no_key), on_back)


def build_message_dialog(state: AppState, title: str, message: str, on_back: KeyHandler) -> Screen:
    """Show `message`, with an OK key that does the same as Back."""
    keys = add_fifth_key([], KeyBinding(state.translate_label("ok"), on_back))
    return build_choice_dialog(state, DialogText(title, "", message), keys, on_back)


def build_player_dialog(
    state: AppState,
    text: DialogText,
    players: Sequence[int],
    on_select: Callable[[AppState, int], HandlerResult],
    on_back: KeyHandler,
) -> Screen:
    """Ask for one of `players`, and pass that player's id to `on_select`."""
    keys = [
        KeyBinding(name, bind_handler(on_select, player))
        for name, player in zip(state.get_player_names(players), players)
    ]
    return build_choice_dialog(state, text, keys, on_back)


def build_number_dialog(
    state: AppState,
    text: DialogText,
    value: int,
    allowed: range,
    on_select: Callable[[AppState, int], HandlerResult],
    on_back: KeyHandler,
    format_number: Callable[[int], str] = str,
) -> Screen:
    """Let the user adjust `value` within `allowed`. OK passes the value to `on_select`."""
    keys: list[KeyBinding | None] = []
    for increment in _NUMBER_INCREMENTS:
        change = increment * allowed.step
        new_value = min(max(value + change, allowed[0]), allowed[-1])
        if new_value == value:
            keys.append(None)
            continue
        sign = "+" if change > 0 else MINUS_SIGN
        on_change = bind_handler(
            build_number_dialog, text, new_value, allowed, on_select, on_back, format_number
        )
        keys.append(KeyBinding(sign + format_number(abs(change)), on_change))
    keys.append(KeyBinding(state.translate_label("ok"), bind_handler(on_select, value)))
    # The value is shown in the question's large font, and the question moves into the body.
    value_text = DialogText(text.title, format_number(value), text.question, *text.paragraphs)
    return build_choice_dialog(state, value_text, keys, on_back)


def build_row_dialog(
    state: AppState,
    title: str,
    rows: Sequence[KeyBinding],
    on_back: KeyHandler,
    page_index: int = 0,
) -> Screen:
    """Offer choices whose labels are too long for a key, as numbered rows."""
    page_count = _count_pages(len(rows))
    start = page_index * CHOICES_PER_PAGE
    visible_rows = rows[start : start + CHOICES_PER_PAGE] if page_count > 1 else rows
    keys = []
    lines = []
    for row_number, row in enumerate(visible_rows, start + 1):
        keys.append(KeyBinding(str(row_number), row.handler))
        lines.append("%d.  %s" % (row_number, row.label))
    page_status = ""
    if page_count > 1:
        next_page_index = (page_index + 1) % page_count
        on_more = bind_handler(build_row_dialog, title, rows, on_back, next_page_index)
        keys = add_fifth_key(keys, KeyBinding(state.translate_label("more"), on_more))
        page_status = state.translate("page", page_index + 1, page_count)
    fonts = state.context.fonts
    body = build_header(fonts, title, page_status)
    body += layout_paragraphs(fonts, lines, TEXT_TOP, TEXT_BOTTOM)
    return Screen(state, body, keys, on_back)


def get_page_index(choice_index: int, choice_count: int) -> int:
    """Return the page on which a dialog of `choice_count` choices shows `choice_index`."""
    return choice_index // CHOICES_PER_PAGE if choice_count > ANSWER_KEY_COUNT else 0


def mark_current_choice(label: str, is_current: bool) -> str:
    """Return `label`, followed by an arrow if it describes the current value."""
    return label + " ←" if is_current else label


def _count_pages(choice_count: int) -> int:
    return get_page_index(choice_count - 1, choice_count) + 1

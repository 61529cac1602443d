"""Builds the dialogs for a new session: game, players, date and dealer.

The answers so far are in the settings, so that they survive a power cut or a change of language.
They are a list of strings, in which "" means "not answered":

1. The game's name.
2. The number of players, or _SAME_TABLE.
3. The date, or _NO_DATE.
4. Each player's name, after _SPELLED_MARK if it was spelled on the keys, or else _LISTED_MARK.
"""

from spadille.session.seating import MAX_SEATED_PLAYERS
from spadille.ui.dialogs import DialogText, build_choice_dialog
from spadille.ui.screen import KeyBinding, Screen, bind_handler, bind_lazy_handler
from spadille.ui.screens.game_picker import (
    build_game_picker,
    get_all_game_names,
    get_offered_game_names,
    get_seat_count,
)
from spadille.ui.screens.play import build_home_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState

_MIN_SEATED_PLAYERS = 3
_SAME_TABLE = "same"
_NO_DATE = "none"
_SPELLED_MARK = "+"
_LISTED_MARK = "="
_FIRST_NAME_INDEX = 3


def start_same_table(state: AppState, game_name: str) -> Screen:
    names = state.settings.last_player_names
    if get_seat_count(state, game_name) <= len(names) <= MAX_SEATED_PLAYERS:
        return _ask_next_question(state, [game_name, _SAME_TABLE, ""] + _mark_as_listed(names))
    return _ask_next_question(state, [game_name, "", ""])


def start_new_table(state: AppState) -> Screen:
    game_names = get_offered_game_names(state)
    return _ask_next_question(state, [game_names[0] if len(game_names) == 1 else "", "", ""])


def resume_new_table(state: AppState) -> Screen:
    """Ask the question at which the stored answers end, unless they no longer fit the games."""
    answers = state.settings.new_table_answers or []
    if not _are_answers_valid(state, answers):
        return _cancel_new_table(state)
    return _ask_next_question(state, answers, state.settings.stored_fields.get("spelling"))


def _are_answers_valid(state: AppState, answers: list[str]) -> bool:
    if len(answers) < _FIRST_NAME_INDEX:
        return False
    game_name, count = answers[:2]
    if not game_name:
        return True
    if game_name not in get_all_game_names(state):
        return False
    if count == _SAME_TABLE:
        count = str(len(answers) - _FIRST_NAME_INDEX)
    allowed_counts = range(get_seat_count(state, game_name), MAX_SEATED_PLAYERS + 1)
    return not count or (count.isdigit() and int(count) in allowed_counts)


def _cancel_new_table(state: AppState) -> Screen:
    return build_home_screen(state.with_setting_changes({"new": None, "spelling": None}))


def _ask_next_question(state: AppState, answers: list[str], spelling: str | None = None) -> Screen:
    """Store `answers`, and ask the first open question. `spelling` is an unfinished name."""
    if answers != state.settings.new_table_answers:
        state = state.with_setting_changes({"new": answers, "spelling": spelling})
    game_name, count, date = answers[:_FIRST_NAME_INDEX]
    if not game_name:
        title = state.translate_label("start.new")
        return build_game_picker(state, title, _select_game, _cancel_new_table)
    if not count:
        return _ask_player_count(state, game_name)
    names = [marked_name[1:] for marked_name in answers[_FIRST_NAME_INDEX:]]
    if count != _SAME_TABLE and len(names) < int(count):
        return _ask_next_name(state, answers, names, spelling)
    if not date:
        return _ask_date(state, answers)
    return _ask_dealer(state, answers, names)


def _select_game(state: AppState, game_name: str) -> Screen:
    return _ask_next_question(state, [game_name, "", ""])


def _ask_player_count(state: AppState, game_name: str) -> Screen:
    seat_count = get_seat_count(state, game_name)
    # Each count has the same key in every game, so a count that is too low leaves a blank key.
    keys: list[KeyBinding | None] = [None] * (seat_count - _MIN_SEATED_PLAYERS)
    for player_count in range(seat_count, MAX_SEATED_PLAYERS + 1):
        on_count = bind_handler(_ask_next_question, [game_name, str(player_count), ""], None)
        keys.append(KeyBinding(str(player_count), on_count))
    hint = state.translate("start.sit-out", seat_count)
    text = DialogText(state.get_game_title(game_name), state.translate("start.how-many"), hint)
    on_back = start_new_table if len(get_offered_game_names(state)) > 1 else _cancel_new_table
    return build_choice_dialog(state, text, keys, on_back)


def _ask_next_name(
    state: AppState, answers: list[str], names: list[str], spelling: str | None
) -> Screen:
    """Ask for the name of the player after those in `names`."""
    from spadille.ui.screens.name_picker import build_name_picker, create_placeholder_names

    missing_count = int(answers[1]) - len(names)

    def add_name(state: AppState, name: str, is_spelled: bool = False) -> Screen:
        mark = _SPELLED_MARK if is_spelled else _LISTED_MARK
        return _ask_next_question(state, answers + [mark + name])

    def use_placeholder_names(state: AppState) -> Screen:
        placeholders = create_placeholder_names(state, missing_count, names, [])
        return _ask_next_question(state, answers + _mark_as_listed(placeholders))

    no_names_key = None
    if missing_count > 1:
        no_names_key = KeyBinding(state.translate_label("name.none"), use_placeholder_names)
    text = DialogText(
        state.get_game_title(answers[0]),
        state.translate("start.next-seat" if names else "start.first-seat"),
        state.translate("start.clockwise"),
        ", ".join(names),
    )
    on_back = bind_handler(_undo_last_name, answers)
    return build_name_picker(state, text, names, [], add_name, on_back, no_names_key, spelling)


def _undo_last_name(state: AppState, answers: list[str]) -> Screen:
    """Go back to the question before the next name or the date. A spelled name can be edited."""
    if answers[1] == _SAME_TABLE:
        return _cancel_new_table(state)
    if len(answers) == _FIRST_NAME_INDEX:
        return _select_game(state, answers[0])
    spelling = answers[-1][1:] if answers[-1].startswith(_SPELLED_MARK) else None
    return _ask_next_question(state, answers[:-1], spelling)


def _ask_date(state: AppState, answers: list[str]) -> Screen:
    from spadille.ui.screens.date_picker import build_date_picker

    def select_date(state: AppState, date: str | None) -> Screen:
        return _ask_next_question(state, _replace_date(answers, date or _NO_DATE))

    return build_date_picker(state, select_date, bind_handler(_undo_last_name, answers))


def _ask_dealer(state: AppState, answers: list[str], names: list[str]) -> Screen:
    game_name = answers[0]
    date = None if answers[2] == _NO_DATE else answers[2]
    spelled_names = [name for name in names if _SPELLED_MARK + name in answers]
    keys = []
    for dealer, name in enumerate(names):
        on_dealer = bind_lazy_handler(
            "session_start.start_session", game_name, names, spelled_names, date, dealer
        )
        keys.append(KeyBinding(name, on_dealer))
    title = state.get_game_title(game_name)
    text = DialogText(title, state.translate("start.dealer"), ", ".join(names))
    on_back = bind_handler(_ask_next_question, _replace_date(answers, ""), None)
    return build_choice_dialog(state, text, keys, on_back)


def _replace_date(answers: list[str], date: str) -> list[str]:
    return answers[:2] + [date] + answers[_FIRST_NAME_INDEX:]


def _mark_as_listed(names: list[str]) -> list[str]:
    return [_LISTED_MARK + name for name in names]

"""Builds the dialogs that ask for a player's name: from the club list, spelled, or a number."""

from spadille.ui.dialogs import CHOICES_PER_PAGE, add_fifth_key, build_choice_dialog
from spadille.ui.key_codes import ANSWER_KEY_COUNT
from spadille.ui.screen import KeyBinding, bind_handler, bind_lazy_handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    from spadille.ui.app_state import AppState
    from spadille.ui.dialogs import DialogText
    from spadille.ui.screen import KeyHandler, Screen

    class NameCallback(Protocol):
        # The underscores mark positional parameters, since MicroPython does not parse "/".
        def __call__(self, __state: AppState, __name: str, __is_spelled: bool = ...) -> Screen: ...


_MIN_PREFIX_LENGTH = 3
_MAX_PREFIX_LENGTH = 6


def build_name_picker(
    state: AppState,
    text: DialogText,
    taken_names: list[str],
    former_names: list[str],
    on_select: NameCallback,
    on_back: KeyHandler,
    extra_key: KeyBinding | None = None,
    spelling: str | None = None,
) -> Screen:
    """Ask for a name that is not in `taken_names`, and pass it to `on_select`.

    The club's names and `former_names` come first. "Other" leads to spelling, a placeholder name
    and `extra_key`; without any listed name, those are offered directly. With `spelling`, start
    on the spelling screen, with that text.
    """
    reopen_picker = bind_handler(
        build_name_picker, text, taken_names, former_names, on_select, on_back, extra_key, None
    )

    def select_spelled_name(state: AppState, name: str) -> Screen:
        return on_select(state, name, True)

    if spelling is not None:
        from spadille.ui.screens.text_input import build_name_input

        return build_name_input(
            state, text.title, taken_names, select_spelled_name, reopen_picker, spelling
        )
    on_spell = bind_lazy_handler(
        "text_input.build_name_input", text.title, taken_names, select_spelled_name, reopen_picker
    )
    placeholder = create_placeholder_names(state, 1, taken_names, former_names)[0]
    other_keys = [
        KeyBinding(state.translate_label("name.spell"), on_spell),
        KeyBinding(placeholder, bind_handler(on_select, placeholder, False)),
        extra_key,
    ]
    if state.settings.club_names:
        on_remove = bind_lazy_handler("name_removal.build_name_removal_dialog", reopen_picker)
        other_keys.append(KeyBinding(state.translate_label("name.remove"), on_remove))
    known_names = state.get_preferences().get_club_names() + former_names
    names = sorted({name for name in known_names if name not in taken_names})
    if not names:
        return build_choice_dialog(state, text, other_keys, on_back)
    name_keys = _build_name_keys(text, names, CHOICES_PER_PAGE, on_select, reopen_picker)
    on_other = bind_handler(build_choice_dialog, text, other_keys, reopen_picker, 0)
    keys = add_fifth_key(name_keys, KeyBinding(state.translate_label("name.other"), on_other))
    return build_choice_dialog(state, text, keys, on_back)


def create_placeholder_names(
    state: AppState, count: int, taken_names: list[str], former_names: list[str]
) -> list[str]:
    """Return `count` unused names such as "Player 3", numbered after the `taken_names`."""
    names = []
    player_number = len(taken_names)
    while len(names) < count:
        player_number += 1
        name = state.translate("player", player_number)
        if name not in taken_names and name not in former_names:
            names.append(name)
    return names


def _build_name_keys(
    text: DialogText,
    names: list[str],
    max_keys: int,
    on_select: Callable[[AppState, str], Screen],
    on_back: KeyHandler,
) -> list[KeyBinding]:
    """Divide the sorted `names` evenly over the keys. A key with several opens a further dialog."""
    key_count = min(max_keys, len(names))
    keys = []
    for key_code in range(key_count):
        start = key_code * len(names) // key_count
        end = (key_code + 1) * len(names) // key_count
        if end - start == 1:
            keys.append(KeyBinding(names[start], bind_handler(on_select, names[start])))
        else:
            on_range = bind_handler(build_range_dialog, text, names[start:end], on_select, on_back)
            first_name = names[start]
            last_name = names[end - 1]
            label = "%s – %s" % (
                _abbreviate_name(first_name, [last_name, names[max(start - 1, 0)]]),
                _abbreviate_name(last_name, [first_name] + names[end : end + 1]),
            )
            keys.append(KeyBinding(label, on_range))
    return keys


def build_range_dialog(
    state: AppState,
    text: DialogText,
    names: list[str],
    on_select: Callable[[AppState, str], Screen],
    on_back: KeyHandler,
) -> Screen:
    """Ask for one of the sorted `names`."""
    reopen_dialog = bind_handler(build_range_dialog, text, names, on_select, on_back)
    keys = _build_name_keys(text, names, ANSWER_KEY_COUNT, on_select, reopen_dialog)
    return build_choice_dialog(state, text, keys, on_back)


def _abbreviate_name(name: str, other_names: list[str]) -> str:
    """Return a short start of `name` that shows where it differs from each of `other_names`.

    Words before the difference become initials, as in "K. Han" for one of many Kirstens.
    """
    common_length = 0
    for other_name in other_names:
        while other_name != name and other_name[: common_length + 1] == name[: common_length + 1]:
            common_length += 1
    word_start = name.rfind(" ", 0, common_length) + 1
    initials = "".join([word[0] + ". " for word in name[:word_start].split()])
    prefix = name[word_start : max(word_start + _MIN_PREFIX_LENGTH, common_length + 1)].strip()
    if len(prefix) > _MAX_PREFIX_LENGTH:
        prefix = prefix[:2] + "…" + prefix[-_MIN_PREFIX_LENGTH:]
    return initials + prefix

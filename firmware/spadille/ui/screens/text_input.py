"""Builds the screens that spell a name on five keys.

A key selects a group of letters, and then a letter. The first letter of each word becomes a
capital, and Back deletes the last letter.
"""

from spadille.ui.dialogs import CHOICES_PER_PAGE, DialogText, add_fifth_key, build_choice_dialog
from spadille.ui.key_codes import ANSWER_KEY_COUNT
from spadille.ui.screen import KeyBinding, bind_handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyHandler, Screen

MAX_NAME_LENGTH = 20
_LETTER_GROUPS = ("abcdefg", "hijklmn", "opqrstu")
_WORD_SEPARATORS = " -'"

# Each group is a base letter followed by its variants. With these, the keys reach every letter of
# Latin-1 and Latin Extended-A.
ACCENT_GROUPS = (
    "aæåäáàâãāăą cçćčĉċ dðďđ eéèêëěēĕėę gğĝġģ hĥħ iíìîïıīĭįĩĳ jĵ kķĸ lłľĺļŀ nñńňņŋŉ "
    "oøöóòôõőōŏœ rřŕŗ sßšśşŝſ tþťţŧ uüúùûůűūŭųũ wŵ yýÿŷ zžźż"
)
_IRREGULAR_LETTERS = "ßÿıĸŉſ"
_IRREGULAR_CAPITALS = "ßŸİĸŉſ"
_LATIN_1_CASE_OFFSET = 32


def build_name_input(
    state: AppState,
    title: str,
    taken_names: list[str],
    on_done: Callable[[AppState, str], Screen],
    on_back: KeyHandler,
    initial_text: str = "",
) -> Screen:
    """Spell a name from `initial_text` on. Pass it to `on_done`, unless it is in `taken_names`."""
    return _NameInput(title, taken_names, on_done, on_back).build_main_screen(state, initial_text)


def capitalize_letter(letter: str) -> str:
    """Return the capital of a lower-case `letter`. MicroPython's upper() handles only ASCII."""
    if letter in _IRREGULAR_LETTERS:
        return _IRREGULAR_CAPITALS[_IRREGULAR_LETTERS.index(letter)]
    if letter < "à":
        return letter.upper()
    if letter < "ÿ":
        return chr(ord(letter) - _LATIN_1_CASE_OFFSET)
    return chr(ord(letter) - 1)  # in Latin Extended-A, each capital precedes its lower case


def _store_spelling(state: AppState, name: str | None) -> AppState:
    """While a new table is set up, keep the unfinished `name` with its other answers."""
    settings = state.settings
    if settings.new_table_answers and settings.stored_fields.get("spelling") != name:
        return state.with_setting_changes({"spelling": name})
    return state


class _NameInput:
    """Builds the spelling screens. In each method, `name` is the text entered so far."""

    def __init__(
        self,
        title: str,
        taken_names: list[str],
        on_done: Callable[[AppState, str], Screen],
        on_back: KeyHandler,
    ) -> None:
        self._title = title
        self._taken_names = taken_names
        self._on_done = on_done
        self._on_back = on_back

    def build_main_screen(self, state: AppState, name: str) -> Screen:
        """Offer the letter groups and Done."""
        state = _store_spelling(state, name)
        keys = []
        if len(name) < MAX_NAME_LENGTH:
            for letters in _LETTER_GROUPS:
                label = (letters[0] + "–" + letters[-1]).upper()
                keys.append(KeyBinding(label, self._bind_letters(name, name, letters)))
            keys.append(KeyBinding("V–Z Æ…", bind_handler(self._build_extras_screen, name)))
        done_key = None
        if name and name.strip() not in self._taken_names:
            on_done = bind_handler(self._on_done, name.strip())
            done_key = KeyBinding(state.translate_label("done"), on_done)
        on_back = self._bind_name(name[:-1]) if name else self._cancel_input
        text = self._build_text(state, name)
        return build_choice_dialog(state, text, add_fifth_key(keys, done_key), on_back)

    def _build_extras_screen(self, state: AppState, name: str) -> Screen:
        """Offer the last letters, accents for the previous letter, a space and punctuation."""
        accent_key = None
        for group in ACCENT_GROUPS.split():
            if group[0] == name[-1:].lower():
                on_accent = self._bind_letters(name, name[:-1], group[1:])
                accent_key = KeyBinding(state.translate_label("name.accent"), on_accent)
        space_key = None
        if name and not name.endswith(" "):
            space_key = KeyBinding(state.translate_label("name.space"), self._bind_name(name + " "))
        keys = [
            KeyBinding("V–Z", self._bind_letters(name, name, "vwxyz")),
            KeyBinding("Æ Ø Å Ä Ö Ü", self._bind_letters(name, name, "æøåäöüß")),
            accent_key,
            space_key,
            KeyBinding("- . '", self._bind_letters(name, name, "-.'")) if name else None,
        ]
        text = self._build_text(state, name)
        return build_choice_dialog(state, text, keys, self._bind_name(name))

    def _build_letter_screen(self, state: AppState, name: str, prefix: str, letters: str) -> Screen:
        """Offer `letters`. The new name is `prefix` followed by the selected one."""
        labels = list(letters)
        if not prefix or prefix[-1] in _WORD_SEPARATORS:
            labels = [capitalize_letter(letter) for letter in letters]
        has_more = len(labels) > ANSWER_KEY_COUNT
        direct_labels = labels[:CHOICES_PER_PAGE] if has_more else labels
        keys = [KeyBinding(label, self._bind_name(prefix + label)) for label in direct_labels]
        if has_more:
            on_more = self._bind_letters(name, prefix, letters[CHOICES_PER_PAGE:])
            keys.append(KeyBinding(" ".join(labels[CHOICES_PER_PAGE:]), on_more))
        text = self._build_text(state, name)
        return build_choice_dialog(state, text, keys, self._bind_name(name))

    def _cancel_input(self, state: AppState) -> HandlerResult:
        return self._on_back(_store_spelling(state, None))

    def _bind_name(self, name: str) -> KeyHandler:
        return bind_handler(self.build_main_screen, name)

    def _bind_letters(self, name: str, prefix: str, letters: str) -> KeyHandler:
        return bind_handler(self._build_letter_screen, name, prefix, letters)

    def _build_text(self, state: AppState, name: str) -> DialogText:
        hint_key = "name.taken" if name.strip() in self._taken_names else "name.how"
        return DialogText(self._title, name + "_", state.translate(hint_key))

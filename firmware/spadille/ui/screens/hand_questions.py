"""Builds the questions about a hand other than the one that is being played."""

from spadille.ui.key_codes import ANSWER_KEY_COUNT
from spadille.ui.screen import Screen, bind_handler
from spadille.ui.screen_layout import build_header
from spadille.ui.screens.hand_entry import build_answer_keys, build_hand_body

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from spadille.i18n.translator import Translator
    from spadille.scoring.hand_draft import HandDraft
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyHandler


class HandQuestions:
    """Asks a draft's questions under `title`, and passes the complete draft to `on_complete`."""

    def __init__(
        self,
        title: str,
        translator: Translator,
        player_names: list[str],
        on_complete: Callable[[AppState, HandDraft], HandlerResult],
        on_back: KeyHandler,
    ) -> None:
        self._title = title
        self._translator = translator
        self._player_names = player_names
        self._on_complete = on_complete
        self._on_back = on_back

    def apply_draft(self, state: AppState, draft: HandDraft) -> HandlerResult:
        """Build the next question of `draft`, or call `on_complete` if there is none."""
        if draft.question is None:
            return self._on_complete(state, draft)
        fonts = state.context.fonts
        body = build_header(fonts, self._title, state.translate("history.changing"))
        body += build_hand_body(fonts, self._translator, draft, self._player_names)
        handlers = [
            bind_handler(self._answer_question, draft, key_code)
            for key_code in range(ANSWER_KEY_COUNT)
        ]
        keys = build_answer_keys(self._translator, draft.question, self._player_names, handlers)
        return Screen(state, body, keys, bind_handler(self._undo_answer, draft))

    def _answer_question(self, state: AppState, draft: HandDraft, key_code: int) -> HandlerResult:
        return self.apply_draft(state, draft.press_key(key_code) or draft)

    def _undo_answer(self, state: AppState, draft: HandDraft) -> HandlerResult:
        if draft.labels:
            return self.apply_draft(state, draft.undo_answer())
        return self._on_back(state)

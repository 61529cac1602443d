"""Builds the screens that change one answer of a recorded hand."""

from spadille.i18n.hand_text import describe_hand
from spadille.scoring.correction_draft import get_answered_questions, start_correction
from spadille.scoring.game import Deal
from spadille.ui.dialogs import DialogText, build_choice_dialog, build_message_dialog
from spadille.ui.screen import KeyBinding, bind_handler
from spadille.ui.screens.correction_runner import start_correction_task
from spadille.ui.screens.hand_questions import HandQuestions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.scoring.hand_draft import HandDraft
    from spadille.session.session import Session
    from spadille.session.transaction import ProgressCallback
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyHandler, Screen
    from spadille.ui.screens.hand_history import HistoryEntry


def build_hand_editor(state: AppState, item: HistoryEntry, on_back: KeyHandler) -> Screen:
    """Ask which answer of the hand in `item` is wrong."""
    return _HandEditor(item, on_back).build_fact_picker(state)


class _HandEditor:
    """Asks again for the selected fact, and for any others that its new value invalidates."""

    def __init__(self, item: HistoryEntry, on_back: KeyHandler) -> None:
        entry = item.entry
        game = item.setup.get_game()
        sit_out_count = len(entry.players) - game.seat_count
        self._item = item
        self._on_back = on_back
        self._deal = Deal(game, item.setup.get_rules(), entry.carry_before, 0, sit_out_count)
        self._recorded_facts = item.setup.get_facts(entry)

    def build_fact_picker(self, state: AppState) -> Screen:
        item = self._item
        keys = []
        for question_spec in get_answered_questions(self._deal, self._recorded_facts):
            label = item.translator.translate_label("fact." + question_spec.fact)
            keys.append(KeyBinding(label, bind_handler(self._change_fact, question_spec.fact)))
        text = DialogText(item.title, state.translate("history.which"), item.text.summary)
        return build_choice_dialog(state, text, keys, self._on_back)

    def _change_fact(self, state: AppState, fact: str) -> HandlerResult:
        draft = start_correction(self._deal, self._recorded_facts, fact)
        if draft.question is None:  # the other facts leave only one legal answer
            message = state.translate("history.fixed")
            return build_message_dialog(state, self._item.title, message, self.build_fact_picker)
        item = self._item
        questions = HandQuestions(
            item.title, item.translator, item.player_names, self._save_hand, self.build_fact_picker
        )
        return questions.apply_draft(state, draft)

    def _save_hand(self, state: AppState, draft: HandDraft) -> HandlerResult:
        from spadille.session.corrections import change_facts

        item = self._item
        hand = draft.get_hand()
        summary = describe_hand(item.translator, draft.deal.game, hand, item.player_names)
        description = "%s: %s" % (item.title, summary)

        def apply_change(
            session: Session, ledger: LedgerFile, on_progress: ProgressCallback
        ) -> tuple[Session, str]:
            session = change_facts(session, ledger, item.entry, hand, on_progress, item.entry_index)
            return session, description

        return start_correction_task(state, apply_change)

"""Builds the screens that enter a line again whose record is corrupt."""

from spadille.ledger.entry import KIND_HAND, KIND_SHARE_OUT
from spadille.ui.screen import (
    DEFERRED_WRITE,
    DeferredScreen,
    KeyBinding,
    bind_handler,
    bind_lazy_handler,
)
from spadille.ui.screens.correction_runner import run_with_progress, start_correction_task
from spadille.ui.screens.wait_screen import build_wait_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.scoring.hand_draft import HandDraft
    from spadille.session.lost_line import LostLine
    from spadille.session.session import Session
    from spadille.session.transaction import ProgressCallback
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, Screen


def start_reentry(state: AppState, line_number: int) -> Screen:
    """Show a wait screen, and then the first question about the lost line `line_number`."""

    def find_line(session: Session, ledger: LedgerFile, on_progress: ProgressCallback) -> LostLine:
        from spadille.session.lost_line import find_lost_line

        return find_lost_line(session, ledger, line_number, on_progress)

    def build_question() -> HandlerResult:
        return _LineReentry(run_with_progress(state, find_line)).ask_first_question(state)

    title = state.translate("mistakes")
    message = state.translate("mistakes.searching")
    return build_wait_screen(
        state, title, message, lambda _: DeferredScreen(build_question, DEFERRED_WRITE)
    )


class _LineReentry:
    """Asks the questions for one lost line, and saves the answers as that line."""

    def __init__(self, lost_line: LostLine) -> None:
        self._lost_line = lost_line
        self._session = lost_line.session_before
        line_number = self._session.table.line_count + 1
        self._on_back = bind_lazy_handler("hand_history.build_line_page", line_number)

    def ask_first_question(self, state: AppState) -> HandlerResult:
        if self._lost_line.kind == KIND_HAND:
            return self._ask_hand(state)
        return self._ask_other_kind(state)

    def _ask_hand(self, state: AppState) -> HandlerResult:
        from spadille.scoring.draft_factory import start_draft
        from spadille.ui.screens.hand_questions import HandQuestions

        def save_hand(state: AppState, draft: HandDraft) -> HandlerResult:
            return self._save_line(state, session.with_hand(draft))

        session = self._session
        questions = HandQuestions(
            state.translate("change.hand", session.table.hand_count + 1),
            state.context.catalogs.get_play_translator(state.language, session.game),
            state.get_player_names(session.players),
            save_hand,
            self._on_back,
        )
        return questions.apply_draft(state, start_draft(session.deal))

    def _ask_other_kind(self, state: AppState) -> Screen:
        from spadille.session import table_events
        from spadille.ui.dialogs import DialogText, build_choice_dialog

        session = self._session
        if self._lost_line.kind == KIND_SHARE_OUT:  # it follows from the pool and the seats
            next_session = table_events.change_game(session, session.game, session.deal.rules)
            label = state.translate_label("table.game")
            keys = [KeyBinding(label, bind_handler(self._save_line, next_session))]
        else:
            on_save = self._save_line
            on_back = self._ask_other_kind
            on_penalty = bind_lazy_handler("payment_entry.ask_penalty", session, on_save, on_back)
            on_adjust = bind_lazy_handler("payment_entry.ask_adjustment", session, on_save, on_back)
            on_misdeal = bind_handler(on_save, table_events.record_misdeal(session, False))
            items = (("misdeal", on_misdeal), ("penalty", on_penalty), ("adjustment", on_adjust))
            keys = [
                KeyBinding(state.translate_label("mistakes." + name), handler)
                for name, handler in items
            ]
        text = DialogText(state.translate("mistakes"), state.translate("history.which-kind"))
        return build_choice_dialog(state, text, keys, self._on_back)

    def _save_line(self, state: AppState, session_after: Session) -> HandlerResult:
        """Save the last entry of `session_after` as the lost line."""
        entry = session_after.state.last_entry
        assert entry
        if entry.is_hand():
            name = state.translate("change.hand", entry.hand_number)
        else:
            name = state.play_translator.translate("entry." + entry.kind)
        description = state.translate("history.restore.done", name)
        lost_line = self._lost_line

        def apply_entry(
            session: Session, ledger: LedgerFile, on_progress: ProgressCallback
        ) -> tuple[Session, str]:
            from spadille.session.lost_line import restore_line

            return restore_line(session, ledger, lost_line, entry, on_progress), description

        return start_correction_task(state, apply_entry)

"""Shows what a tariff change will move, and applies the change if it is confirmed.

The calculation writes the event's records to PREVIEW_PATH. Confirming renames that file to the
ledger's journal, so no hand is scored twice, and a power cut before then changes nothing.
"""

import os

from spadille.i18n.hand_text import format_signed_amount
from spadille.ledger.ledger_file import LedgerFile, file_exists
from spadille.storage.device_paths import PREVIEW_PATH
from spadille.ui.screen import DEFERRED_WRITE, DeferredScreen, bind_deferred_handler
from spadille.ui.screens.wait_screen import build_wait_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.rules import Options
    from spadille.session.session import Session
    from spadille.session.transaction import ProgressCallback
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyHandler, Screen


def start_preview(
    state: AppState, options: Options, first_hand_number: int, description: str, on_back: KeyHandler
) -> Screen:
    """Show a wait screen, and then the effect of `options` from `first_hand_number` on."""
    preview = _TariffPreview(options, first_hand_number, description, on_back)
    deferred_screen = DeferredScreen(lambda: preview.build_dialog(state), DEFERRED_WRITE)
    title = state.translate("table.tariff")
    message = state.translate("mistakes.working")
    return build_wait_screen(state, title, message, lambda _: deferred_screen)


class _TariffPreview:
    """Holds a tariff change and, once it is calculated, the session that results from it."""

    _base_session: Session
    _next_session: Session

    def __init__(
        self, options: Options, first_hand_number: int, description: str, on_back: KeyHandler
    ) -> None:
        self._options = options
        self._first_hand_number = first_hand_number
        self._description = description
        self._on_back = on_back

    def build_dialog(self, state: AppState) -> Screen:
        """Calculate the change, and ask whether to apply it."""
        from spadille.ui.screens.correction_runner import run_with_progress

        incompatible_count = run_with_progress(state, self._write_preview)
        from spadille.ui.dialogs import DialogText, build_confirm_dialog

        scope = state.translate("tariff.throughout")
        if self._first_hand_number > 1:
            scope = state.translate("tariff.range", self._first_hand_number)
        if incompatible_count:
            self._description += ". " + state.translate("tariff.unfit", incompatible_count)
        text = DialogText(
            scope,
            state.translate("tariff.confirm"),
            self._description,
            self._describe_total_changes(state),
        )
        screen = build_confirm_dialog(
            state, text, self._confirm_change, bind_deferred_handler(self._cancel_change)
        )
        screen.blocks_input = True  # a press during the calculation must not confirm
        return screen

    def _write_preview(
        self, session: Session, ledger: LedgerFile, on_progress: ProgressCallback
    ) -> int:
        """Write the event to PREVIEW_PATH. Return the number of hands that the change forbids."""
        from spadille.session.rule_change import change_rules

        _remove_preview()
        preview_ledger = LedgerFile(ledger.path, PREVIEW_PATH)
        preview_ledger.size = ledger.size
        self._base_session = session
        self._next_session, incompatible_count = change_rules(
            session, preview_ledger, self._options, on_progress, self._first_hand_number
        )
        return incompatible_count

    def _describe_total_changes(self, state: AppState) -> str:
        totals = self._base_session.state.totals
        parts = []
        pool_change = 0
        for player, total in sorted(self._next_session.state.totals.items()):
            change = total - totals.get(player, 0)
            pool_change -= change
            if change:
                name = state.get_player_names([player])[0]
                parts.append("%s %s" % (name, format_signed_amount(change)))
        if pool_change:
            parts.append(state.play_translator.translate("pool", format_signed_amount(pool_change)))
        if not parts:
            return state.translate("tariff.no-change")
        return state.translate("tariff.changes", ", ".join(parts))

    def _confirm_change(self, state: AppState) -> HandlerResult:
        from spadille.ui.screens.correction_runner import start_correction_task

        return start_correction_task(state, self._commit_preview)

    def _commit_preview(
        self, session: Session, ledger: LedgerFile, on_progress: ProgressCallback
    ) -> tuple[Session, str]:
        if session is not self._base_session:
            self._write_preview(session, ledger, on_progress)
        os.rename(PREVIEW_PATH, ledger.journal_path)
        return self._next_session, self._description

    def _cancel_change(self, state: AppState) -> HandlerResult:
        _remove_preview()
        return self._on_back(state)


def _remove_preview() -> None:
    if file_exists(PREVIEW_PATH):
        os.remove(PREVIEW_PATH)

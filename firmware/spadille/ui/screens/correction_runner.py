"""Runs a correction, which writes to flash before its result can be shown."""

# MicroPython parses no type parameter list.
# ruff: noqa: UP047

import gc
import os

from spadille.ledger.journal import apply_journal
from spadille.ui.app_state import CorrectionSummary
from spadille.ui.screen import DEFERRED_WRITE, DeferredScreen
from spadille.ui.screens.play import build_home_screen
from spadille.ui.screens.wait_screen import build_wait_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from spadille.ledger.ledger_file import LedgerFile
    from spadille.session.session import Session
    from spadille.session.transaction import ProgressCallback
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, Screen

    Result = TypeVar("Result")
    # Writes an event to the ledger's journal. Returns the new session and a description.
    Correction = Callable[[Session, LedgerFile, ProgressCallback], tuple[Session, str]]

# About 2 s. Each refresh also restarts the panel's 15 s limit for idle high voltage.
_LINES_PER_PROGRESS_REFRESH = 100
_MAX_SHORT_JOURNAL_BYTES = 16_000  # about 100 lines
_LINES_WITH_EARLY_COLLECTION = 20
_GC_THRESHOLD_DISABLED = -1


def start_correction_task(state: AppState, correction: Correction) -> HandlerResult:
    """Return a wait screen that runs `correction`."""
    deferred_screen = DeferredScreen(lambda: _run_correction(state, correction), DEFERRED_WRITE)
    message = state.translate("mistakes.working")
    return build_wait_screen(state, state.translate("mistakes"), message, lambda _: deferred_screen)


def run_with_progress(
    state: AppState, task: Callable[[Session, LedgerFile, ProgressCallback], Result]
) -> Result:
    """Call `task` with the session and its ledger, show its progress, and return its result."""

    def show_progress(done_count: int, total_count: int) -> None:
        # In a long task, early collections would take a quarter of the time. They must run until
        # its modules are imported, or those would fragment the heap.
        if done_count == _LINES_WITH_EARLY_COLLECTION:
            gc.threshold(_GC_THRESHOLD_DISABLED)
        if done_count and done_count % _LINES_PER_PROGRESS_REFRESH == 0:
            percent = 100 * done_count // total_count
            message = "%s %d%%" % (state.translate("mistakes.working"), percent)
            progress_screen = build_wait_screen(state, state.translate("mistakes"), message, None)
            state.context.platform.show_view(progress_screen.view)

    ledger = state.context.store.get_ledger(state.session.session_id)
    previous_threshold = gc.threshold()
    try:
        return task(state.session, ledger, show_progress)
    finally:
        gc.threshold(previous_threshold)


def _run_correction(state: AppState, correction: Correction) -> Screen:
    """Call `correction`, and show the standings with its description and each total's change."""
    session, description = run_with_progress(state, correction)
    ledger = state.context.store.get_ledger(state.session.session_id)
    previous_totals = state.session.state.totals
    total_changes = {
        player: total - previous_totals.get(player, 0)
        for player, total in session.state.totals.items()
    }
    # With the menu open, `build_home_screen` would return a placeholder, which cannot be shown.
    new_state = state.with_menu_closed().with_session(session)
    new_state.last_correction = CorrectionSummary(description, total_changes)
    screen = build_home_screen(new_state)
    screen.blocks_input = True
    if session is state.session:  # nothing has changed, so there is no journal
        return screen
    # The event is durable in the journal, so the append to the ledger can overlap the refresh.
    # A long append must finish first, because the result would be readable while keys are ignored.
    is_short_session = session.table.line_count <= _LINES_PER_PROGRESS_REFRESH  # saves a slow call
    if is_short_session or os.stat(ledger.journal_path)[6] <= _MAX_SHORT_JOURNAL_BYTES:
        state.context.platform.show_view(screen.view)
    apply_journal(ledger)
    return screen

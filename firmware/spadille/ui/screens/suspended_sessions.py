"""Suspends a session ("Put aside"), and builds the list from which one is resumed."""

from spadille.ledger.ledger_file import file_exists
from spadille.ui.screen import KeyBinding, bind_handler
from spadille.ui.screens.play import build_home_screen
from spadille.ui.screens.wait_screen import build_wait_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import KeyHandler, Screen

# A stored draft is the session's event number and then its labels, joined by this.
_DRAFT_SEPARATOR = "\n"


def suspend_session(state: AppState) -> Screen:
    """Close the session without ending it, and show the welcome screen.

    The answers about the current hand go into the settings, since the next session reuses the
    draft files.
    """
    session = state.session
    session_id = session.session_id
    other_ids = _list_resumable_ids(state, session_id)
    drafts = _select_drafts(state, other_ids)
    if state.draft.labels:
        items = (str(session.state.event_number),) + state.draft.labels
        drafts[session_id] = _DRAFT_SEPARATOR.join(items)
    state = state.with_setting_changes(
        {"open": None, "aside": [session_id] + other_ids, "drafts": drafts}
    )
    return build_home_screen(state.without_session())


def build_suspended_session_list(state: AppState) -> Screen:
    """Offer the suspended sessions, after a wait screen during which their ledgers are read."""
    return _build_continue_wait_screen(state, _build_session_rows)


def _build_session_rows(state: AppState) -> Screen:
    from spadille.ui.dialogs import build_row_dialog
    from spadille.ui.screens.session_summary import read_session_summary

    rows = []
    for session_id in _list_resumable_ids(state):
        on_resume = bind_handler(
            _build_continue_wait_screen, bind_handler(_resume_session, session_id)
        )
        rows.append(KeyBinding(read_session_summary(state, session_id), on_resume))
    if not rows:
        return _build_failure_dialog(state, state.translate("aside.none"))
    return build_row_dialog(state, state.translate("aside.which"), rows, build_home_screen)


def _select_drafts(state: AppState, session_ids: list[str]) -> dict[str, str]:
    """Return the stored drafts of `session_ids`, by session id."""
    drafts = state.settings.stored_fields.get("drafts", {})
    return {session_id: drafts[session_id] for session_id in session_ids if session_id in drafts}


def _list_resumable_ids(state: AppState, excluded_id: str | None = None) -> list[str]:
    """Return the suspended sessions that have a ledger, after any that failed to open."""
    session_ids = state.settings.suspended_session_ids
    unopened_id = state.get_unopened_session_id()
    if unopened_id:
        session_ids = [unopened_id] + session_ids
    store = state.context.store
    return [
        session_id
        for session_id in session_ids
        if session_id != excluded_id and file_exists(store.get_ledger_path(session_id))
    ]


def _build_continue_wait_screen(state: AppState, task: KeyHandler) -> Screen:
    title = state.translate("start.continue")
    return build_wait_screen(state, title, state.translate("wait"), task)


def _resume_session(state: AppState, session_id: str) -> Screen:
    try:
        session = state.context.store.open_session(session_id)
    except (ValueError, LookupError, ImportError):  # fmt: skip
        return _build_failure_dialog(state, state.play_translator.translate("notice.session"))
    draft_items = _select_drafts(state, [session_id]).get(session_id, "").split(_DRAFT_SEPARATOR)
    other_ids = _list_resumable_ids(state, session_id)
    drafts = _select_drafts(state, other_ids)
    state = state.with_setting_changes({"aside": other_ids, "drafts": drafts}).with_session(session)
    if draft_items[0] == str(session.state.event_number):
        state = state.with_replayed_draft(session, draft_items[1:])
    return build_home_screen(state.with_warning(None))


def _build_failure_dialog(state: AppState, message: str) -> Screen:
    from spadille.ui.dialogs import build_message_dialog

    title = state.translate("start.continue")
    return build_message_dialog(state, title, message, build_home_screen)

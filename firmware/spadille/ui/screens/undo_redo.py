"""Builds the dialogs that confirm an undo or a redo of a ledger event."""

from spadille.graphics.text_layout import layout_paragraphs
from spadille.session.undo_search import SearchLimitError, find_event_to_redo, find_event_to_undo
from spadille.storage.device_paths import UNDO_RESERVED_BLOCKS
from spadille.ui.module_loader import take_module_snapshot, unload_modules_since
from spadille.ui.screen import (
    KeyBinding,
    Screen,
    bind_handler,
)
from spadille.ui.screen_layout import PROMPT_TOP, TEXT_TOP, build_header, build_prompt
from spadille.ui.screens.play import return_to_play
from spadille.ui.screens.standings import describe_last_entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.session.session import Session
    from spadille.session.transaction import ProgressCallback
    from spadille.session.undo_search import LedgerEvent
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyHandler

# A search of the ledger that goes further back than this needs a wait screen.
_MAX_QUICK_SEARCH_BYTES = 4096
_MAX_LINES_IN_RESERVED_BLOCKS = 20  # the records of these fit in one block


def build_undo_dialog(state: AppState, on_back: KeyHandler, can_resume: bool = False) -> Screen:
    """Ask whether to undo. With `can_resume`, a live hand can go back to its last question."""
    return _search_and_build_dialog(state, "undo", on_back, can_resume)


def build_redo_dialog(state: AppState, on_back: KeyHandler) -> Screen:
    return _search_and_build_dialog(state, "redo", on_back)


def build_reopen_dialog(state: AppState, on_back: KeyHandler) -> Screen:
    """Ask whether to reopen the ended session. Corrections made since its end stay in effect."""
    return _search_and_build_dialog(state, "reopen", on_back)


def _find_event(
    state: AppState, action: str, max_search_bytes: int | None = None
) -> LedgerEvent | None:
    """Return the event that `action`, which is "undo", "redo" or "reopen", would reverse."""
    ledger = state.context.store.get_ledger(state.session.session_id)
    if action == "redo":
        return find_event_to_redo(ledger, max_search_bytes)
    event = find_event_to_undo(ledger, max_search_bytes)
    if action == "reopen" and event and "ended" not in event.previous_fields:
        return None
    return event


def _search_and_build_dialog(
    state: AppState, action: str, on_back: KeyHandler, can_resume: bool = False
) -> Screen:
    """Build the dialog for `action`, after a wait screen if much of the ledger must be read."""

    def search_without_limit(state: AppState) -> Screen:
        screen = _build_dialog(state, action, _find_event(state, action), on_back, can_resume)
        screen.blocks_input = True  # a press during the search must not confirm
        return screen

    try:
        event = _find_event(state, action, _MAX_QUICK_SEARCH_BYTES)
        if event is None or _is_quick_to_describe(state, event):
            return _build_dialog(state, action, event, on_back, can_resume)
    except SearchLimitError:
        pass
    from spadille.ui.screens.wait_screen import build_wait_screen

    message = state.translate("mistakes.searching")
    return build_wait_screen(state, state.translate("mistakes"), message, search_without_limit)


def _build_dialog(
    state: AppState, action: str, event: LedgerEvent | None, on_back: KeyHandler, can_resume: bool
) -> Screen:
    """Ask whether to reverse `event`, or state that there is none."""
    session = state.session
    is_reopening = action == "reopen"
    if is_reopening:
        action = "undo"
    keys: list[KeyBinding | None] = [None] * 4
    yes_label = state.translate_label("yes")
    if event:
        paragraphs, is_game_changed = _describe_event(state, event)
        on_confirm = bind_handler(_confirm_reversal, action, paragraphs[0], event, None)
        keys[0] = KeyBinding(yes_label, on_confirm)
        if state.draft.labels:
            hand_key = session.with_changes(event.previous_fields).get_next_hand_key()
            if is_game_changed or hand_key != session.get_next_hand_key():
                paragraphs.insert(1, state.translate("undo.discards", session.table.hand_count + 1))
        elif can_resume and (labels := _read_labels_of_undone_hand(state, event)):
            on_resume = bind_handler(_confirm_reversal, action, paragraphs[0], event, labels)
            keys[0] = KeyBinding(yes_label, on_resume)
            keys[2] = KeyBinding(state.translate_label("undo.whole-hand"), on_confirm)
            paragraphs = paragraphs[:3] + [state.translate("undo.resume")]
    elif is_reopening:
        paragraphs = _describe_reopening(state)
        keys[0] = KeyBinding(yes_label, _reopen_session)
    else:
        paragraphs = [state.translate(action + ".nothing")]

    def close_dialog(state: AppState) -> HandlerResult:
        return on_back(state.copy())  # the copy has the usual `reserved_blocks`

    keys.append(KeyBinding(state.translate_label("no" if keys[0] else "ok"), close_dialog))
    fonts = state.context.fonts
    body = build_header(fonts, state.translate(action))
    if keys[0]:
        body.append(build_prompt(fonts, state.translate(action + ".ask")))
    body += layout_paragraphs(fonts, paragraphs, TEXT_TOP, PROMPT_TOP)
    state = state.copy()
    if action == "undo" and event and len(event.line_numbers) <= _MAX_LINES_IN_RESERVED_BLOCKS:
        state.reserved_blocks = UNDO_RESERVED_BLOCKS
    return Screen(state, body, keys, close_dialog)


def _is_quick_to_describe(state: AppState, event: LedgerEvent) -> bool:
    """Return whether `event` ended the session or added its last entry, which is in the heap."""
    previous_fields = event.previous_fields
    if previous_fields.get("ended") is False:
        return True
    last_entry = state.session.state.last_entry
    if last_entry is None or "setup" in previous_fields:
        return False
    return previous_fields.get("lines") == last_entry.line_number - 1


def _describe_event(state: AppState, event: LedgerEvent) -> tuple[list[str], bool]:
    """Do the same as `undo_description.describe_reversal`, without loading it if possible."""
    if not _is_quick_to_describe(state, event):
        snapshot = take_module_snapshot()
        from spadille.ui.screens.undo_description import describe_reversal

        description = describe_reversal(state, event)
        unload_modules_since(snapshot)
        return description
    last_entry = state.session.state.last_entry
    if last_entry is None or "ended" in event.previous_fields:
        return _describe_reopening(state), False
    text = describe_last_entry(state, last_entry)
    if last_entry.is_hand():
        event_name = state.translate("change.hand", last_entry.hand_number)
        return [event_name, text.summary, text.payment, text.reasons], False
    return [text.summary, text.payment], False


def _describe_reopening(state: AppState) -> list[str]:
    return [state.translate("change.ended"), state.translate("preview.reopened")]


def _reopen_session(state: AppState) -> Screen:
    return return_to_play(state, state.session.with_changes({"ended": False}))


def _read_labels_of_undone_hand(state: AppState, event: LedgerEvent) -> tuple[str, ...]:
    """If `event` is a hand that was followed live, return its answers except for the last."""
    session = state.session
    hand_count = session.table.hand_count - 1
    if not session.table.entry_mode or event.previous_fields.get("hands") != hand_count:
        return ()
    draft = state.context.store.read_draft_file(hand_count)
    if not draft:
        return ()
    hand_key, event_number, _, labels = draft
    is_same_hand = hand_key == session.with_changes(event.previous_fields).get_next_hand_key()
    return tuple(labels) if is_same_hand and event_number >= event.original_event_number - 1 else ()


def _confirm_reversal(
    state: AppState,
    action: str,
    event_name: str,
    event: LedgerEvent,
    labels: tuple[str, ...] | None,
) -> HandlerResult:
    """Reverse `event`. If it is a hand, `labels` are the answers with which to resume that hand."""
    from spadille.ui.screens.correction_runner import start_correction_task

    reserved_blocks = state.reserved_blocks
    state = state.copy()
    state.reserved_blocks = reserved_blocks
    state.screen_under_menu = None  # the reversal makes it obsolete, and needs its heap

    def apply_reversal(
        session: Session, ledger: LedgerFile, on_progress: ProgressCallback
    ) -> tuple[Session, str]:
        from spadille.session.undo import reverse_event

        # Search again: `event` predates the saving of any records that were still unsaved.
        current_event = _find_event(state, action)
        assert current_event
        if labels:
            # This draft is valid only after the reversal, so a power cut keeps both or neither.
            state.context.store.save_draft(session.with_changes(event.previous_fields), labels)
        description = state.translate(action + ".done", event_name)
        return reverse_event(session, ledger, current_event, on_progress), description

    # The wait screen also frees the menus, which do not fit in the heap beside a reversal.
    return start_correction_task(state, apply_reversal)

"""Defines `StateWriter`, which writes the changed parts of an `AppState` to flash."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState

ERRNO_BATTERY_EMPTY = -1  # negative, so that it differs from every real errno


class StateWriter:
    """Tracks the session, draft and settings that are in flash, by object identity."""

    def __init__(self, saved_state: AppState) -> None:
        self.mark_saved(saved_state)

    def mark_saved(self, state: AppState) -> None:
        """Record that flash holds `state`."""
        self._saved_session = state.session
        self._saved_draft = state.draft
        self._saved_settings = state.settings

    def mark_session_unsaved(self) -> None:
        self._saved_session = None

    def write_changes(self, state: AppState) -> None:
        """Write the parts of `state` that differ from the saved state. Raise OSError on failure.

        The ledger is written first, so that no other file refers to an event that it lacks.
        """
        session = state.session
        draft = state.draft
        store = state.context.store
        has_new_session = session is not None and session is not self._saved_session
        has_new_settings = state.settings is not self._saved_settings
        has_new_draft = draft is not None and draft is not self._saved_draft
        if has_new_draft and has_new_session and not draft.labels:
            # The stored draft names its hand, so the end of that hand voids it without a write.
            has_new_draft = False
        if has_new_session or has_new_settings or has_new_draft:
            _require_battery(state)
        if has_new_session:
            store.save_session(session)
        if has_new_draft:  # before the settings, which drop their copy of a resumed draft
            store.save_draft(session, draft.labels)
        if has_new_settings:
            from spadille.storage.settings_file import save_settings

            save_settings(state.settings)
        self.mark_saved(state)

    def prepare_ledger_write(self, state: AppState) -> None:
        """Save `state` before a correction appends to the ledger directly.

        Raise OSError if the battery is empty or the flash is full.
        """
        self.write_changes(state)
        _require_battery(state)
        state.context.store.require_free_space(state.reserved_blocks)


def _require_battery(state: AppState) -> None:
    if state.context.platform.get_battery_state() == "empty":
        raise OSError(ERRNO_BATTERY_EMPTY)

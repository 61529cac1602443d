"""Searches for earlier hands that have another value of a setting than the current one."""

from spadille.ui.screen import DEFERRED_HEAVY, DeferredScreen
from spadille.ui.screens.wait_screen import build_wait_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.scoring.rules import Setting, SettingValue
    from spadille.session.session import Session
    from spadille.session.transaction import ProgressCallback
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import Screen


def start_value_search(state: AppState, setting: Setting) -> Screen:
    """Show a wait screen, and then "From when?" if a hand has another value, or else the list."""

    def find_earlier_value(
        session: Session, ledger: LedgerFile, on_progress: ProgressCallback
    ) -> SettingValue | None:
        from spadille.session.entry_index import EntryIndex

        entry_index = EntryIndex(ledger, session.setup)
        line_count = session.table.line_count
        with entry_index.reader:
            for done_count in range(line_count):
                on_progress(done_count, line_count)
                entry = entry_index.read_entry(line_count - done_count)
                if entry is None or not entry.is_hand():
                    continue
                setup = entry_index.get_setup(entry.setup_id)
                if setup.game_name == session.setup.game_name:
                    value = setup.get_rules().get(setting.name)
                    if value is not None and value != session.deal.rules[setting.name]:
                        return value
        return None

    def build_result() -> Screen:
        from spadille.ui.screens.correction_runner import run_with_progress
        from spadille.ui.screens.tariff_settings import (
            build_scope_dialog,
            build_session_tariff_list,
        )

        earlier_value = run_with_progress(state, find_earlier_value)
        if earlier_value is None:
            screen = build_session_tariff_list(state, setting)
        else:
            value = state.session.deal.rules[setting.name]
            screen = build_scope_dialog(state, setting, value, earlier_value)
        screen.blocks_input = True  # a press during the search must not answer
        return screen

    title = state.translate("table.tariff")
    message = state.translate("mistakes.searching")
    return build_wait_screen(
        state, title, message, lambda _: DeferredScreen(build_result, DEFERRED_HEAVY)
    )

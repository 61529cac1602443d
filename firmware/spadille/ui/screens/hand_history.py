"""Builds the pages that show the session's entries one by one, and voids or restores an entry."""

from spadille.graphics.text_layout import layout_paragraphs
from spadille.i18n.hand_text import format_signed_amount
from spadille.ledger.entry import KIND_SHARE_OUT, KIND_UNDONE
from spadille.session.entry_index import EntryIndex
from spadille.ui.dialogs import DialogText, build_confirm_dialog, build_message_dialog
from spadille.ui.screen import KeyBinding, Screen, bind_handler, bind_lazy_handler
from spadille.ui.screen_layout import TEXT_BOTTOM, TEXT_TOP, build_header
from spadille.ui.screens.standings import describe_entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ledger.entry import Entry
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.session.session import Session
    from spadille.session.transaction import ProgressCallback
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyHandler

# The message key of each of the first three keys, and how many lines it moves.
_NAVIGATION_KEYS = (("history.back-ten", -10), ("history.earlier", -1), ("history.later", 1))


class HistoryEntry:
    """Holds an entry with the setup and the translator of the game in which it was played."""

    def __init__(self, state: AppState, entry_index: EntryIndex, entry: Entry) -> None:
        self.entry = entry
        self.entry_index = entry_index  # a correction reuses it, to avoid a second search
        self.setup = state.session.setup
        if entry.is_hand():
            self.setup = entry_index.get_setup(entry.setup_id)
        catalogs = state.context.catalogs
        self.translator = catalogs.get_rules_translator(state.language, self.setup.get_game())
        self.player_names = state.get_player_names(entry.players)
        self.text = describe_entry(state, self.translator, entry, self.setup)
        self.title = self.text.summary
        if entry.is_hand():
            self.title = state.translate("change.hand", entry.hand_number)

    def build_paragraphs(self, state: AppState) -> list[str]:
        """Return the summary, and then either the full account or the words "Struck out"."""
        entry = self.entry
        if not entry.is_counted():
            return [self.text.summary, self.text.payment]
        payments = [
            "%s %s" % (name, format_signed_amount(amount))
            for name, amount in zip(self.player_names, entry.payments)
            if amount
        ]
        return [
            self.text.summary,
            self.text.reasons,
            ", ".join(payments) or self.text.payment,
            state.translate("history.dealt", state.get_player_names([entry.dealer])[0]),
        ]


def build_hand_history(state: AppState, on_back: KeyHandler) -> Screen:
    """Show the session's last entry."""
    session = state.session
    if not session.table.line_count:
        title = state.translate("mistakes.hands")
        return build_message_dialog(state, title, state.translate("history.empty"), on_back)
    entry_index = EntryIndex(state.context.store.get_ledger(session.session_id), session.setup)
    return _build_entry_page(state, entry_index, session.table.line_count, on_back)


def build_line_page(state: AppState, line_number: int) -> Screen:
    """Show the entry on `line_number`. Back opens the main menu."""
    session = state.session
    entry_index = EntryIndex(state.context.store.get_ledger(session.session_id), session.setup)
    on_back = bind_lazy_handler("main_menu.build_main_menu")
    return _build_entry_page(state, entry_index, line_number, on_back)


def _build_entry_page(
    state: AppState, entry_index: EntryIndex, line_number: int, on_back: KeyHandler
) -> Screen:
    line_count = state.session.table.line_count
    keys: list[KeyBinding | None] = []
    for message_key, offset in _NAVIGATION_KEYS:
        target_line = min(max(line_number + offset, 1), line_count)
        on_move = bind_handler(_build_entry_page, entry_index, target_line, on_back)
        key = KeyBinding(state.translate_label(message_key), on_move)
        keys.append(None if target_line == line_number else key)

    entry = entry_index.read_entry(line_number)
    if entry and entry.kind != KIND_UNDONE:
        item = HistoryEntry(state, entry_index, entry)
        title = item.title
        paragraphs = item.build_paragraphs(state)
        reopen_page = bind_handler(_build_entry_page, entry_index, line_number, on_back)
        keys += _build_correction_keys(state, item, reopen_page)
    else:
        title = state.translate("mistakes.hands")
        paragraphs = [state.translate("history.lost")]
        on_reenter = bind_lazy_handler("line_reentry.start_reentry", line_number)
        keys.append(KeyBinding(state.translate_label("history.reenter"), on_reenter))
    fonts = state.context.fonts
    body = build_header(fonts, title, state.translate("page", line_number, line_count))
    body += layout_paragraphs(fonts, paragraphs, TEXT_TOP, TEXT_BOTTOM)
    return Screen(state, body, keys, on_back)


def _build_correction_keys(
    state: AppState, item: HistoryEntry, on_back: KeyHandler
) -> list[KeyBinding | None]:
    """Return the fourth and fifth keys: Change, and Strike out or Restore."""
    entry = item.entry
    change_key = None
    if entry.is_hand() and entry.is_counted():
        on_change = bind_lazy_handler("hand_editor.build_hand_editor", item, on_back)
        change_key = KeyBinding(state.translate_label("history.change"), on_change)
    void_key = None
    if entry.kind != KIND_SHARE_OUT:
        message_key = "history.strike" if entry.is_counted() else "history.restore"
        on_toggle = bind_handler(_confirm_toggle_voided, item, message_key, on_back)
        void_key = KeyBinding(state.translate_label(message_key), on_toggle)
    return [change_key, void_key]


def _confirm_toggle_voided(
    state: AppState, item: HistoryEntry, message_key: str, on_back: KeyHandler
) -> Screen:
    def toggle_entry(state: AppState) -> HandlerResult:
        from spadille.ui.screens.correction_runner import start_correction_task

        def apply_toggle(
            session: Session, ledger: LedgerFile, on_progress: ProgressCallback
        ) -> tuple[Session, str]:
            from spadille.session.corrections import toggle_voided

            description = state.translate(message_key + ".done", item.title)
            session = toggle_voided(session, ledger, item.entry, on_progress, item.entry_index)
            return session, description

        return start_correction_task(state, apply_toggle)

    question = state.translate(message_key + ".ask")
    text = DialogText(item.title, question, *item.build_paragraphs(state)[:2])
    return build_confirm_dialog(state, text, toggle_entry, on_back)

"""Describes a suspended session by the latest date, game and players in its ledger."""

import json

from spadille.ledger.reading import LedgerReader
from spadille.ledger.record_codec import RECORD_TABLE
from spadille.session.entry_index import read_setup
from spadille.session.table_state import TableState, merge_table_fields
from spadille.ui.screens.date_picker import format_long_date

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.session.table_state import TableFields
    from spadille.ui.app_state import AppState

_MAX_SUMMARY_NAMES = 4


def read_session_summary(state: AppState, session_id: str) -> str:
    """Return a text such as "Skat, 5 Jan 2027: Anna, Bodil, Carl", or the id if it is corrupt."""
    ledger = state.context.store.get_ledger(session_id)
    table = _read_table(ledger)
    try:
        setup = read_setup(ledger, table.setup_id)
        names = [table.player_names[player] for player in table.seats[:_MAX_SUMMARY_NAMES]]
        title = (
            setup.definition["title"] if setup.definition else state.get_game_title(setup.game_name)
        )
    except (ValueError, LookupError):  # fmt: skip
        return session_id
    date_text = format_long_date(state, table.date) if table.date else state.translate("date.none")
    return "%s, %s: %s" % (title, date_text, ", ".join(names))


def _read_table(ledger: LedgerFile) -> TableState:
    """Return the table as the "table" records of `ledger` leave it. Hands are skipped."""
    fields: TableFields = {}
    with LedgerReader(ledger) as reader:
        for _, record in reader.iterate_records_backward(None, [b" %s {" % RECORD_TABLE]):
            if record and record.kind == RECORD_TABLE:
                fields = merge_table_fields(json.loads(record.content)["set"], fields)
    return TableState(fields)

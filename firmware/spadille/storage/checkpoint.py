"""The checkpoint: a copy of the open session's state, so that power-up need not rebuild it.

It is a JSON list. The first four items are its key, and the rest are the state.
"""

from spadille import VERSION
from spadille.ledger.entry import restore_entry
from spadille.session.game_setup import parse_setup
from spadille.session.session import Session
from spadille.session.session_state import SessionState, StartRecord
from spadille.session.table_state import TableState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ledger.ledger_file import LedgerFile

# Increase this whenever the list's layout changes. A checkpoint with another layout is ignored.
_LAYOUT_VERSION = 3
_KEY_LENGTH = 4


def build_checkpoint_key(session_id: str, ledger: LedgerFile) -> list:
    """Return the key of a checkpoint that is valid for these bytes of `ledger` in this release."""
    return [session_id, ledger.size, ledger.crc, "%s/%d" % (VERSION, _LAYOUT_VERSION)]


def encode_checkpoint(checkpoint_key: list, session: Session) -> list:
    state = session.state
    # JSON objects cannot have integer keys, so totals are stored as lists of pairs.
    list_totals = {
        game_name: list(totals.items()) for game_name, totals in state.list_totals_by_game.items()
    }
    return checkpoint_key + [
        state.table.stored_fields,
        state.start_record.stored_fields,
        state.event_number,
        list(state.totals.items()),
        list_totals,
        state.last_entry.get_field_values() if state.last_entry else None,
        state.corrupt_record_count,
        state.counted_hand_count,
        list(state.fines.items()),
        state.paid_fields,
        state.instruction,
        session.setup.to_json(),
    ]


def decode_checkpoint(checkpoint_key: list, checkpoint: list) -> Session | None:
    """Return the session in `checkpoint`, or None if it does not have `checkpoint_key`."""
    if checkpoint[:_KEY_LENGTH] != checkpoint_key:
        return None
    (
        table_fields,
        start_fields,
        event_number,
        totals,
        list_totals,
        last_entry_fields,
        corrupt_record_count,
        counted_hand_count,
        fines,
        paid_fields,
        instruction,
        setup_fields,
    ) = checkpoint[_KEY_LENGTH:]
    state = SessionState(TableState(table_fields), StartRecord(start_fields))
    state.event_number = event_number
    state.totals = dict(totals)
    state.list_totals_by_game = {game_name: dict(pairs) for game_name, pairs in list_totals.items()}
    state.last_entry = restore_entry(last_entry_fields) if last_entry_fields else None
    state.corrupt_record_count = corrupt_record_count
    state.counted_hand_count = counted_hand_count
    state.fines = dict(fines)
    state.paid_fields = paid_fields
    state.instruction = instruction
    setup = parse_setup(state.table.setup_id, setup_fields)
    return Session(get_checkpoint_session_id(checkpoint), state, setup)


def get_checkpoint_session_id(checkpoint: list) -> str:
    """Return the session id, which is the first item in every layout."""
    return checkpoint[0]

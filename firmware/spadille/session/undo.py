"""Undo and redo. Both record the inverse of an event as a new event."""

from spadille.ledger.entry import KIND_UNDONE, Entry
from spadille.ledger.record_codec import RECORD_REDO, RECORD_UNDO
from spadille.session.entry_index import EntryIndex
from spadille.session.transaction import LedgerTransaction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from spadille.ledger.ledger_file import LedgerFile
    from spadille.session.session import Session
    from spadille.session.transaction import ProgressCallback
    from spadille.session.undo_search import LedgerEvent

# Up to this many lines, searching the ledger for each is faster than decoding every record.
_MAX_SEARCHED_LINES = 8


def reverse_event(
    session: Session,
    ledger: LedgerFile,
    event: LedgerEvent,
    on_progress: ProgressCallback | None = None,
) -> Session:
    """Write the inverse of `event`, which undo_search found, to the journal of `ledger`.

    Reversing an undo is a redo. See `LedgerTransaction.commit` for what the caller must do next.
    """
    transaction = LedgerTransaction(session, ledger)
    index_before_event = EntryIndex(ledger, session.setup, event.start_offset)
    if len(event.line_numbers) <= _MAX_SEARCHED_LINES:
        index_before_event.restrict_to_lines(event.line_numbers)
    # Share one reader, which `commit` keeps open.
    index_before_event.reader = transaction.entry_index.reader
    records = _generate_inverse_records(transaction, index_before_event, event, on_progress)
    return transaction.commit(records)


def _generate_inverse_records(
    transaction: LedgerTransaction,
    index_before_event: EntryIndex,
    event: LedgerEvent,
    on_progress: ProgressCallback | None,
) -> Iterator[bytes]:
    """Yield the records that restore the lines and table fields that `event` changed."""
    kind = RECORD_REDO if event.reversal_kind == RECORD_UNDO else RECORD_UNDO
    yield transaction.encode_record(kind, event.original_event_number)

    line_count_before = event.previous_fields.get("lines", transaction.session.table.line_count)
    for done_count, line_number in enumerate(event.line_numbers):
        if on_progress:
            on_progress(done_count, len(event.line_numbers))
        current_entry = transaction.entry_index.read_entry(line_number)
        restored_entry = None
        if line_number <= line_count_before:
            restored_entry = index_before_event.read_entry(line_number)
        if restored_entry is None:
            restored_entry = Entry(line_number, KIND_UNDONE, 0, 0, [], [])
        yield transaction.replace_entry(current_entry, restored_entry)

    if event.previous_fields:
        yield transaction.change_table(event.previous_fields)

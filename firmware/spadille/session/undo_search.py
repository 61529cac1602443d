"""Finding the event to undo or redo. Only the ledger is used, so undo survives a power cut."""

import json

from spadille.ledger.reading import LedgerReader, entry_from, parse_line_number
from spadille.ledger.record_codec import (
    RECORD_ENTRY,
    RECORD_HAND,
    RECORD_REDO,
    RECORD_TABLE,
    RECORD_UNDO,
)
from spadille.session.line_set import LineSet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from spadille.ledger.entry import Entry
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.ledger.record_codec import Record
    from spadille.session.table_state import TableFields


class SearchLimitError(Exception):
    """Raised when a search would have to read more than its `max_search_bytes`."""


class LedgerEvent:
    """A summary of the records of one event, with all that is needed to reverse it."""

    def __init__(self, event_number: int) -> None:
        self.event_number = event_number
        self.start_offset = 0  # Of the event's first record in the ledger.
        self.reversal_kind: bytes | None = None  # RECORD_UNDO or RECORD_REDO, if it is one.
        # For an undo or a redo, the original event that it concerns. Otherwise this event.
        self.original_event_number = event_number
        self.line_numbers = LineSet()  # The lines that the event added or changed.
        self.previous_fields: TableFields = {}  # The old values of the table fields that it set.

    def add_record(self, offset: int, record: Record) -> None:
        """Include `record` in the summary. Records must be added newest first."""
        self.start_offset = offset
        kind = record.kind
        if kind == RECORD_ENTRY:
            self.line_numbers.add_line(parse_line_number(record.content))
        elif kind == RECORD_HAND:
            entry = entry_from(record.content)
            self.line_numbers.add_line(entry.line_number)
            self.previous_fields.update(_get_fields_before_hand(entry))
        elif kind == RECORD_TABLE:
            content = json.loads(record.content)
            self.previous_fields.update(content["was"])
            if "lines" in content["was"]:
                # The event added or removed a line. Note it here, in case its record is corrupt.
                self.line_numbers.add_line(max(content["was"]["lines"], content["set"]["lines"]))
        elif kind in (RECORD_UNDO, RECORD_REDO):
            self.reversal_kind = kind
            self.original_event_number = json.loads(record.content)


def find_event_to_undo(
    ledger: LedgerFile, max_search_bytes: int | None = None
) -> LedgerEvent | None:
    """Return the newest event that is still in effect, or None if none can be undone."""
    first_undone_number = None  # This event and all later ones are no longer in effect.
    with LedgerReader(ledger) as reader:
        for event in _iterate_reversible_events(reader, max_search_bytes):
            if first_undone_number is not None and event.event_number >= first_undone_number:
                continue
            if event.reversal_kind != RECORD_UNDO:
                return event
            first_undone_number = event.original_event_number
    return None


def find_event_to_redo(
    ledger: LedgerFile, max_search_bytes: int | None = None
) -> LedgerEvent | None:
    """Return the newest undo that is not yet redone, or None if an ordinary event follows it."""
    unmatched_redo_count = 0
    with LedgerReader(ledger) as reader:
        for event in _iterate_reversible_events(reader, max_search_bytes):
            if event.reversal_kind is None:
                break
            if event.reversal_kind == RECORD_REDO:
                unmatched_redo_count += 1
            elif unmatched_redo_count:
                unmatched_redo_count -= 1
            else:
                return event
    return None


def _iterate_reversible_events(
    reader: LedgerReader, max_search_bytes: int | None
) -> Iterator[LedgerEvent]:
    """Yield events, newest first, and stop before event 0, which created the session.

    Also stop at an event that is lost to corruption: the inverse of an earlier event might not be
    consistent with its effects.
    """
    event = None
    for offset, record in reader.iterate_records_backward():
        if max_search_bytes and reader.ledger.size - offset > max_search_bytes:
            raise SearchLimitError
        if record is None:
            continue
        if event and record.event_number != event.event_number:
            if not event.line_numbers and not event.previous_fields:
                return  # The records that say what the event changed are corrupt.
            yield event
            if record.event_number != event.event_number - 1:
                return  # All records of the preceding event are corrupt.
            event = None
        if record.event_number == 0:
            return
        if event is None:
            event = LedgerEvent(record.event_number)
        event.add_record(offset, record)


def _get_fields_before_hand(entry: Entry) -> TableFields:
    """Return the old values of the table fields that the "hand" record of `entry` sets."""
    return {
        "lines": entry.line_number - 1,
        "hands": entry.hand_number - 1,
        "dealer": entry.dealer,
        "carry": entry.carry_before,
        "skipping": entry.skipped_players,
    }

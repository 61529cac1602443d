"""The versions of each score sheet line in a ledger copy, for comparing copies that forked."""

from collections.abc import Iterator
from typing import NamedTuple

from spadille.ledger.entry import KIND_UNDONE, Entry
from spadille.ledger.record_codec import RECORD_HAND, RECORD_REDO, RECORD_UNDO
from spadille_host.archive.ledger_merge import LedgerCopy, RecordLine, parse_entry


class LineKey(NamedTuple):
    """The identity of a line. After an undo, a different line can take the same number."""

    line_number: int
    creation_event: int


class LineVersion(NamedTuple):
    key: LineKey
    entry: Entry
    source: RecordLine


def iterate_line_versions(copy: LedgerCopy) -> Iterator[LineVersion]:
    """Yield each version of each score sheet line in `copy`, oldest first."""
    keys: dict[int, LineKey] = {}  # by line number
    undone_line_numbers: set[int] = set()
    last_undo_or_redo_event = None
    for line in copy.intact_lines:
        event_number, kind, _ = line.record
        if kind in (RECORD_UNDO, RECORD_REDO):
            last_undo_or_redo_event = event_number
        entry = parse_entry(line.record)
        if entry is None:
            continue
        line_number = entry.line_number
        # A correction, an undo or a redo only changes a line that exists already.
        fills_empty_line = kind == RECORD_HAND or line_number in undone_line_numbers
        is_creation = fills_empty_line and event_number != last_undo_or_redo_event
        if is_creation or line_number not in keys:
            keys[line_number] = LineKey(line_number, event_number)
        if entry.kind == KIND_UNDONE:
            undone_line_numbers.add(line_number)
        else:
            undone_line_numbers.discard(line_number)
        yield LineVersion(keys[line_number], entry, line)


def get_latest_entries(copy: LedgerCopy) -> dict[LineKey, Entry]:
    """Return the latest version of each line in `copy`. An undone line is returned as voided."""
    entries: dict[LineKey, Entry] = {}
    for key, entry, _ in iterate_line_versions(copy):
        if entry.kind == KIND_UNDONE:
            entries[key] = with_voided(entries.get(key, entry), True)
        else:
            entries[key] = entry
    return entries


def with_voided(entry: Entry, is_voided: bool) -> Entry:
    result = entry.copy()
    result.is_voided = is_voided
    return result

"""A whole ledger in memory, with every version of every line. All reports start from it."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from spadille.ledger.entry import KIND_UNDONE, Entry
from spadille.ledger.record_codec import (
    LEDGER_FORMAT,
    RECORD_PAID,
    RECORD_REDO,
    RECORD_SETUP,
    RECORD_START,
    RECORD_TABLE,
    RECORD_UNDO,
    Record,
    decode_record,
)
from spadille.session.game_setup import GameSetup, parse_setup
from spadille.session.rebuild import rebuild_state
from spadille.session.session_state import SessionState
from spadille_host import record_validation
from spadille_host.errors import UserError

_JSON_RECORD_KINDS = frozenset(
    {RECORD_PAID, RECORD_START, RECORD_SETUP, RECORD_TABLE, RECORD_UNDO, RECORD_REDO}
)


class LedgerSource(Protocol):
    """A `Path`, or a ledger that is merged from several files. `str` gives its location."""

    @property
    def name(self) -> str: ...

    @property
    def stem(self) -> str:
        """The session id to use if the start record is lost."""
        ...

    def read_bytes(self) -> bytes: ...


class TableEvent(NamedTuple):
    """A change to the table state, an undo or a redo. `content` is the record's parsed JSON."""

    event_number: int
    kind: str
    content: Any


@dataclass
class SessionData:
    """The content of one ledger."""

    session_id: str
    state: SessionState
    setups: dict[int, GameSetup]  # by setup id
    entry_versions: dict[int, list[Entry]]  # by line number, oldest first
    table_events: list[TableEvent]

    def get_entries(self) -> list[Entry]:
        """Return the latest version of each line, including voided lines but not undone ones."""
        latest_entries = [versions[-1] for _, versions in sorted(self.entry_versions.items())]
        return [entry for entry in latest_entries if entry.kind != KIND_UNDONE]

    def get_lost_line_numbers(self) -> list[int]:
        """Return the lines lost to corruption. `state.corrupt_record_count` counts the records."""
        present_line_numbers = {entry.line_number for entry in self.get_entries()}
        all_line_numbers = range(1, self.state.table.line_count + 1)
        return [number for number in all_line_numbers if number not in present_line_numbers]


def read(path: LedgerSource) -> SessionData | None:
    """Read the ledger at `path`. Raise UserError if it is invalid or its format is too new.

    Return None for an empty file, which a power cut at the start of a session can leave.
    """
    # A Windows editor or git may have added a byte order mark and changed the line endings.
    lines = list(filter(None, path.read_bytes().removeprefix(BOM_UTF8).splitlines()))
    if not lines:
        return None
    try:
        return _parse_session(path, list(_decode_records(lines)))
    except record_validation.INVALID_CONTENT_ERRORS as error:
        raise UserError(f"{path} holds a record that Spadille does not understand.") from error


def _decode_records(lines: list[bytes]) -> Iterator[Record | None]:
    """Yield the record in each of `lines`, and None for a corrupt line or for missing events."""
    previous_event = -1
    for record in map(decode_record, lines):
        if record:
            if record.event_number > previous_event + 1:
                yield None  # adjacent corrupt records count once
            previous_event = record.event_number
        yield record


def _parse_session(path: LedgerSource, records: list[Record | None]) -> SessionData:
    max_line_number = len(records) + record_validation.MAX_LOST_LINE_COUNT
    setups: dict[int, GameSetup] = {}
    table_events: list[TableEvent] = []
    json_records = [record for record in records if record and record.kind in _JSON_RECORD_KINDS]
    for event_number, kind, content in dict.fromkeys(json_records):  # each is stored twice
        fields = record_validation.parse_json_content(content)
        if kind == RECORD_START:
            if fields["format"] > LEDGER_FORMAT:
                raise UserError(
                    f"{path} was written by a later Spadille: upgrade this one to read it."
                )
            record_validation.validate_start_fields(fields)
        elif kind == RECORD_PAID:
            record_validation.validate_paid_fields(fields)
        elif kind == RECORD_SETUP:
            record_validation.validate_setup_fields(fields)
            setup = parse_setup(event_number, fields)
            setups[setup.setup_id] = setup
        else:
            if kind == RECORD_TABLE:
                record_validation.validate_table_fields(fields["set"], max_line_number)
            table_events.append(TableEvent(event_number, kind.decode(), fields))

    # By line number and then by event number, which merges the two copies of a doubled record.
    entries_newest_first: dict[int, dict[int, Entry]] = {}

    def collect_entry(event_number: int, entry: Entry) -> None:
        record_validation.validate_entry(entry, max_line_number)
        entries_newest_first.setdefault(entry.line_number, {}).setdefault(event_number, entry)

    state = rebuild_state(reversed(records), collect_entry)
    table_fields = state.table.stored_fields
    if "names" not in table_fields or "money" not in table_fields or not setups:
        raise UserError(f"{path} is not a Spadille ledger, or its opening lines are destroyed.")
    entry_versions = {
        line_number: list(reversed(entries_by_event.values()))
        for line_number, entries_by_event in entries_newest_first.items()
    }
    session_id = state.start_record.session_id or path.stem
    return SessionData(session_id, state, setups, entry_versions, table_events)

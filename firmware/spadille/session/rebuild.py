"""Rebuilding a session's state from its ledger alone, when there is no valid checkpoint."""

import json

from spadille.ledger.entry import KIND_HAND, KIND_UNDONE
from spadille.ledger.reading import LedgerReader, entry_from
from spadille.ledger.record_codec import (
    ENTRY_RECORD_KINDS,
    LEDGER_FORMAT,
    RECORD_HAND,
    RECORD_PAID,
    RECORD_SETUP,
    RECORD_START,
    RECORD_TABLE,
)
from spadille.session.entry_index import read_setup
from spadille.session.line_set import LineSet
from spadille.session.session import Session
from spadille.session.session_state import SessionState, StartRecord
from spadille.session.table_state import (
    TABLE_FIELD_COUNT,
    TableState,
    get_fields_after_hand,
    merge_table_fields,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from spadille.ledger.entry import Entry
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.ledger.record_codec import Record
    from spadille.session.table_state import TableFields

    EntryCallback = Callable[[int, Entry], None]


def rebuild_session(session_id: str, ledger: LedgerFile) -> Session:
    """Open a session by reading all of `ledger`.

    Raise ValueError if the ledger has a newer format, and KeyError if table fields are lost.
    """
    with LedgerReader(ledger) as reader:
        records = (record for _, record in reader.iterate_records_backward())
        state = rebuild_state(records)
    format_version = state.start_record.format_version
    if format_version > LEDGER_FORMAT:
        raise ValueError("%s: format %d is from a later release" % (ledger.path, format_version))
    if len(state.table.stored_fields) < TABLE_FIELD_COUNT:
        raise KeyError("%s: no intact record of the initial table" % ledger.path)
    return Session(session_id, state, read_setup(ledger, state.table.setup_id))


def rebuild_state(
    records_newest_first: Iterable[Record | None], on_entry: EntryCallback | None = None
) -> SessionState:
    """Return the state after all of `records_newest_first`, in which a corrupt record is None.

    `on_entry(event_number, entry)` is called for every version of every line.
    """
    builder = _StateBuilder(on_entry)
    for record in records_newest_first:
        builder.add_record(record)
    return builder.finish_state()


class _StateBuilder:
    """Accumulates records, newest first. The first version of a line or table field wins."""

    def __init__(self, on_entry: EntryCallback | None) -> None:
        self._on_entry = on_entry
        self._state = SessionState(TableState({}), StartRecord({}))
        self._state.event_number = -1
        self._table_fields: TableFields = {}
        self._seen_lines = LineSet()
        self._has_seen_hand_record = False
        self._has_seen_paid_record = False
        self._last_hand: Entry | None = None
        self._was_previous_corrupt = False
        # The table fields set by records that follow the last corrupt record in the ledger.
        self._fields_after_corruption: TableFields = {}

    def add_record(self, record: Record | None) -> None:
        state = self._state
        if record is None:
            if state.corrupt_record_count == 0:
                self._fields_after_corruption = self._table_fields.copy()
            # Count adjacent corrupt lines once, because a stray newline splits a record in two.
            if not self._was_previous_corrupt:
                state.corrupt_record_count += 1
            self._was_previous_corrupt = True
            return
        self._was_previous_corrupt = False

        event_number, kind, content = record
        if event_number > state.event_number:
            state.event_number = event_number
        if kind in ENTRY_RECORD_KINDS:
            entry = entry_from(content)
            if self._on_entry:
                self._on_entry(event_number, entry)
            if self._seen_lines.add_line(entry.line_number) and entry.kind != KIND_UNDONE:
                self._add_latest_version(entry)
            if kind == RECORD_HAND and not self._has_seen_hand_record:
                self._has_seen_hand_record = True
                self._add_older_fields(get_fields_after_hand(entry))
        elif kind == RECORD_TABLE:
            self._add_older_fields(json.loads(content)["set"])
        elif kind == RECORD_SETUP:
            fields = json.loads(content)
            list_totals = state.list_totals_by_game.pop(str(fields.get("id", event_number)), None)
            if list_totals is not None:
                state.add_list_points(fields["game"], list_totals.items())
        elif kind == RECORD_PAID and not self._has_seen_paid_record:
            self._has_seen_paid_record = True
            state.paid_fields = json.loads(content)
            instruction = state.paid_fields.pop("due", None)
            if not self._has_seen_hand_record:  # A later hand replaces the instruction.
                state.instruction = instruction
        elif kind == RECORD_START:
            state.start_record = StartRecord(json.loads(content))

    def finish_state(self) -> SessionState:
        state = self._state
        fields = self._table_fields
        if state.corrupt_record_count and "seats" in fields and "names" in fields:
            last_hand = self._last_hand
            if last_hand and last_hand.hand_number > fields.get("hands", 0):
                # The last hand's own record is corrupt, but a corrected version is intact.
                # Let that version advance the table.
                hand_fields = get_fields_after_hand(last_hand)
                fields.update(merge_table_fields(hand_fields, self._fields_after_corruption))
            _repair_players(fields, state)
        state.table = TableState(fields)
        return state

    def _add_latest_version(self, entry: Entry) -> None:
        state = self._state
        # The setup record is older, so the game's name is not known yet. Until that record is
        # reached, the list points are kept under the setup id.
        state.add_entry(entry, str(entry.setup_id))
        if state.last_entry is None or entry.line_number >= state.last_entry.line_number:
            state.last_entry = entry
        last_hand = self._last_hand
        is_later = last_hand is None or entry.line_number >= last_hand.line_number
        if is_later and entry.kind == KIND_HAND:
            self._last_hand = entry

    def _add_older_fields(self, older_fields: TableFields) -> None:
        """Take those of `older_fields` that no newer record has set."""
        self._table_fields.update(merge_table_fields(older_fields, self._table_fields))


def _repair_players(fields: TableFields, state: SessionState) -> None:
    """Make the player ids in `fields` consistent with each other and with `state`, in place.

    Corruption can destroy both records of a change of players, and leave hands that depend on it.
    """
    player_names = fields.get("names", [])
    seats = fields.get("seats", [])
    known_players = seats + list(state.totals)
    if state.last_entry:
        known_players += state.last_entry.players
    while len(player_names) <= max(known_players):
        player_names.append("?%d" % (len(player_names) + 1))
    if fields.get("dealer") not in seats:
        fields["dealer"] = seats[0]
    fields["skipping"] = [player for player in fields.get("skipping", ()) if player in seats]

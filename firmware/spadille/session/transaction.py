"""`LedgerTransaction`: an event that writes new versions of existing lines, atomically."""

from spadille.ledger.entry import KIND_UNDONE
from spadille.ledger.journal import replace_file
from spadille.ledger.record_codec import RECORD_ENTRY, RECORD_PAID, RECORD_TABLE, encode_record
from spadille.session.entry_index import EntryIndex
from spadille.session.payment_accounts import book_event
from spadille.session.payments import EVENT_CORRECTION
from spadille.session.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from spadille.ledger.entry import Entry
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.session.game_setup import GameSetup
    from spadille.session.table_state import TableFields

    ProgressCallback = Callable[[int, int], None]  # Takes done_count and total_count.


class LedgerTransaction:
    """The next event of `session`, whose earlier events must all be saved in `ledger`.

    The event can touch every line, so it may not fit in the heap. The caller passes a generator of
    records to `commit`, which streams them to the journal. `replace_entry` and `change_table`
    return such records, and also update `next_state`, the state of the session that `commit`
    returns. Entries must be written in ascending order of line number.

    An `entry_index` that is still up to date is reused, which avoids scanning the ledger again.
    """

    def __init__(
        self, session: Session, ledger: LedgerFile, entry_index: EntryIndex | None = None
    ) -> None:
        if entry_index is None or entry_index.end_offset != ledger.size:
            entry_index = EntryIndex(ledger, session.setup)
        self.session = session
        self.entry_index = entry_index
        self._ledger = ledger
        self.next_state = session.state.create_next({})
        self.event_kind = EVENT_CORRECTION
        self._last_written_entry: Entry | None = None

    def encode_record(self, kind: bytes, content: object) -> bytes:
        """Encode a record that has this event's number."""
        return encode_record(self.next_state.event_number, kind, content)

    def encode_entry_record(self, entry: Entry) -> bytes:
        """Encode a new version of a line. The caller updates the totals for `entry`."""
        self._last_written_entry = entry
        return encode_record(self.next_state.event_number, RECORD_ENTRY, entry)

    def replace_entry(self, old_entry: Entry | None, new_entry: Entry) -> bytes:
        """Replace `old_entry` with `new_entry` in the totals, and return the encoded record."""
        # Both versions belong to the same game, whose name is needed only for list points.
        game_name = ""
        if old_entry and old_entry.list_points:
            game_name = self.entry_index.get_setup(old_entry.setup_id).game_name
        elif new_entry.list_points:
            game_name = self.entry_index.get_setup(new_entry.setup_id).game_name
        if old_entry:
            self.next_state.add_entry(old_entry, game_name, -1)
        self.next_state.add_entry(new_entry, game_name)

        record = self.encode_entry_record(new_entry)
        if new_entry.kind == KIND_UNDONE:
            # Write it twice: corruption of a single copy would bring the undone line back.
            return record * 2
        return record

    def change_table(self, changes: TableFields) -> bytes:
        """Apply `changes` to the table, and return the encoded record."""
        self.next_state.table = self.next_state.table.with_changes(changes)
        return self.encode_record(RECORD_TABLE, self.session.table.build_change_record(changes))

    def commit(self, records: Iterable[bytes], new_setup: GameSetup | None = None) -> Session:
        """Write all of `records` to the journal or none of them, and return the new session.

        The event is then durable, so its result can be shown. The caller must call `apply_journal`
        before the ledger is used again. Pass `new_setup` if the records introduce it.
        """
        with self.entry_index.reader:
            replace_file(self._ledger.journal_path, self._append_paid_record(records))

        state = self.next_state
        table = state.table
        state.last_entry = self._find_last_entry(table.line_count)
        # If the event undid the arrival of a new player, remove that player's zero totals.
        unused_player_id = len(table.player_names)
        for totals in [state.totals, state.fines] + list(state.list_totals_by_game.values()):
            totals.pop(unused_player_id, None)
        setup = new_setup or self.entry_index.get_setup(table.setup_id)
        return Session(self.session.session_id, state, setup)

    def _append_paid_record(self, records: Iterable[bytes]) -> Iterator[bytes]:
        """Yield `records`, which complete `next_state`, and then the event's "paid" record."""
        yield from records
        content = book_event(self.session.state, self.next_state, self.event_kind)
        if content is not None:
            yield self.encode_record(RECORD_PAID, content)

    def _find_last_entry(self, line_count: int) -> Entry | None:
        """Return line number `line_count` as it is after this event, or None if it is empty."""
        if not line_count:
            return None
        entry = self._last_written_entry
        if entry is None or entry.line_number != line_count:
            entry_index = EntryIndex(self._ledger, self.session.setup)
            entry_index.restrict_to_lines([line_count])
            entry = entry_index.read_entry(line_count)
        if entry and entry.kind != KIND_UNDONE:
            return entry
        return None

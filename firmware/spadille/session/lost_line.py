"""Entering a line again whose only record is corrupt.

The new entry has the lost line's own line and hand number. It is therefore a later version of that
line, and counts once even if the host repairs the ledger from an intact copy.
"""

import json

from spadille.ledger.entry import KIND_HAND, KIND_SHARE_OUT
from spadille.ledger.reading import entry_from
from spadille.ledger.record_codec import RECORD_HAND, RECORD_TABLE
from spadille.session.corrections import Recalculation, rebase_carry
from spadille.session.entry_index import EntryIndex
from spadille.session.payments import EVENT_RECOVERY
from spadille.session.seating import get_play_order
from spadille.session.session import Session
from spadille.session.table_state import get_fields_after_hand, merge_table_fields
from spadille.session.transaction import LedgerTransaction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from spadille.ledger.entry import Entry
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.scoring.facts import Carry
    from spadille.session.table_state import TableFields
    from spadille.session.transaction import ProgressCallback


class LostLine:
    """What the intact records tell about a lost line.

    Attributes:
        kind: KIND_HAND, KIND_SHARE_OUT, or None for a misdeal, a penalty or an adjustment.
        session_before: The session with the table as it was before the line. An entry that is
            added to it gets the numbers, the players and the carry of the lost line.
        carry_after: The carry that the later lines assume this line to have left.
    """

    def __init__(self, kind: str | None, session_before: Session, carry_after: Carry) -> None:
        self.kind = kind
        self.session_before = session_before
        self.carry_after = carry_after


def find_lost_line(
    session: Session,
    ledger: LedgerFile,
    line_number: int,
    on_progress: ProgressCallback | None = None,
) -> LostLine:
    """Reconstruct the table before `line_number`, which has no intact version in `ledger`."""
    entry_index = EntryIndex(ledger, session.setup)
    search = _TableSearch(session, line_number)
    with entry_index.reader as reader:
        for done_count, (offset, record) in enumerate(reader.iterate_records_backward()):
            if on_progress:
                on_progress(done_count, max(done_count + 1, session.state.event_number))
            if record and search.add_record(offset, *record):
                break
        fields = search.get_fields_before()
        setup = entry_index.get_setup(fields.get("setup", 0))

        # Corrections since then can have changed the carry on either side of the line.
        previous_lines = range(line_number - 1, 0, -1)
        previous_entry = _find_entry_with_carry(entry_index, previous_lines)
        carry = fields.get("carry", {})
        if previous_entry:
            earlier_index = EntryIndex(ledger, session.setup, search.offset)
            earlier_version = earlier_index.read_entry(previous_entry.line_number)
            old_carry = earlier_version.carry_after if earlier_version else carry
            fields["carry"] = rebase_carry(carry, old_carry, previous_entry.carry_after)
        next_lines = range(line_number + 1, session.table.line_count + 1)
        next_entry = _find_entry_with_carry(entry_index, next_lines)
    next_carry = next_entry.carry_before if next_entry else session.table.carry
    carry_after = rebase_carry(next_carry, search.next_carry, search.carry_after)

    seats = fields.get("seats", [])
    dealer = fields.get("dealer", 0)
    play_order = get_play_order(setup.get_game(), seats, dealer if dealer in seats else seats[0])
    fields["dealer"] = play_order[search.count_lost_deals() % len(seats)]
    fields["skipping"] = [player for player in fields.get("skipping", ()) if player in seats]
    session_before = Session(session.session_id, session.state.create_next(fields), setup)
    return LostLine(search.kind, session_before, carry_after)


def restore_line(
    session: Session,
    ledger: LedgerFile,
    lost_line: LostLine,
    entry: Entry,
    on_progress: ProgressCallback | None = None,
) -> Session:
    """Write `entry` as the lost line, and score later hands again if its carry has changed."""
    transaction = LedgerTransaction(session, ledger)
    transaction.event_kind = EVENT_RECOVERY

    def generate_records() -> Iterator[bytes]:
        yield transaction.replace_entry(None, entry)
        if entry.is_hand():
            game_name = lost_line.session_before.setup.game_name
            recalculation = Recalculation(transaction, on_progress, game_name, entry)
            recalculation.old_carry = lost_line.carry_after
            recalculation.new_carry = entry.carry_after
            yield from recalculation.generate_records(entry.line_number + 1, {})

    return transaction.commit(generate_records())


def _find_entry_with_carry(entry_index: EntryIndex, line_numbers: range) -> Entry | None:
    """Return the first hand or share-out among `line_numbers`."""
    for line_number in line_numbers:
        entry = entry_index.read_entry(line_number)
        if entry and entry.kind in (KIND_HAND, KIND_SHARE_OUT):
            return entry
    return None


class _TableSearch:
    """Reverses the table's changes, newest first, until it has passed the creation of a line.

    Any line other than a hand is created with a "table" record, which is stored twice. A hand is
    an event of one record, so a lost hand leaves a gap in the event numbers.

    Attributes:
        offset: The offset of the first intact record after the line's creation.
        carry_after: The carry after the line, as it was then.
        next_carry: The carry before the next hand or share-out, as it was then.
    """

    def __init__(self, session: Session, line_number: int) -> None:
        self.kind: str | None = KIND_HAND
        self.offset = 0
        self.carry_after = self.next_carry = session.table.carry
        self._event_gap_count = 0
        self._line_number = line_number
        self._fields = session.table.stored_fields.copy()  # as they are at the current record
        self._fields_before: TableFields | None = None
        self._older_fields: TableFields = {}  # set by the records before the line
        self._event_number = session.state.event_number
        self._record_offset = 0
        self._creation_event_number = 0
        # A gap in the event numbers can also be a lost correction, so "table" records win.
        self._is_creation_certain = False

    def add_record(self, offset: int, event_number: int, kind: bytes, content: bytes) -> bool:
        """Reverse one record. Return whether the search is complete."""
        for _ in range(self._event_number - event_number - 1):
            self._reverse_lost_hand()
        self._event_number = event_number
        self._record_offset = offset
        if kind == RECORD_HAND:
            entry = entry_from(content)
            new_fields = get_fields_after_hand(entry)
            old_fields: TableFields = {
                "lines": entry.line_number - 1,
                "hands": entry.hand_number - 1,
                "carry": entry.carry_before,
            }
        elif kind == RECORD_TABLE:
            fields = json.loads(content)
            new_fields = fields["set"]
            old_fields = fields["was"]
        else:
            return False

        line_count = new_fields.get("lines")
        is_creation = (
            line_count == self._line_number and old_fields.get("lines") == self._line_number - 1
        )
        if is_creation and kind == RECORD_TABLE and not self._is_creation_certain:
            self._is_creation_certain = True
            self._fields.update(old_fields)
            self._mark_creation()
            if "hands" not in old_fields:  # a redo of a hand sets it
                self.kind = KIND_SHARE_OUT if "setup" in old_fields else None
            return False
        if self._fields_before is not None and event_number < self._creation_event_number:
            self._older_fields = merge_table_fields(new_fields, self._older_fields)
            if kind == RECORD_HAND:
                return True
        self._fields.update(old_fields)
        if "lines" in old_fields and "carry" in old_fields and self._fields_before is None:
            self.next_carry = old_fields["carry"]
        return False

    def get_fields_before(self) -> TableFields:
        """Return the table's fields before the line."""
        fields = self._fields_before or self._fields
        # Reversing a lost hand cannot restore these three, but the older records have them.
        older_fields = self._older_fields
        restored_fields: TableFields = {
            "lines": self._line_number - 1,
            "dealer": older_fields.get("dealer", 0),
            "carry": older_fields.get("carry", {}),
            "skipping": older_fields.get("skipping", []),
        }
        return merge_table_fields(fields, restored_fields)

    def count_lost_deals(self) -> int:
        """Return the number of lost hands between the last known dealer and the line."""
        hand_count = self.get_fields_before().get("hands", 0)
        return min(self._event_gap_count, hand_count - self._older_fields.get("hands", 0))

    def _reverse_lost_hand(self) -> None:
        fields = self._fields
        line_count = fields.get("lines", 0)
        fields["lines"] = line_count - 1
        fields["hands"] = fields.get("hands", 0) - 1
        if line_count == self._line_number and self._fields_before is None:
            self._mark_creation()
        elif line_count < self._line_number and "dealer" not in self._older_fields:
            self._event_gap_count += 1

    def _mark_creation(self) -> None:
        """Record that the table is now as it was before the line."""
        self.kind = KIND_HAND
        self.offset = self._record_offset
        self._creation_event_number = self._event_number
        self.carry_after = self._fields.get("carry", {})
        self._event_gap_count = 0
        self._fields_before = self._fields.copy()
        self._older_fields = {}

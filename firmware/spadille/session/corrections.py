"""Corrections of earlier lines. Later hands that depend on them are scored again.

A hand depends on the earlier hands of its game through the carry, such as a pool. Each correction
writes one event to the journal of `ledger` (see `LedgerTransaction.commit`), and calls
`on_progress(done_count, total_count)` for each line that it examines.
"""

from spadille.ledger.entry import KIND_HAND, KIND_SHARE_OUT
from spadille.session.session import settle_entry
from spadille.session.transaction import LedgerTransaction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from spadille.ledger.entry import Entry
    from spadille.ledger.ledger_file import LedgerFile
    from spadille.scoring.facts import Carry, Facts
    from spadille.session.entry_index import EntryIndex
    from spadille.session.session import Session
    from spadille.session.table_state import TableFields
    from spadille.session.transaction import ProgressCallback


def toggle_voided(
    session: Session,
    ledger: LedgerFile,
    entry: Entry,
    on_progress: ProgressCallback | None = None,
    entry_index: EntryIndex | None = None,
) -> Session:
    """Void `entry`, or make it count again if it is voided."""
    transaction = LedgerTransaction(session, ledger, entry_index)
    edited_entry = entry.copy()
    edited_entry.is_voided = entry.is_counted()
    if not entry.is_hand():
        old_entry = transaction.entry_index.read_entry(entry.line_number)
        return transaction.commit([transaction.replace_entry(old_entry, edited_entry)])
    return _commit_edit(transaction, on_progress, edited_entry)


def change_facts(
    session: Session,
    ledger: LedgerFile,
    entry: Entry,
    hand: Facts,
    on_progress: ProgressCallback | None = None,
    entry_index: EntryIndex | None = None,
) -> Session:
    """Replace the facts of `entry` with `hand`. Return `session` itself if they are the same."""
    transaction = LedgerTransaction(session, ledger, entry_index)
    setup = transaction.entry_index.get_setup(entry.setup_id)
    edited_entry = entry.copy()
    edited_entry.fact_values = setup.get_fact_values(hand)
    if edited_entry.fact_values == entry.fact_values:
        return session
    return _commit_edit(transaction, on_progress, edited_entry)


def _commit_edit(
    transaction: LedgerTransaction, on_progress: ProgressCallback | None, edited_entry: Entry
) -> Session:
    game_name = transaction.entry_index.get_setup(edited_entry.setup_id).game_name
    recalculation = Recalculation(transaction, on_progress, game_name, edited_entry)
    return transaction.commit(recalculation.generate_records(edited_entry.line_number, {}))


class Recalculation:
    """One pass over the hands of the game `game_name`, in the order of play.

    After the line of `edited_entry`, the pass stops as soon as the carry is the same as before.
    Without an `edited_entry`, it continues to the last line.

    Attributes:
        old_carry: The carry after the previous hand, as stored in the ledger.
        new_carry: The same carry, as recalculated.
    """

    def __init__(
        self,
        transaction: LedgerTransaction,
        on_progress: ProgressCallback | None,
        game_name: str,
        edited_entry: Entry | None = None,
    ) -> None:
        self.transaction = transaction
        self.old_carry: Carry = {}
        self.new_carry: Carry = {}
        self._on_progress = on_progress
        self._game_name = game_name
        self._edited_entry = edited_entry

    def generate_records(self, first_line: int, table_changes: TableFields) -> Iterator[bytes]:
        """Yield the records of the changed lines from `first_line` on, and of `table_changes`."""
        transaction = self.transaction
        session = transaction.session
        entry_index = transaction.entry_index
        edited_entry = self._edited_entry
        game_name = self._game_name
        old_carry = self.old_carry
        new_carry = self.new_carry
        end_line = session.table.line_count + 1
        for line_number in range(first_line, end_line):
            if edited_entry and line_number > edited_entry.line_number and old_carry == new_carry:
                break
            if self._on_progress:
                self._on_progress(line_number - first_line, end_line - first_line)
            entry = entry_index.read_entry(line_number)
            if entry is None or entry.kind not in (KIND_HAND, KIND_SHARE_OUT):
                continue
            if entry_index.get_setup(entry.setup_id).game_name != game_name:
                old_carry = new_carry = {}
                continue
            carry_before = rebase_carry(entry.carry_before, old_carry, new_carry)
            old_carry = entry.carry_after
            # The entry is updated in place, because a copy would add a tenth to the running time.
            old_field_values = entry.get_field_values()
            transaction.next_state.add_entry(entry, game_name, -1)
            if edited_entry and line_number == edited_entry.line_number:
                entry = edited_entry
            if entry.kind == KIND_SHARE_OUT:
                from spadille.session.table_events import settle_share_out  # Rarely needed.

                settle_share_out(entry, carry_before)
            else:
                yield from self.rescore_hand(entry, carry_before)
                if entry.is_voided:
                    entry.carry_after = carry_before  # A voided hand passes the carry on unchanged.
            transaction.next_state.add_entry(entry, game_name)
            new_carry = entry.carry_after
            if entry.get_field_values() != old_field_values:
                yield transaction.encode_entry_record(entry)

        if old_carry != new_carry and session.setup.game_name == game_name:
            table_changes["carry"] = rebase_carry(session.table.carry, old_carry, new_carry)
        if table_changes:
            yield transaction.change_table(table_changes)

    def rescore_hand(self, entry: Entry, carry: Carry) -> list[bytes]:
        """Score `entry` in place from `carry`. Return the chunks of any record that it needs."""
        setup = self.transaction.entry_index.get_setup(entry.setup_id)
        settle_entry(entry, setup, setup.get_facts(entry), carry)
        return []


def rebase_carry(stored_carry: Carry, old_carry: Carry, new_carry: Carry) -> Carry:
    """Return `stored_carry`, a hand's input, updated for a change in the previous hand's output.

    That output was `old_carry` and is now `new_carry`. Where `stored_carry` differs from
    `old_carry`, the players declared something between the hands, such as a Bock round. That
    difference is added to the new value again.
    """
    if old_carry == new_carry:
        return stored_carry
    carry = stored_carry.copy()
    for key in set(list(old_carry) + list(new_carry)):
        if stored_carry.get(key) == old_carry.get(key):
            if key in new_carry:
                carry[key] = new_carry[key]
            else:
                carry.pop(key, None)
        elif isinstance(stored_carry.get(key), int):
            declared_amount = stored_carry[key] - old_carry.get(key, 0)
            carry[key] = max(0, new_carry.get(key, 0) + declared_amount)
    return carry
